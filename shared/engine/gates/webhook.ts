import { no, YES } from "../inspect/verdict.ts";
import { isWebhookUpdate } from "../inspect/webhook.ts";
import type { Action, Verdict, View } from "../model/index.ts";

/** The webhook knows no pods and counts no Nodes, and the update may yet fail. So it lands no edit. */
export function webhook({ kind }: Action, { facts }: View): Verdict {
  return isWebhookUpdate(facts) && kind === "edit" ? no("the webhook lands no edit") : YES;
}
