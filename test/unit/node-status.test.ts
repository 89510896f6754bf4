/** Every view of a Node that is not done must say so. */
import { describe, expect, it } from "vitest";
import { drover } from "../../sandbox/install.ts";
import { nodeStatus } from "../../shared/engine/index.ts";
import { countResult, emptyFleetStatus } from "../../shared/report/fleet-status.ts";
import { group, taint } from "../support/builders.ts";
import { NOW, node, plan, sweep } from "../support/engine.ts";
import { scratch } from "../support/scratch.ts";

const { write } = scratch();
const PAUSED = { annotations: { "drover.dev/paused": "true" } };

/** The fleet's counts are those of a sweep, which has written the plan. */
async function viewsOf(input, groups) {
  const [planned] = sweep([input], groups);
  const result = { node: planned.node, plan: planned, drift: { changes: [], waiting: [] }, isWritten: true };
  const fleet = emptyFleetStatus();
  countResult(fleet, result);

  const nodes = write("nodes.json", [{ apiVersion: "v1", kind: "Node", ...input }]);
  const files = ["-f", write("policy.json", groups), "--nodes", nodes, "--now", NOW.toISOString()];
  const [table, rollout, { code }] = await Promise.all(
    [["nodes"], ["rollout", "status", "-o", "json"], ["plan", "--exit-code"]].map((args) =>
      drover([...args, ...files]),
    ),
  );
  const [header, row] = table.stdout.split("\n");
  return {
    status: nodeStatus({ plan: planned }),
    totals: fleet.totals,
    counts: fleet.groups.get("g"),
    syncColumn: row.slice(header.indexOf("SYNC")).split(" ")[0],
    rollout: JSON.parse(rollout.stdout).rollouts[0],
    exitCode: code,
  };
}

describe.each([
  ["paced", { rollout: {} }],
  ["unpaced", {}],
])("a paused Node of a group that is %s", (_, pace) => {
  const groups = [group("g", { template: { labels: { team: "a" } }, ...pace })];

  it("waits in every view until it has taken the edit", async () => {
    expect(await viewsOf(node(PAUSED), groups)).toMatchObject({
      status: { sync: "Skipped", hasPendingChanges: true, groups: [{ group: "g", state: "waiting" }] },
      totals: { outdated: 1 },
      counts: { members: 1, updated: 0, inSync: 0, waiting: 1, rollout: { waiting: 1 } },
      syncColumn: "Skipped",
      rollout: { updated: 0, inFlight: 0, waiting: 1, nodes: [{ why: expect.stringContaining("drover.dev/paused") }] },
      exitCode: 2,
    });
  });

  it("holds nothing up if it has the keys already", async () => {
    expect(await viewsOf(node({ ...PAUSED, labels: { team: "a" } }), groups)).toMatchObject({
      status: { hasPendingChanges: false, groups: [{ state: "updated" }] },
      rollout: { updated: 1, waiting: 0 },
      exitCode: 0,
    });
  });
});

describe("a Node whose pods are evicted for a conditional taint", () => {
  const template = { taints: [taint("hot:NoExecute")] };
  const hot = { name: "hot", when: { matchLabels: { hot: "true" } }, maxNodes: 1, template };
  const groups = [group("g", { conditionalTemplates: [hot] })];

  function reporting(state) {
    const [{ node: staged, eviction }] = sweep([node({ labels: { hot: "true" } })], groups);
    const progress = { ...eviction.progress, state, detail: "shop/db is left" };
    return plan(staged, groups, { intent: { type: "progress", taints: eviction.taints, progress } }).node;
  }

  it.each([
    ["Draining", false],
    ["Blocked", true],
  ])("is in flight in every view while it is %s", async (state, isStalled) => {
    const flight = { state: "inFlight", isStalled, why: expect.stringContaining("shop/db is left") };
    const views = await viewsOf(reporting(state), groups);
    expect(views).toMatchObject({
      status: { sync: "InFlight", hasPendingChanges: true, groups: [flight] },
      totals: { inFlight: 1, blocked: Number(isStalled) },
      counts: { members: 1, updated: 0, inSync: 0, inFlight: 1 },
      syncColumn: "InFlight",
      rollout: { updated: 0, inFlight: 1, nodes: [flight] },
      exitCode: 2,
    });
    expect([!!views.totals.stalled, !!views.counts.rollout.halt]).toEqual([isStalled, isStalled]);
  });

  it("is done in every view once the taint has landed", async () => {
    expect(await viewsOf(reporting("Drained"), groups)).toMatchObject({
      status: { sync: "InSync", hasPendingChanges: false },
      counts: { updated: 1, inSync: 1, inFlight: 0 },
      syncColumn: "InSync",
      rollout: { updated: 1, inFlight: 0 },
      exitCode: 0,
    });
  });
});
