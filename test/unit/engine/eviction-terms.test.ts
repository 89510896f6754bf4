import { describe, expect, it } from "vitest";
import { sortPods } from "../../../shared/engine/disrupt/evacuation/pods.ts";
import { pod } from "../../simulator/support.ts";
import { cordonWhenBad, group, taint } from "../../support/builders.ts";
import { NOW, node, sweep } from "../../support/engine.ts";

const PODS = [
  pod("shop/web", "n1"),
  pod("batch/job", "n1"),
  pod("shop/precious", "n1", { annotations: { "karpenter.sh/do-not-disrupt": "true" } }),
  pod("shop/bare", "n1", { bare: true }),
];
const BY_DEFAULT = { web: "evict", job: "evict", precious: "evict", bare: "protected" };
const batch = (action) => ({ pods: [{ namespaces: ["batch"], action }] });

const tainting = (key, drain) => ({
  template: { taints: [taint(`${key}:NoExecute`)] },
  rollout: {},
  cordon: { drain },
});
const draining = (name, drain) => cordonWhenBad({ name, drain: true }, { drain });

function evacuationBy(groups) {
  const [planned] = sweep([node({ labels: { bad: "true" } })], groups);
  const order = planned.drain ?? planned.eviction;
  const sorted = sortPods(PODS, order, { node: planned.node, now: NOW, deleted: new Set(), home: "drover-system" });
  return {
    options: order.options,
    fates: Object.fromEntries(sorted.map(({ pod, fate }) => [pod.metadata.name, fate])),
  };
}

describe.each([
  ["NoExecute taints", tainting],
  ["rules that drain", draining],
])("two groups with %s", (_, asking) => {
  const harsh = { force: true, deleteEmptyDirData: true, timeout: "1m", onTimeout: "Delete", delay: "1s" };
  const gentle = { doNotEvict: "Wait", timeout: "1h", delay: "30s", ...batch("Wait") };

  it.each(["abxy", "abyx", "baxy", "bayx"])("get the gentler terms, however names and keys sort (%s)", (letters) => {
    const groups = [group(letters[0], asking(letters[2], harsh)), group(letters[1], asking(letters[3], gentle))];
    for (const ordered of [groups, groups.toReversed()]) {
      expect(evacuationBy(ordered)).toMatchObject({
        options: { force: false, deleteEmptyDirData: false, timeout: "1h", onTimeout: "Wait", delay: "30s" },
        fates: { web: "evict", job: "wait", precious: "wait", bare: "protected" },
      });
    }
  });

  it("force a pod out if both allow it", () => {
    const groups = [group("a", asking("x", harsh)), group("b", asking("y", { force: true }))];
    expect(evacuationBy(groups).fates.bare).toBe("evict");
  });

  it("leave a pod that either of them skips", () => {
    const groups = [group("a", asking("x", batch("Evict"))), group("b", asking("y", batch("Skip")))];
    expect(evacuationBy(groups).fates.job).toBe("stay");
  });
});

describe.each(["Enforce", "Observe"])("a group in %s that asks for no eviction", (mode) => {
  it.each([
    ["has its jobs waited for", batch("Wait"), { job: "wait" }, { job: "wait" }],
    ["has a pod waited for that asks to be spared", { doNotEvict: "Wait" }, { precious: "wait" }, { precious: "wait" }],
    [
      "has what it skips left by a drain, and waited for before a taint",
      batch("Skip"),
      { job: "stay" },
      { job: "wait" },
    ],
    ["forces no pod out", { force: true }, {}, {}],
  ])("%s", (_, drain, inDrain, beforeTaint) => {
    for (const priority of [0, 2]) {
      const other = group("other", { mode, priority, cordon: { drain } });
      const fates = [draining, tainting].map(
        (asking) => evacuationBy([other, group("w", { priority: 1, ...asking("x") })]).fates,
      );
      expect(fates).toEqual([inDrain, beforeTaint].map((differences) => ({ ...BY_DEFAULT, ...differences })));
    }
  });
});
