/** Selecting Nodes by label, name and role. */

import * as z from "zod/mini";
import { MAX_NAME_LENGTH } from "../../api/syntax.ts";
import {
  cel,
  field,
  labelValue,
  list,
  MAX_MAP_KEYS,
  mapOf,
  nonEmptyList,
  optional,
  qualifiedName,
  rule,
  segment,
  text,
  VALID_KEYS,
} from "./parts.ts";

const expression = z
  .strictObject({
    key: field("The label's key.", qualifiedName),
    operator: field("How the label relates to the values.", z.enum(["In", "NotIn", "Exists", "DoesNotExist"])),
    values: optional("Required for In and NotIn; not allowed otherwise.", list(labelValue, 1024)),
  })
  .check(
    rule(({ operator, values }, report) => {
      const takesValues = operator === "In" || operator === "NotIn";
      if (takesValues && !values?.length) report(["values"], `${operator} needs at least one value; add one`);
      if (!takesValues && values?.length) report(["values"], `${operator} takes no values; remove them, or use In`);
    }),
  );

const nameGlob = text(
  /^[-a-z0-9.*?]+$/,
  MAX_NAME_LENGTH,
  "can match no Node's name; use lower-case letters, digits, '-' and '.', with '*' for any run and '?' for any one",
);

export const selectorClauses = {
  matchLabels: optional("Labels that the Node has, with these values.", mapOf(qualifiedName, labelValue), {
    maxProperties: MAX_MAP_KEYS,
    ...cel(VALID_KEYS),
  }),
  matchExpressions: optional(
    "Requirements on the Node's labels, all of which hold.",
    list(
      field(
        "One requirement on a label.",
        expression,
        cel([
          "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",
          "In and NotIn need values; Exists and DoesNotExist take none",
        ]),
      ),
      64,
    ),
  ),
  names: optional("Globs, one of which matches the Node's name.", nonEmptyList(nameGlob, 5000)),
  roles: optional(
    "Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.",
    nonEmptyList(segment, 64),
  ),
};

export const selectorSchema = z.strictObject(selectorClauses);
export type Selector = z.infer<typeof selectorSchema>;
