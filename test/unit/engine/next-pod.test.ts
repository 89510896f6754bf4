/** Which of a workload's pods shows what its next pod will ask. */
import { describe, expect, it } from "vitest";
import { nextDemandsOf } from "../../../shared/engine/review/demands.ts";
import { inShop, LANDS, machine, pods, review, TAINTING, TOLERATING } from "../../support/dependents.ts";

describe("a Deployment in mid-update", () => {
  const ofHash = (hash, spec) =>
    pods(`web-${hash}`, ["x1"], spec).map((pod) => ({
      ...pod,
      metadata: { ...pod.metadata, labels: { app: "web", "pod-template-hash": hash } },
    }));
  const updating = (message, observedGeneration = 1) => {
    const status = {
      observedGeneration,
      replicas: 2,
      updatedReplicas: 1,
      conditions: [{ type: "Progressing", message }],
    };
    const made = inShop("apps/v1", "Deployment", "web", { spec: { replicas: 2, template: { spec: {} } }, status });
    return { ...made, metadata: { ...made.metadata, generation: 1 } };
  };
  const PINNED = [machine("x1"), machine("y1"), ofHash("old", {}), ofHash("new", { nodeSelector: { pool: "x" } })];

  it.each([
    'ReplicaSet "web-new" is progressing.',
    'ReplicaSet "web-new" has timed out progressing.',
    'Created new replica set "web-new"',
  ])("has the selector that admission gave its new pods: %s", (message) => {
    expect(review(TAINTING, updating(message), ...PINNED).held).toEqual([
      "web: it does not tolerate dedicated=x:NoSchedule",
    ]);
  });

  it("has the toleration that admission gave its new pods", () => {
    const deployment = updating('ReplicaSet "web-new" is progressing.');
    expect(review(TAINTING, deployment, machine("x1"), ofHash("old", {}), ofHash("new", TOLERATING))).toEqual(LANDS);
  });

  it.each([
    ["names no ReplicaSet", updating("Deployment is paused")],
    ["is about an earlier template", updating('ReplicaSet "web-new" is progressing.', 0)],
  ])("goes by its template if its status %s", (_, deployment) => {
    expect(review(TAINTING, deployment, ...PINNED)).toEqual(LANDS);
  });
});

it("looks at each of a large StatefulSet's outdated pods only a few times", () => {
  let looks = 0;
  const placement = { selector: [], ties: [], topologyKeys: [], tolerations: [] };
  const labels = new Proxy({}, { get: () => String(looks++) });
  const dependent = { kind: "StatefulSet", template: { placement, marks: { revision: "new" } }, demands: [] };
  dependent.demands = Array.from({ length: 1000 }, () => ({ dependent, placement, labels, pods: 1, placed: 1 }));
  expect(nextDemandsOf(dependent, new Map())).toHaveLength(1000);
  expect(looks).toBeLessThan(5000);
});
