/** The clauses and the pod annotations that say what to wait for. */

import { describe, expect, it } from "vitest";
import { fieldsOf } from "../../../shared/api/fields.ts";
import { asksToBeSpared } from "../../../shared/engine/disrupt/evacuation/pods.ts";
import { hasComeBack, withRosters } from "../../../shared/engine/disrupt/evacuation/rosters.ts";
import { addReadiness, judgeObject, judgeReadiness } from "../../../shared/engine/fit/answers.ts";
import { evaluate } from "../../../shared/engine/inspect/predicate/evaluate.ts";
import { crds } from "../../../shared/manifests/crds.ts";
import { describeFaults } from "../../../shared/policy/policy.ts";
import { group } from "../../support/builders.ts";
import { NOW, policyOf } from "../../support/engine.ts";

const ago = (minutes) => new Date(+NOW - minutes * 60_000).toISOString();

describe("conditions", () => {
  function verdictOn(clause, condition, age = 60) {
    const node = {
      metadata: { name: "n", creationTimestamp: ago(age) },
      status: { conditions: condition ? [{ type: "T", status: "True", ...condition }] : [] },
    };
    return evaluate({ conditions: [{ type: "T", ...clause }] }, { node, fields: fieldsOf(node), now: NOW, facts: {} });
  }

  it.each([
    ["*Reboot*", "Scheduled: Reboot at 4\nand more", "yes"],
    ["*Reboot*", "Scheduled: Freeze", "no"],
    ["Reboot", "Reboot soon", "no"],
    ["[oops] (a+)+$ \\d", "[oops] (a+)+$ \\d", "yes"],
    ["*Reboot*", undefined, "no"],
  ])("message %j against %j is %s", (message, said, expected) => {
    expect(verdictOn({ message }, { message: said }).is).toBe(expected);
  });

  it("quotes a kernel's log short, and on one line", () => {
    const { why } = verdictOn({ message: "x" }, { message: `\u001b[2J\n${"a".repeat(1e6)}` });
    expect([why.length < 200, why.includes("\n"), why.includes("\u001b")]).toEqual([true, false, false]);
  });

  it.each([
    ["a fresh heartbeat", { lastHeartbeatTime: ago(10) }, 60, "yes"],
    ["an old one", { lastHeartbeatTime: ago(11) }, 60, "no"],
    ["one from a clock that runs ahead", { lastHeartbeatTime: ago(-1) }, 60, "yes"],
    ["a condition with none", {}, 60, "no"],
    ["no condition", undefined, 60, "no"],
    ["no condition yet on a new Node", undefined, 9, "unknown"],
  ])("heartbeatWithin, for %s", (_, condition, age, expected) => {
    expect(verdictOn({ heartbeatWithin: "10m" }, condition, age).is).toBe(expected);
  });
});

describe("objects", () => {
  const metadata = { generation: 2, labels: { "example.com/a": "b" } };
  const conditions = [
    { type: "Available", status: "True" },
    { type: "Stale", status: "True", observedGeneration: 1 },
  ];
  const object = { metadata, status: { replicas: 3, ok: true, conditions } };
  it.each([
    [{ fieldPath: "status.replicas", value: "3" }, "yes"],
    [{ fieldPath: ".status.ok", value: "true" }, "yes"],
    [{ fieldPath: "metadata.labels['example.com/a']", value: "b" }, "yes"],
    [{ fieldPath: "status.conditions[0].status", value: "True" }, "yes"],
    [{ fieldPath: "status.constructor", value: "undefined" }, "no"],
    [{ fieldPath: "status", value: "[object Object]" }, "no"],
    [{ condition: "Available" }, "yes"],
    [{ condition: "Stale" }, "no"],
    [{ condition: "Absent" }, "no"],
  ])("%j is %s", (clause, expected) => {
    expect(judgeObject({ kind: "K", name: "n", ...clause }, object).is).toBe(expected);
  });
});

it("podsReady wants a pod, passes over finished ones, and does not count on one that is being deleted", () => {
  const pod = (phase, status, metadata) => ({
    metadata: { name: "p", ...metadata },
    status: { phase, conditions: [{ type: "Ready", status }] },
  });
  const verdictOn = (...pods) => judgeReadiness({}, addReadiness({ matched: 0, unready: [] }, {}, pods)).is;
  const [ready, finished] = [pod("Running", "True"), pod("Succeeded", "False")];
  expect([
    verdictOn(),
    verdictOn(finished),
    verdictOn(ready, finished),
    verdictOn(ready, pod("Running", "True", { deletionTimestamp: ago(0) })),
  ]).toEqual(["no", "no", "yes", "no"]);
});

const SECRET = { apiVersion: "v1", kind: "Secret", namespace: "a", name: "b", condition: "C" };
it.each([
  [{ cordon: { startWhen: { anyOf: [{ not: { objects: [SECRET] } }] } } }, "Drover reads no Secret"],
  [
    { cordon: { startWhen: { objects: [{ ...SECRET, kind: "Pod", value: "x" }] } } },
    "write either fieldPath and value, or condition",
  ],
  [{ cordon: { startWhen: { objects: [{ ...SECRET, kind: "Pod", name: "../secrets/b" }] } } }, "is no object's name"],
  [{ cordon: { startWhen: { noPendingPods: null } } }, "noPendingPods"],
  [{ cordon: { uncordonWhen: { podsReady: [{}] } } }, "only a startWhen may have it"],
  [{ rollout: { startWhen: { rebooted: true } } }, "only the doneWhen of a NodeMaintenance may have it"],
])("refuses %j", (spec, words) => {
  expect(describeFaults(policyOf(group("g", spec)))).toEqual([expect.stringContaining(words)]);
});

it.each([
  ["karpenter.sh/do-not-disrupt", "4h", 239, true],
  ["karpenter.sh/do-not-disrupt", "4h", 240, false],
  ["karpenter.sh/do-not-disrupt", "4h", undefined, true],
  ["karpenter.sh/do-not-disrupt", "false", 0, false],
  ["cluster-autoscaler.kubernetes.io/safe-to-evict", "on-completion", 999, true],
  ["cluster-autoscaler.kubernetes.io/safe-to-evict", "true", 0, false],
])("a pod with %s: %s that started %s minutes ago asks to be spared: %s", (key, value, age, expected) => {
  const pod = {
    metadata: { annotations: { [key]: value } },
    status: { startTime: age === undefined ? undefined : ago(age) },
  };
  expect(asksToBeSpared(pod, NOW) === key).toBe(expected);
});

it("evicts a pinned pod no third time when its successor was made in the drain's first second", () => {
  const since = "2026-06-03T12:00:00Z";
  const pod = (uid) => ({
    metadata: { uid, creationTimestamp: since, ownerReferences: [{ uid: "owner", controller: true }] },
  });
  const second = pod("second");
  expect(hasComeBack(pod("third"), withRosters({ progress: { since } }, [{ pod: second }], [second]))).toBe(true);
});

it("every CRD leaves room in the annotation in which kubectl apply keeps it", () => {
  // Go writes each of these three characters as six.
  const sizes = crds().map((crd) => JSON.stringify(crd).replace(/[<>&]/g, "\\u0000").length);
  expect(Math.max(...sizes)).toBeLessThan(250 * 1024);
});
