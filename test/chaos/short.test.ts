import { expect, inject, it } from "vitest";
import { storm } from "./storm.ts";

it.skipIf(!inject("programs"))("keeps its promises through a short storm", { timeout: 1_500_000 }, async () => {
  const { breaches, faults, edits, pauses, turns, holds, stalls, undos, requested, launches, terms } = await storm(
    inject("programs"),
    {
      seed: 1,
      nodes: 40,
      seconds: 25,
      cordons: 3,
    },
  );
  expect(breaches).toEqual([]);
  expect(Math.min(faults, edits, pauses, turns, holds, stalls, undos, requested, launches, terms)).toBeGreaterThan(0);
});
