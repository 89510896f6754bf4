import { createSearch } from "../search-stories.ts";
import { anyStory, scaledStory } from "./arbitraries.ts";
import { LAWS } from "./laws.ts";
import { annotate } from "./oracle.ts";
import { play } from "./play.ts";
import { SCALED_SITUATIONS, SITUATIONS } from "./situations.ts";

function runOf(story) {
  const run = play(story);
  return { ...run, events: annotate(run.history) };
}

const tell = ({ nodes }) => [`Nodes from n1 on: ${JSON.stringify(nodes)}`];

export const search = createSearch({ anyStory, runOf, tell, LAWS, SITUATIONS });

export const scaledSearch = createSearch({
  anyStory: scaledStory,
  runOf,
  tell: (story) => [...tell(story), `The stand-in: ${JSON.stringify(story.autoscaler)}`],
  LAWS,
  SITUATIONS: SCALED_SITUATIONS,
});
