/** A few of the histories that `npm run bench -- churn harm` plays by the thousand. */
import { expect, it } from "vitest";
import { parsePolicy } from "../../shared/index.ts";
import { Simulation } from "../../shared/simulator/index.ts";
import { playHistory } from "../support/churn.ts";

const engine = { Simulation, parsePolicy };
const SEEDS = [1, 3, 4, 5, 6, 7, 8, 9, 14, 15, 16, 18];

it.each(SEEDS)("a harmless edit finishes among lost Nodes and failed joins, and is never Stalled (%i)", (seed) => {
  expect(playHistory(seed, engine)).toMatchObject({ isFinished: true, wasStalled: false });
});

it.each(SEEDS)("an edit that takes each Node down within its soak stops (%i)", (seed) => {
  expect(playHistory(seed, engine, 1)).toMatchObject({ isFinished: false, wasStalled: true });
});
