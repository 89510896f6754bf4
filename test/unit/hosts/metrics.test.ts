import { expect, it } from "vitest";
import { SYSTEM_CLOCK } from "../../../shared/base/clock.ts";
import { planFleet } from "../../../shared/engine/fleet/fleet.ts";
import { resultFor } from "../../../shared/reconcile/result.ts";
import { measureFleet } from "../../../shared/report/fleet-metrics.ts";
import { countResult, emptyFleetStatus } from "../../../shared/report/fleet-status.ts";
import { formatEmf } from "../../../shared/telemetry/emf.ts";
import { createSampleBuffer } from "../../../shared/telemetry/metrics.ts";
import { createRegistry } from "../../../shared/telemetry/prometheus.ts";
import { cordonWhenBad, group } from "../../support/builders.ts";
import { NOW, policyOf } from "../../support/engine.ts";
import { pool } from "../../support/rollouts.ts";

const groups = [group("g", cordonWhenBad()), group("broken", { nodes: { names: ["x"] }, typo: 1 })];

function measureInto(measure, policy) {
  const status = emptyFleetStatus();
  for (const plan of planFleet({ nodes: pool(3, () => ({ labels: { bad: "true" } })), policy, now: NOW }))
    countResult(status, { ...resultFor(plan.node), plan });
  measureFleet(status, policy, { measure, clock: SYSTEM_CLOCK });
}

it("has series by group and rule, which go with their group", async () => {
  const { measure, render } = createRegistry();
  measureInto(measure, policyOf(...groups));
  expect((await render()).split("\n")).toEqual(
    expect.arrayContaining([
      'drover_group_nodes{group="g",state="members"} 3',
      'drover_group_invalid{group="broken"} 1',
      'drover_rule_nodes{group="g",rule="bad",state="cordoned"} 1',
      'drover_rule_nodes{group="g",rule="bad",state="waiting"} 2',
      "drover_waiting_nodes 2",
    ]),
  );
  measureInto(measure, policyOf());
  expect(await render()).not.toContain("group=");
});

it("sends CloudWatch none of those, since it bills each", () => {
  const { measure, take } = createSampleBuffer();
  measureInto(measure, policyOf(...groups));
  expect(formatEmf(take(), "prod", NOW)).not.toMatch(/drover_(group|rule)_/);
});
