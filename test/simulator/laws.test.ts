/** Judges random stories by what the engine promises, with an operator who ends each hold. */
import { judgeStories } from "./judge-stories.ts";
import { LAWS } from "./random/laws.ts";
import { describeBreach, judge } from "./random/search.ts";
import { SITUATIONS } from "./random/situations.ts";

judgeStories({
  LAWS,
  SITUATIONS,
  judge,
  describeBreach,
  rareSeeds: [212, 1145, 1710, 2274, 4956, 6478, 6763, 7680, 9217],
});
