/** Judges random stories by what the engine promises, with an operator who ends each hold. */
import { judgeStories } from "./judge-stories.ts";
import { search } from "./random/search.ts";

judgeStories(search, [212, 1145, 1710, 2274, 3646, 4182, 4956, 6478, 6763, 7680, 9217]);
