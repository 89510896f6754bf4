import { expect, it } from "vitest";
import { emptyTally } from "../../shared/engine/index.ts";
import { measureFleet } from "../../shared/report/fleet-metrics.ts";
import { emptyFleetStatus, emptyGroupStatus } from "../../shared/report/fleet-status.ts";
import { formatEmf } from "../../shared/telemetry/emf.ts";
import { createSampleBuffer } from "../../shared/telemetry/metrics.ts";
import { group } from "../support/builders.ts";
import { NOW, policyOf } from "../support/engine.ts";

it("counts a held edit, an undo and a held withdrawal as stalled, also for CloudWatch", () => {
  const status = emptyFleetStatus();
  const rollout = { ...emptyTally(), waiting: 1, halt: { reason: "WorkloadStranded", message: "held" } };
  for (const name of ["held", "deleted"]) status.groups.set(name, { ...emptyGroupStatus(), rollout });
  const states = new Map([
    ["undone", { revision: "2", finished: "1", undone: "someone asked" }],
    ["deleted", { revision: "withdrawn" }],
  ]);
  const policy = { ...policyOf(group("held"), group("undone"), group("well")), rollouts: { states } };
  const { measure, take } = createSampleBuffer();
  measureFleet(status, policy, { measure, clock: { now: () => NOW.getTime() } });
  const samples = take();
  const stalled = samples.filter(({ name }) => name === "drover_group_stalled");
  expect(Object.fromEntries(stalled.map(({ labels, value }) => [labels.group, value]))).toEqual({
    held: 1,
    undone: 1,
    deleted: 1,
    well: 0,
  });
  expect(formatEmf(samples, "prod", NOW)).toContain('"drover_stalled_groups":3');
});
