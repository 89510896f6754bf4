/** Rollouts among Nodes that come and go. The seeds are a few of those that `npm run bench -- churn harm` plays. */
import { describe, expect, it } from "vitest";
import { parsePolicy } from "../../shared/index.ts";
import { Simulation } from "../../shared/simulator/index.ts";
import { playHistory } from "../support/churn.ts";
import { having, isFinished, policy, simulate, turnsOf } from "./support.ts";

const engine = { Simulation, parsePolicy };
const SEEDS = [1, 3, 4, 5, 6, 7, 8, 9, 14, 15, 16, 18];

it.each(SEEDS)("a harmless edit finishes among lost Nodes and failed joins, and is never Stalled (%i)", (seed) => {
  expect(playHistory(seed, engine)).toMatchObject({ isFinished: true, wasStalled: false });
});

it.each(SEEDS)("an edit that takes each Node down within its soak stops (%i)", (seed) => {
  expect(playHistory(seed, engine, 1)).toMatchObject({ isFinished: false, wasStalled: true });
});

describe("the turns of Nodes that join", () => {
  const withConfig = (config) => policy({ web: { template: { labels: { config } }, rollout: {} } });
  function settled(...nodes) {
    const sim = simulate(...nodes);
    sim.setPolicy(withConfig("v1"));
    sim.wait("30m");
    return sim;
  }

  it("leave out one that is still starting, which has not failed under the revision that it joined with", () => {
    const sim = settled({}, {});
    const before = turnsOf(sim).length;
    sim.join({ name: "booting" }, { becomesReady: false });
    sim.setPolicy(withConfig("v2"));
    sim.wait("2m");
    expect([turnsOf(sim).length - before, having(sim, "config=v2")]).toEqual([1, ["n1"]]);
  });

  it("do not always go to the oldest, which would be gone before its soak is over", () => {
    const sim = settled();
    const nameAt = (minute) => `m${String(minute).padStart(3, "0")}`;
    for (let minute = 0; minute < 120; minute++) {
      sim.join({ name: nameAt(minute) });
      if (minute >= 15) sim.deleteNode(nameAt(minute - 15));
      if (minute === 15) sim.setPolicy(withConfig("v2"));
      sim.wait("1m");
    }
    expect([isFinished(sim, "web"), having(sim, "config=v2").length]).toEqual([true, 15]);
  });
});
