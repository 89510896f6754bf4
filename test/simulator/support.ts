/** Short ways to set a simulation up. */
import { describeFaults } from "../../shared/policy/policy.ts";
import { Simulation } from "../../shared/simulator/index.ts";
import { group, taintsOf } from "../support/builders.ts";
import { NOW, policyOf } from "../support/engine.ts";

export const CNI = "kube-system/cni";
const YESTERDAY = "2026-06-02T12:00:00Z";

/** A Node that has been Ready since the day before. */
export function running(name, labels = {}) {
  return {
    metadata: { name, uid: `uid-${name}`, creationTimestamp: YESTERDAY, labels },
    spec: {},
    status: { conditions: [{ type: "Ready", status: "True", lastTransitionTime: YESTERDAY }] },
  };
}

/** Starts with one running Node for each set of labels, named n1, n2 and so on. */
export function simulate(...labelSets) {
  return new Simulation({ start: NOW, nodes: labelSets.map((labels, index) => running(`n${index + 1}`, labels)) });
}

/** A ReplicaSet's pod, unless it is `bare`. `key` is `namespace/name`. */
export function pod(key, nodeName, { bare, tolerations, ...metadata } = {}) {
  const [namespace, name] = key.split("/");
  const owner = { apiVersion: "apps/v1", kind: "ReplicaSet", name, uid: `owner-${name}`, controller: true };
  return {
    metadata: { namespace, name, ownerReferences: bare ? undefined : [owner], ...metadata },
    spec: { nodeName, tolerations },
    status: { phase: "Running" },
  };
}

/** Compiles specs by the names of their groups. A slip in a test must not pass for a frozen group. */
export function policy(specs) {
  const compiled = policyOf(...Object.entries(specs).map(([name, spec]) => group(name, spec)));
  const faults = describeFaults(compiled);
  if (faults.length > 0) throw new Error(faults.join("\n"));
  return compiled;
}

export function report(simulation, node, type, status = "True") {
  simulation.setConditions(node, [{ type, status }]);
}

/** The names of the Nodes that have this label, as `key=value`, or this taint, as kubectl writes it. */
export function having({ fleet }, text) {
  const [key, value] = text.split("=");
  const has = (node) => taintsOf(node).includes(text) || (!!value && node.metadata.labels?.[key] === value);
  return [...fleet].filter(([, node]) => has(node)).map(([name]) => name);
}

/** Each has the minute at which it happened. */
export function eventsOf({ history, start }, ...types) {
  return history.flatMap(({ at, events }) =>
    events.filter(({ type }) => types.includes(type)).map((event) => ({ ...event, minute: (at - start) / 60_000 })),
  );
}

/** Each turn as `node@minute`. */
export function turnsOf(simulation) {
  return eventsOf(simulation, "turn-began").map(({ node, minute }) => `${node}@${minute}`);
}

export function isFinished(simulation, group) {
  const { finished, accepted, hold, undone } = simulation.rolloutOf(group);
  return (
    !!accepted && finished === accepted && !hold && !undone && !simulation.policy.rollouts.pending?.groups.has(group)
  );
}

export function cordonedIn({ fleet }) {
  return [...fleet].filter(([, node]) => node.spec?.unschedulable).map(([name]) => name);
}
