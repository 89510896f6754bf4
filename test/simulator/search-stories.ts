/** Each seed stands for one story, so a seed is all that it takes to play a failure again. */
import fc from "fast-check";
import { formatTrace } from "../../shared/simulator/index.ts";

const MAX_SHRINKING_MS = 20_000;

/** With its bias, fast-check would make the first story of every seed a small one. */
const only = (seed) => ({ seed, numRuns: 1, unbiased: true });

/** `runOf` plays a story for the laws, and `tell` gives the lines that say what the trace does not show of it. */
export function createSearch({ anyStory, runOf, tell, LAWS, SITUATIONS }) {
  const storyOf = (seed) => fc.sample(anyStory, only(seed))[0];
  const breaks = (run, law) => !LAWS[law](run).next().done;

  /** The names of the laws that the seed's story breaks, and of the situations that it reaches. */
  function judge(seed) {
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
  function describeBreach(seed, law, maxMs = MAX_SHRINKING_MS) {
    const property = fc.property(anyStory, (story) => !breaks(runOf(story), law));
    const { counterexample } = fc.check(property, { ...only(seed), interruptAfterTimeLimit: maxMs });
    const story = counterexample?.[0] ?? storyOf(seed);
    const run = runOf(story);
    const breaches = [...LAWS[law](run)].slice(0, 3);
    return [`The seed ${seed} breaks ${law}. Shrunk:`, ...breaches, ...tell(story), formatTrace(run)].join("\n");
  }

  return { LAWS, SITUATIONS, judge, describeBreach };
}
