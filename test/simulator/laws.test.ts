/** Judges random stories by what the engine promises, with an operator who ends each hold. */
import { judgeStories } from "./judge-stories.ts";
import { search } from "./random/search.ts";

judgeStories(search, [212, 828, 1145, 1710, 2274, 2567, 3646, 4182, 4956, 6159, 6478, 6763, 7680, 9217]);
