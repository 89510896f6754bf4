import { createSearch } from "../search-stories.ts";
import { anyStory } from "./arbitraries.ts";
import { withCandidates } from "./candidates.ts";
import { harmlessEditsIn } from "./harmless.ts";
import { LAWS } from "./laws.ts";
import { lossesIn } from "./losses.ts";
import { play } from "./play.ts";
import { SITUATIONS } from "./situations.ts";

function runOf(story) {
  const run = play(story);
  const scenes = withCandidates(run.scenes);
  return { ...run, scenes, losses: [...lossesIn(scenes)], harmlessEdits: [...harmlessEditsIn(scenes)] };
}

const tell = ({ steps, ...setting }) =>
  [setting, ...steps].map((part) => JSON.stringify(part, (_, value) => value ?? null));

export const search = createSearch({ anyStory, runOf, tell, LAWS, SITUATIONS });
