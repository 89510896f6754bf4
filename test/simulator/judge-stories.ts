/** Plays random stories once, and judges each by every law. `DROVER_RUNS` is how many, and `DROVER_SEED` the first. */
import { setImmediate } from "node:timers/promises";
import { beforeAll, describe, expect, it } from "vitest";

const FIRST_SEED = Number(process.env.DROVER_SEED ?? 1);
const RUNS = Number(process.env.DROVER_RUNS ?? 200);
const NO_TIME_LIMIT = 0;

/** Each of the `rareSeeds` reaches a rare meeting of features that the first few hundred stories do not. */
export function judgeStories({ LAWS, SITUATIONS, judge, describeBreach }, rareSeeds) {
  const verdicts = [];

  beforeAll(async () => {
    for (const seed of [...Array.from({ length: RUNS }, (_, index) => FIRST_SEED + index), ...rareSeeds]) {
      verdicts.push({ seed, ...judge(seed) });
      // Vitest gives up on a worker that does not answer for a minute.
      await setImmediate();
    }
  }, NO_TIME_LIMIT);

  describe("in every story", () => {
    it.each(Object.keys(LAWS))("%s", (law) => {
      const seeds = verdicts.filter(({ broken }) => broken.includes(law)).map(({ seed }) => seed);
      expect(seeds, seeds.length > 0 ? describeBreach(seeds[0], law) : undefined).toEqual([]);
    });
  });

  describe.skipIf(RUNS < 200)("one story in two hundred reaches", () => {
    it.each(Object.keys(SITUATIONS))("%s", (situation) => {
      const reaching = verdicts.filter(({ reached }) => reached.includes(situation));
      expect(reaching.length).toBeGreaterThanOrEqual(verdicts.length / 200);
    });
  });
}
