import { no, YES } from "../inspect/verdict.ts";
import type { Action, Verdict, View } from "../model/index.ts";

/** The webhook knows no pods and counts no Nodes, and the update may yet fail. So it lands no edit. */
export function webhook({ kind }: Action, { facts }: View): Verdict {
  return facts.previous && kind === "edit" ? no("the webhook lands no edit") : YES;
}
