/** Just before a Node's turn, the replicas of a workload that came after the review are counted. */
import { expect, it } from "vitest";
import { planSweep } from "../../../shared/engine/fleet/fleet.ts";
import { workloadsAmong } from "../../../shared/files/workloads.ts";
import { HOST, machine, object, pods, REQUIRED, TAINTING, TOLERATING } from "../../support/dependents.ts";
import { NOW, policyOf } from "../../support/engine.ts";

const THREE = ["x1", "y1", "y2"];
const APART = {
  affinity: {
    podAntiAffinity: { [REQUIRED]: [{ topologyKey: HOST, labelSelector: { matchLabels: { app: "web" } } }] },
  },
};

function web(nodes, { namespace = "shop", replicas = nodes.length, ready = nodes.length, spec = APART } = {}) {
  const controller = object("apps/v1", "StatefulSet", "web", {
    spec: { replicas, template: { metadata: { labels: { app: "web" } }, spec } },
    status: { readyReplicas: ready },
  });
  return [controller, ...pods("web", nodes, spec, { kind: "StatefulSet" })].map((one) => ({
    ...one,
    metadata: { ...one.metadata, namespace },
  }));
}

/** A sweep with no review before it. It gives "tainted", or else all that the plan of x1 says. */
function turnAmong(names, ...objects) {
  const { workloads } = workloadsAmong(objects.flat().map((value) => ({ value, source: "test" })));
  const nodes = names.map((name) => machine(name));
  const [plan] = planSweep({ nodes, policy: policyOf(TAINTING), now: NOW, workloads }).plans;
  return plan.node.spec.taints?.length > 0 ? "tainted" : JSON.stringify(plan);
}

it("keeps the Node's shape if a workload would be short", () => {
  expect(turnAmong(THREE, web(THREE))).toContain(
    `StatefulSet shop/web (3 pods) would be short of Nodes: its anti-affinity on ${HOST} lets only 2 of its 3 pods run`,
  );
});

it.each([
  ["has a spare Node", [...THREE, "y3"], web(THREE)],
  ["tolerates the taint", THREE, web(THREE, { spec: { ...APART, ...TOLERATING } })],
  ["has only two pods that run", THREE, web(["x1", "y1", undefined], { ready: 2 })],
  ["has one pod more than it wants, as in a rolling update", THREE, web(THREE, { replicas: 2 })],
  [
    "stands beside an autoscaler",
    THREE,
    [...web(THREE), object("v1", "ConfigMap", "cluster-autoscaler-status", { metadata: { namespace: "kube-system" } })],
  ],
])("gives the Node its turn if the workload %s", (_, names, objects) => {
  expect(turnAmong(names, objects)).toBe("tainted");
});

it("names each of two short workloads that have the same name", () => {
  expect(turnAmong(THREE, web(THREE), web(THREE, { namespace: "test" }))).toContain("So would StatefulSet test/web.");
});
