import { describe, expect, it } from "vitest";
import { planNode } from "../../../shared/engine/plan.ts";
import { group, taint, taintsOf } from "../../support/builders.ts";
import { later, NOW, node, plan, policyOf } from "../../support/engine.ts";

const gated = (until) => group("g", { startupTaints: [{ ...taint("gate"), until }] });
const [YES, NO, UNKNOWN] = [{ names: ["n1"] }, { names: ["other"] }, { daemonSets: ["ns/a"] }];
const subject = node({
  taints: ["gate"],
  annotations: { owner: "ml" },
  conditions: [{ type: "Fault", status: "True", reason: "DiskFailing" }],
  status: { capacity: { memory: "67108864Ki", cpu: "1500m" } },
});

/** True lifts the gate; unknown asks for pods. */
function verdictOf(until) {
  const { node: after, needs } = plan(subject, [gated(until)]);
  return needs.length > 0 ? undefined : taintsOf(after).length === 0;
}

it.each([
  [{ anyOf: [NO, YES] }, true],
  [{ anyOf: [UNKNOWN, YES] }, true],
  [{ anyOf: [NO, NO] }, false],
  [{ anyOf: [NO, UNKNOWN] }, undefined],
  [{ not: NO }, true],
  [{ not: YES }, false],
  [{ not: UNKNOWN }, undefined],
  [{ not: { ...UNKNOWN, ...NO } }, true],
  [{ anyOf: [{ not: NO }] }, true],
  [{ ...NO, anyOf: [YES] }, false],
  [{ conditions: [{ type: "Fault", reason: "Disk*" }] }, true],
  [{ conditions: [{ type: "Fault", reason: "Disk" }] }, false],
  [{ annotations: [{ key: "owner" }] }, true],
  [{ annotations: [{ key: "owner", value: "ml" }] }, true],
  [{ annotations: [{ key: "owner", value: "" }] }, false],
  [{ annotations: [{ key: "toString" }] }, false],
  [{ capacity: { memory: { min: "64Gi", max: "128Gi" } } }, true],
  [{ capacity: { memory: { max: "64Gi" } } }, false],
  [{ capacity: { memory: { min: "68G" }, cpu: { min: "1.5", max: 2 } } }, true],
  [{ capacity: { cpu: { min: 2 } } }, false],
  [{ capacity: { "nvidia.com/gpu": { max: 1 } } }, true],
])("%j is %s", (until, expected) => {
  expect(verdictOf(until)).toBe(expected);
});

describe("a DaemonSet's pod that was Ready before its Node was made", () => {
  it.each([
    ["at another address", "10.0.0.1", 60, false],
    ["at the same address, while a new kubelet may yet correct it", "10.0.0.2", 0.4, false],
    ["at the same address, once no kubelet has", "10.0.0.2", 0.5, true],
  ])("%s", (_, hostIP, minutes, counts) => {
    const reborn = node({
      taints: ["gate"],
      metadata: { creationTimestamp: NOW.toISOString() },
      status: { addresses: [{ address: "10.0.0.2" }] },
    });
    const readyPods = new Map([["ns/a", new Map([["n1", { readyAt: +later(-10), hostIP }]])]]);
    const { patch } = planNode({
      node: reborn,
      policy: policyOf(gated(UNKNOWN)),
      now: later(minutes),
      facts: { readyPods },
    });
    expect(patch.length > 0).toBe(counts);
  });
});
