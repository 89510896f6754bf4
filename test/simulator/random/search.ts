import { createSearch } from "../search-stories.ts";
import { anyStory } from "./arbitraries.ts";
import { LAWS } from "./laws.ts";
import { annotate } from "./oracle.ts";
import { play } from "./play.ts";
import { SITUATIONS } from "./situations.ts";

function runOf(story) {
  const run = play(story);
  return { ...run, events: annotate(run.history) };
}

const tell = ({ nodes }) => [`Nodes from n1 on: ${JSON.stringify(nodes)}`];

export const search = createSearch({ anyStory, runOf, tell, LAWS, SITUATIONS });
