/** Judges random stories by what a user sees, with no knowledge of the engine and no operator to end a hold. */
import { search } from "./acceptance/search.ts";
import { judgeStories } from "./judge-stories.ts";

judgeStories(
  search,
  [207, 243, 331, 590, 691, 853, 1206, 1272, 1429, 1675, 1874, 2566, 3086, 3202, 3864, 6428, 7523, 9054, 9484],
);
