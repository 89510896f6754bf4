/** Judges random stories by what a user sees, with no knowledge of the engine and no operator to end a hold. */

import { LAWS } from "./acceptance/laws.ts";
import { describeBreach, judge } from "./acceptance/search.ts";
import { SITUATIONS } from "./acceptance/situations.ts";
import { judgeStories } from "./judge-stories.ts";

judgeStories({ LAWS, SITUATIONS, judge, describeBreach, rareSeeds: [243, 331, 1206] });
