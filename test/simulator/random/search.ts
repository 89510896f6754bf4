/** Each seed stands for one story, so a seed is all that it takes to play a failure again. */
import fc from "fast-check";
import { formatTrace } from "../../../shared/simulator/index.ts";
import { anyStory } from "./arbitraries.ts";
import { LAWS } from "./laws.ts";
import { annotate } from "./oracle.ts";
import { play } from "./play.ts";
import { SITUATIONS } from "./situations.ts";

const MAX_SHRINKING_MS = 20_000;

/** With its bias, fast-check would make the first story of every seed a small one. */
const only = (seed) => ({ seed, numRuns: 1, unbiased: true });

function runOf(story) {
  const run = play(story);
  return { ...run, events: annotate(run.history) };
}

const breaks = (run, law) => !LAWS[law](run).next().done;

/** The names of the laws that the seed's story breaks, and of the situations that it reaches. */
export function judge(seed) {
  try {
    const run = runOf(fc.sample(anyStory, only(seed))[0]);
    return {
      broken: Object.keys(LAWS).filter((law) => breaks(run, law)),
      reached: Object.keys(SITUATIONS).filter((situation) => SITUATIONS[situation](run)),
    };
  } catch (cause) {
    throw new Error(`the story of the seed ${seed} cannot be played`, { cause });
  }
}

/** Shrinks the seed's story for as long as it breaks the law, and tells what is left. */
export function describeBreach(seed, law, mostMs = MAX_SHRINKING_MS) {
  const property = fc.property(anyStory, (story) => !breaks(runOf(story), law));
  const [story] = fc.check(property, { ...only(seed), interruptAfterTimeLimit: mostMs }).counterexample;
  const run = runOf(story);
  return [
    `The seed ${seed} breaks ${law}. Shrunk:`,
    ...[...LAWS[law](run)].slice(0, 3),
    `Nodes from n1 on: ${JSON.stringify(story.nodes)}`,
    formatTrace(run),
  ].join("\n");
}
