/** Judges harmless edits beside the autoscalers' stand-ins by the same laws as the other random stories. */
import { judgeStories } from "./judge-stories.ts";
import { scaledSearch } from "./random/search.ts";

judgeStories(scaledSearch, [20270242, 20270265]);
