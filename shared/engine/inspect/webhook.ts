import type { Facts } from "../model/index.ts";

/** Whether the plan is the webhook's answer to an update, which has no time to look anything up. */
export function isWebhookUpdate({ previous }: Facts): boolean {
  return previous !== undefined;
}
