/** A NodeGroup's `rollout` section. */

import * as z from "zod/mini";
import { duration, list, optional, optionalLimit, qualifiedName } from "./parts.ts";
import { podSelectorSchema } from "./pods.ts";
import { predicateSchema, startWhenSchema } from "./predicate.ts";

export const rolloutSchema = z.lazy(() =>
  z.strictObject({
    maxNodes: optionalLimit(
      "How many Nodes may be in flight: a number, or a percentage of the members and those still to leave, rounded up. 0 holds the rollout. Default: 1.",
    ),
    soak: optional("The least time for which a Node is in flight after it has taken an edit. Default: 5m.", duration),
    healthy: optional(
      "A Node stays in flight until this holds, and has failed whenever it does not. Default: it is Ready.",
      predicateSchema,
    ),
    startWhen: optional("A Node is given its turn only while this holds. Default: at any time.", startWhenSchema),
    topologyKey: optional(
      "A label, such as the zone's. One value of it is finished before the next begins.",
      qualifiedName,
    ),
    allowStranding: optional(
      "Pods that an edit may leave with no Node to run on. Any other such pod holds the edit.",
      list(podSelectorSchema, 32),
    ),
    onFailure: optional(
      "What happens once failed Nodes have stopped the rollout. Undo goes back to the last finished revision. Default: Stop.",
      z.enum(["Stop", "Undo"]),
    ),
  }),
);

export type Rollout = z.infer<typeof rolloutSchema>;
