/** Selecting pods, for drain terms and for `allowStranding`. */

import * as z from "zod/mini";
import {
  cel,
  labelValue,
  MAX_MAP_KEYS,
  mapOf,
  nonEmptyList,
  optional,
  qualifiedName,
  text,
  VALID_KEYS,
} from "./parts.ts";
import { selectorClauses } from "./selector.ts";

export const podSelectorSchema = z.lazy(() =>
  z.strictObject({
    namespaces: optional(
      "Globs, one of which matches the pod's namespace. Default: any.",
      nonEmptyList(
        text(
          /^[-a-z0-9*?]+$/,
          63,
          "can match no namespace; use lower-case letters, digits and '-', with '*' for any run",
        ),
        64,
      ),
    ),
    matchLabels: optional("Labels that the pod has, with these values.", mapOf(qualifiedName, labelValue), {
      maxProperties: MAX_MAP_KEYS,
      ...cel(VALID_KEYS),
    }),
    matchExpressions: optional(
      "Requirements on the pod's labels, all of which hold.",
      selectorClauses.matchExpressions.def.innerType,
    ),
  }),
);

export type PodSelector = z.infer<typeof podSelectorSchema>;
