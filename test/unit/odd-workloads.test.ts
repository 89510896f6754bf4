import { expect, it } from "vitest";
import { factsFrom, reviewInMemory } from "../../shared/engine/index.ts";
import { workloadsAmong } from "../../shared/files/workloads.ts";
import { podsInSnapshot, previewHarm } from "../../shared/report/harm.ts";
import { previewFleet } from "../../shared/report/preview.ts";
import { group, taint } from "../support/builders.ts";
import { NOW, node, policyOf } from "../support/engine.ts";

const policy = policyOf(
  group("web", {
    nodes: { names: ["n1"] },
    template: { taints: [taint("x:NoExecute")] },
    rollout: {
      healthy: { daemonSets: ["shop/agent"] },
      allowStranding: [{ namespaces: ["s*x"], matchLabels: { a: "b" } }],
    },
  }),
);
const nodes = [node({ labels: { disk: "ssd" } }), node({ name: "n2", status: { allocatable: { cpu: "1" } } })];
const terms = { nodeSelectorTerms: [{ matchExpressions: [{ key: "disk", operator: "NotIn", values: ["hdd"] }] }] };
const spec = {
  nodeName: "n1",
  nodeSelector: { disk: "ssd" },
  tolerations: [{ key: "y", operator: "Equal", value: "1", effect: "NoExecute", tolerationSeconds: 1 }],
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: terms } },
  volumes: [{ persistentVolumeClaim: { claimName: "data" } }],
  containers: [{ resources: { requests: { cpu: "1" } } }],
};
const pod = (name, kind) => ({
  kind: "Pod",
  metadata: {
    name,
    namespace: "shop",
    labels: { a: "c" },
    annotations: {},
    creationTimestamp: NOW.toISOString(),
    ownerReferences: [{ apiVersion: "apps/v1", kind, name, controller: true }],
  },
  spec,
  status: { phase: "Running", conditions: [{ type: "Ready", status: "True", lastTransitionTime: NOW.toISOString() }] },
});
const OTHERS = [
  pod("other", "ReplicaSet"),
  pod("agent", "DaemonSet"),
  { kind: "DaemonSet", metadata: { name: "agent", namespace: "shop" }, spec: { template: { spec } } },
  {
    kind: "PersistentVolume",
    metadata: { name: "pv" },
    spec: { claimRef: { namespace: "shop", name: "data" }, nodeAffinity: { required: terms } },
  },
  { kind: "PersistentVolumeClaim", metadata: { name: "claim", namespace: "shop" }, spec: { volumeName: "other" } },
];

/** The value with one of its parts, at any depth, replaced. */
function* damaged(value, odd) {
  for (const [key, part] of Object.entries(typeof value === "object" ? value : {})) {
    for (const next of [odd, ...damaged(part, odd)])
      yield Array.isArray(value) ? value.with(Number(key), next) : { ...value, [key]: next };
  }
}

it.each([[null], [7], ["text"], [[null]], [{ toString: 1 }]])(
  "checks a workload whichever field of another object is %j",
  async (odd) => {
    for (const objects of damaged(OTHERS, odd)) {
      const values = [...objects.filter((one) => one?.kind), pod("cart", "StatefulSet")];
      const { workloads } = workloadsAmong(values.map((value) => ({ value, source: "test" })));
      const input = { nodes, policy, now: NOW, workloads };
      const { displaced } = await previewHarm(
        podsInSnapshot(workloads, factsFrom(input).pods),
        await previewFleet(input),
      );
      expect(reviewInMemory({ ...input, facts: factsFrom(input) }).found.map(({ name }) => name)).toContain("cart");
      expect(displaced.get("n1")?.map((entry) => entry.pod)).toContain("shop/cart");
    }
  },
);
