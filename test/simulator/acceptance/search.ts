/** Each seed stands for one story, so a seed is all that it takes to play a failure again. */
import fc from "fast-check";
import { formatTrace } from "../../../shared/simulator/index.ts";
import { anyStory } from "./arbitraries.ts";
import { withCandidates } from "./candidates.ts";
import { harmlessEditsIn } from "./harmless.ts";
import { LAWS } from "./laws.ts";
import { lossesIn } from "./losses.ts";
import { play } from "./play.ts";
import { SITUATIONS } from "./situations.ts";

const MAX_SHRINKING_MS = 20_000;

/** With its bias, fast-check would make the first story of every seed a small one. */
const only = (seed) => ({ seed, numRuns: 1, unbiased: true });

export const storyOf = (seed) => fc.sample(anyStory, only(seed))[0];

export function runOf(story) {
  const run = play(story);
  const scenes = withCandidates(run.scenes);
  return { ...run, scenes, losses: [...lossesIn(scenes)], harmlessEdits: [...harmlessEditsIn(scenes)] };
}

const breaks = (run, law) => !LAWS[law](run).next().done;

/** The names of the laws that the seed's story breaks, and of the situations that it reaches. */
export function judge(seed) {
  try {
    const run = runOf(storyOf(seed));
    return {
      broken: Object.keys(LAWS).filter((law) => breaks(run, law)),
      reached: Object.keys(SITUATIONS).filter((situation) => SITUATIONS[situation](run)),
    };
  } catch (cause) {
    throw new Error(`the story of the seed ${seed} cannot be played`, { cause });
  }
}

/** Shrinks the seed's story for as long as it breaks the law, and tells what is left. */
export function describeBreach(seed, law, maxMs = MAX_SHRINKING_MS) {
  const property = fc.property(anyStory, (story) => !breaks(runOf(story), law));
  const { counterexample } = fc.check(property, { ...only(seed), interruptAfterTimeLimit: maxMs });
  const story = counterexample?.[0] ?? storyOf(seed);
  const { steps, ...setting } = story;
  const run = runOf(story);
  return [
    `The seed ${seed} breaks ${law}. Shrunk:`,
    ...[...LAWS[law](run)].slice(0, 3),
    JSON.stringify(setting),
    ...steps.map((step) => JSON.stringify(step, (_, value) => value ?? null)),
    formatTrace(run),
  ].join("\n");
}
