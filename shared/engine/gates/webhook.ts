import { paceOf } from "../inspect/owners.ts";
import { no, YES } from "../inspect/verdict.ts";
import type { Action, Verdict, View } from "../model/index.ts";

/** The update under admission may yet fail, and is someone else's write, so it carries no paced edit. */
export function webhook({ kind, group = "" }: Action, view: View): Verdict {
  return kind === "edit" && view.facts.previous && paceOf(view, group) ? no("the webhook lands no paced edit") : YES;
}
