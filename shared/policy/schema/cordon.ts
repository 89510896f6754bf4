/** A NodeGroup's `cordon` section. */

import * as z from "zod/mini";
import {
  cel,
  duration,
  field,
  keyedBy,
  list,
  nonEmptyList,
  optional,
  optionalLimit,
  qualifiedName,
  rule,
  segment,
  unique,
} from "./parts.ts";
import { podSelectorSchema } from "./pods.ts";
import { predicateSchema, startWhenSchema, windowSchema } from "./predicate.ts";
import { markSchema } from "./template.ts";

const cordonRule = z.lazy(() =>
  z
    .strictObject({
      name: field("Names the rule in the record, in Events and in warnings.", segment),
      when: field("The Node is cordoned while this holds.", predicateSchema),
      drain: optional("Also evict the Node's pods. Default: false.", z.boolean()),
      minDuration: optional("The least time that the cordon lasts, against flapping. Default: 0s.", duration),
      onManualUncordon: optional(
        "Yield (the default) leaves a Node that a person uncordoned alone until the rule stops holding; Recordon does not.",
        z.enum(["Yield", "Recordon"]),
      ),
      priority: optional("A free place in the budget goes to the highest. Default: 0.", z.int32()),
      maxMatching: optionalLimit(
        "While more members than this match the rule, its signal is suspect and it starts nothing. A number or a percentage.",
      ),
      whileDrained: optional(
        "Labels and annotations that the Node has while it is drained and the rule holds.",
        markSchema,
      ),
    })
    .check(
      rule(({ drain, whileDrained }, report) => {
        if (whileDrained && !drain)
          report(["whileDrained"], "never applies, since the rule does not drain; add drain: true");
      }),
    ),
);
export type CordonRule = z.infer<typeof cordonRule>;

export const cloudAction = z.enum(["Ignore", "Cordon", "Drain"]);
export type CloudAction = z.infer<typeof cloudAction>;

const cloudEvents = z.lazy(() =>
  z.strictObject({
    interruption: optional("The instance is going away. Outside budget and windows. Default: Drain.", cloudAction),
    rebalance: optional("The cloud recommends moving off the instance. Voluntary. Default: Ignore.", cloudAction),
    scheduledChange: optional("Maintenance is scheduled for the instance. Voluntary. Default: Cordon.", cloudAction),
  }),
);
export type NoticeKind = keyof z.infer<typeof cloudEvents>;

const podRule = z.lazy(() =>
  z.strictObject({
    ...podSelectorSchema.def.getter().shape,
    action: optional(
      "Evict (the default); Wait, for the pod to finish by itself; or Skip, which leaves it as a DaemonSet's.",
      z.enum(["Evict", "Wait", "Skip"]),
    ),
    order: optional("Lower goes first. Default: 0, but last for the two system priority classes.", z.int32()),
  }),
);
export type PodRule = z.infer<typeof podRule>;

export const drainSchema = z.lazy(() =>
  z.strictObject({
    timeout: optional("How long a drain may go without an eviction before onTimeout applies. Default: 15m.", duration),
    onTimeout: optional(
      "Wait (the default) goes on evicting; Delete deletes the pods that a PodDisruptionBudget holds; Release returns the Node, which asks again later.",
      z.enum(["Wait", "Delete", "Release"]),
    ),
    startWhen: optional("A drain evicts its first pod only once this holds. Default: at once.", startWhenSchema),
    deleteEmptyDirData: optional(
      "Evict pods that have an emptyDir volume. Default: only in an interruption.",
      z.boolean(),
    ),
    force: optional("Evict pods that no controller would make again. Default: only in an interruption.", z.boolean()),
    delay: optional("From the cordon to the first eviction. Default: 0s.", duration),
    detachTimeout: optional("How long to wait for volumes to detach, once the pods are gone. Default: 2m.", duration),
    doNotEvict: optional(
      "What to do with a pod that asks Karpenter or cluster-autoscaler to spare it. Default: Evict, as kubectl does.",
      z.enum(["Evict", "Wait"]),
    ),
    pods: optional("The first entry that matches a pod says what happens to it, and when.", list(podRule, 32)),
  }),
);
/** As a group writes them. */
export type DrainTerms = z.infer<typeof drainSchema>;
export type DrainOptions = DrainTerms &
  Required<Pick<DrainTerms, "timeout" | "onTimeout" | "deleteEmptyDirData" | "force">>;

export const cordonSchema = z.lazy(() =>
  z.strictObject({
    maxUnavailable: optionalLimit(
      "How many members may be out of service or not Ready for a voluntary cordon to start: a number, or a percentage, rounded up. Default: 1.",
      cel(["type(self) != int || self >= 0", "must not be negative"]),
    ),
    topologyKey: optional(
      "A label, such as the zone's. Voluntary cordons share one value of it at a time.",
      qualifiedName,
    ),
    startWhen: optional("A voluntary cordon starts only while this holds. Default: at any time.", startWhenSchema),
    uncordonWhen: optional("Drover lifts its cordon only once this holds. Default: at once.", predicateSchema),
    whileCordoned: optional(
      "Labels and annotations that a member has while it is cordoned for one of Drover's reasons.",
      markSchema,
    ),
    windows: optional("When voluntary cordons may start. Default: at any time.", nonEmptyList(windowSchema, 32)),
    rules: optional(
      "Reasons to cordon a member.",
      list(
        field(
          "One reason.",
          cordonRule,
          cel(["!has(self.whileDrained) || (has(self.drain) && self.drain)", "whileDrained needs drain: true"]),
        ),
        32,
      ).check(unique(({ name }) => name, "the rule name")),
      keyedBy("name"),
    ),
    cloudEvents: optional("What to do when the cloud warns about a member's instance.", cloudEvents),
    drain: optional("How members are drained.", drainSchema),
  }),
);
