import { no, YES } from "../inspect/verdict.ts";
import type { Action, Verdict } from "../model/index.ts";

/** Nothing starts on the word of a policy in which a group that has a say is invalid or frozen. */
export function doubt(action: Action): Verdict {
  return action.doubt ? no(action.doubt) : YES;
}
