/** A NodeMaintenance's spec. */

import * as z from "zod/mini";
import { MAX_NAME_LENGTH, OBJECT_NAME } from "../../api/syntax.ts";
import { cel, field, list, optional, optionalLimit, rule, text, time } from "./parts.ts";
import { doneWhenSchema } from "./predicate.ts";
import { selectorSchema } from "./selector.ts";
import { markSchema } from "./template.ts";

export const maintenanceSpec = z.lazy(() => {
  const spec = z.strictObject({
    nodes: field(
      "The request takes the Nodes that match when it begins. An edit after that is refused.",
      selectorSchema,
    ),
    reason: optional("Why, for the Nodes' Events and for drover explain.", z.string().check(z.maxLength(256))),
    notBefore: optional(
      "When the request begins, whatever the groups' windows say. Default: at once, within those windows.",
      time(),
      { format: "date-time" },
    ),
    notAfter: optional("No Node starts after this. Default: no limit.", time(), { format: "date-time" }),
    maxNodes: optionalLimit(
      "How many of its Nodes may be out at once: a number, or a percentage, rounded up. Their groups' budgets hold too. Default: 1.",
    ),
    drain: optional("Evict each Node's pods. Default: true.", z.boolean()),
    allowStranding: optional("Drain a workload's last home without waiting for another. Default: false.", z.boolean()),
    whileDrained: optional("Labels and annotations that a Node has from its drain until it is done.", markSchema),
    doneWhen: optional(
      "A drained Node is done once this holds. Default: only when it is listed in done.",
      doneWhenSchema,
    ),
    done: optional(
      'The Nodes that are done, or are to be passed over. "drover maintenance done" adds to it.',
      list(text(OBJECT_NAME, MAX_NAME_LENGTH, "is no Node's name; write one name, with no glob"), 5000),
    ),
  });
  return field(
    "What the request asks for.",
    spec.check(
      rule(({ drain, whileDrained, notBefore = "", notAfter = "" }, report) => {
        if (whileDrained && drain === false)
          report(["whileDrained"], "never applies, since the request does not drain; remove drain: false");
        if (Date.parse(notAfter) <= Date.parse(notBefore))
          report(["notAfter"], "is not after notBefore, so no Node could start; correct one of them");
      }),
    ),
    cel(["!has(self.whileDrained) || !has(self.drain) || self.drain", "whileDrained needs drain: true"]),
  );
});
export type MaintenanceSpec = z.infer<typeof maintenanceSpec>;
