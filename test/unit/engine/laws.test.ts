import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { isReady, projectNode } from "../../../shared/api/node.ts";
import {
  actorAndNode,
  anyGroups,
  anyIntent,
  anyNode,
  cleaningGroups,
  outsideEdit,
  PRIVILEGED_LABELS,
  seeded,
  templateGroups,
} from "../../support/arbitraries.ts";
import { fixture, group, JOIN, LAST_APPLIED, STATE, taintsOf } from "../../support/builders.ts";
import { edit, plan, stored, sweep, withoutRecord } from "../../support/engine.ts";

const holds = (...parts) => fc.assert(fc.property(...parts), seeded(600));

/** A Node with a past: policies and commands came and went, and others wrote to it in between. */
const event = fc.tuple(anyGroups, outsideEdit, fc.option(anyIntent, { nil: undefined, freq: 2 }));
const history = fc.tuple(anyNode, fc.array(event, { maxLength: 3 }));
function live([first, steps]) {
  return steps.reduce(
    (current, [groups, change, intent]) => edit(sweepOnce(current, groups, intent), change),
    stored(first),
  );
}

/** Every law has the same seed, and so draws the same pasts. */
const swept = new Map();
afterAll(() => swept.clear());
function sweepOnce(node, groups, intent) {
  const key = JSON.stringify([node, groups, intent]);
  if (!swept.has(key)) swept.set(key, sweep([node], groups, { intent })[0].node);
  return swept.get(key);
}

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed).reverse();
  if (typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, item]) => [key, reversed(item)])
      .reverse(),
  );
}

describe("planning a planned Node gives an empty patch", () => {
  it("in a sweep", () =>
    holds(history, anyGroups, (past, groups) => {
      const [first] = sweep([live(past)], groups);
      expect(sweep([first.node], groups)[0].patch).toEqual([]);
    }));

  it("after a command, whether or not it is repeated", () =>
    holds(history, anyGroups, anyIntent, (past, groups, intent) => {
      // The command refuses to release a group that is enforced.
      const policy = intent.type === "release" ? [] : groups;
      const [first] = sweep([live(past)], policy, { intent });
      expect(sweep([first.node], policy, { intent })[0].patch).toEqual([]);
      expect(sweep([first.node], policy)[0].patch).toEqual([]);
    }));

  it("when the API server asks about one update twice", () =>
    holds(history, anyGroups, outsideEdit, (past, groups, change) => {
      const [{ node: previous }] = sweep([live(past)], groups);
      const admitted = plan(edit(previous, change), groups, { facts: { previous } }).node;
      expect(plan(admitted, groups, { facts: { previous } }).patch).toEqual([]);
    }));

  it("at a create", () =>
    holds(actorAndNode, templateGroups, ([actor, input], groups) => {
      const first = plan(input, groups, { actor }).node;
      expect(plan(first, groups, { actor }).patch).toEqual([]);
    }));
});

describe("the patch applies to the input, and is one that the actor may send", () => {
  it("for anyone privileged", () =>
    holds(history, anyGroups, (past, groups) => {
      const input = live(past);
      const frozen = structuredClone(input);
      const ids = plan(input, groups).node.spec.taints?.map(({ key, effect }) => `${key}:${effect}`) ?? [];
      expect(new Set(ids).size).toBe(ids.length);
      expect(input).toEqual(frozen);
    }));

  it("for a kubelet that registers", () =>
    holds(actorAndNode, anyGroups, ([actor, input], groups) => {
      fc.pre(actor.role === "kubelet");
      const { labels = {}, annotations = {} } = plan(input, groups, { actor }).node.metadata;
      expect(
        Object.keys(labels).filter((key) => PRIVILEGED_LABELS.includes(key) || key.startsWith("node-role.")),
      ).toEqual([]);
      expect(annotations).not.toHaveProperty([LAST_APPLIED]);
    }));

  it("for a kubelet that is registered", () =>
    holds(history, anyGroups, (past, groups) => {
      expect(plan(live(past), groups, { actor: { role: "kubelet", operation: "UPDATE" } }).patch).toEqual([]);
    }));
});

it("never touches what no group names and Drover did not write", () =>
  holds(history, anyGroups, (past, groups) => {
    const before = live(past);
    const [{ node: after }] = sweep([before], groups);
    const foreign = ({ metadata: { labels, annotations, ...rest }, spec }) => ({
      rest,
      label: labels?.foreign,
      annotation: annotations?.foreign,
      taints: spec.taints?.filter(({ key }) => key === "foreign") ?? [],
    });
    expect(foreign(after)).toEqual(foreign(before));
    const droverCordoned = before.metadata.annotations?.[STATE]?.includes('"owned":true');
    if (before.spec.unschedulable && !droverCordoned) expect(after.spec.unschedulable).toBe(true);
  }));

it("leaves a Node as it was found once the templates are emptied", () =>
  holds(anyNode, fc.array(templateGroups, { minLength: 1, maxLength: 3 }), (first, policies) => {
    const emptied = ["g1", "g2", "g3", "g4"].map((name) => group(name));
    const shaped = policies.reduce((current, groups) => plan(current, groups).node, stored(first));
    expect(plan(shaped, emptied).node).toEqual(stored(first));
  }));

it("does not depend on the order of groups, keys or list entries", () =>
  holds(history, anyGroups, (past, groups) => {
    const input = live(past);
    const [forwards, backwards] = [groups, reversed(groups)].map((policy) => sweep([input], policy)[0].node);
    // Deckhouse's annotation lists the template's taints as written, so that Deckhouse can read it back.
    fc.pre(!groups.some(({ spec }) => spec.compatibility && spec.template.taints.length > 1));
    expect(backwards).toEqual(forwards);
  }));

it("ends after admission and a reconcile where a reconcile alone ends", () =>
  holds(actorAndNode, cleaningGroups, ([actor, input], groups) => {
    const admitted = plan(stored(plan(input, groups, { actor }).node), groups).node;
    const alone = plan(stored(input), groups).node;
    expect(withoutRecord(admitted)).toEqual(withoutRecord(alone));
    expect(admitted.metadata.annotations?.[STATE]).toEqual(alone.metadata.annotations?.[STATE]);
    expect(taintsOf(admitted)).not.toContain(`${JOIN}:NoSchedule`);
  }));

it("never lifts a cordon that an update brings, or that a command did not make", () =>
  holds(history, anyGroups, anyIntent, (past, groups, intent) => {
    const previous = edit(live(past), ({ spec }) => delete spec.unschedulable);
    const cordoned = edit(previous, ({ spec }) => Object.assign(spec, { unschedulable: true }));
    const admitted = plan(cordoned, groups, { facts: { previous } }).node;
    const [{ node: after }] = sweep([admitted], groups, { intent });
    expect([admitted.spec.unschedulable, after.spec.unschedulable]).toEqual([true, true]);
  }));

it("starts no more cordons on Ready Nodes than the budget has room for", () =>
  holds(fc.array(anyNode, { maxLength: 6 }), fc.nat(3), (drawn, maxUnavailable) => {
    const nodes = drawn.map((node, index) => stored({ ...node, metadata: { ...node.metadata, name: `n${index}` } }));
    const groups = [
      group("g", { cordon: { maxUnavailable, rules: [{ name: "r", when: { conditions: [{ type: "Ready" }] } }] } }),
    ];
    const inService = (all) => all.filter((node) => isReady(node) && !node.spec.unschedulable).length;
    const room = Math.max(0, maxUnavailable - (nodes.length - inService(nodes)));
    expect(inService(sweep(nodes, groups).map(({ node }) => node))).toBe(Math.max(0, inService(nodes) - room));
  }));

it("plans the same from the projection of a Node as from all of it", () => {
  const { status, metadata } = fixture("admission/kubectl-cordon.json").request.oldObject;
  holds(history, anyGroups, (past, groups) => {
    const drawn = live(past);
    const whole = { ...drawn, metadata: { ...drawn.metadata, managedFields: metadata.managedFields }, status };
    expect(sweep([projectNode(whole)], groups)[0].patch).toEqual(sweep([whole], groups)[0].patch);
  });
});
