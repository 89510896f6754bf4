/** A NodeGroup's templates, which may depend on the Node. */

import * as z from "zod/mini";
import { FIELD_PATH, keyInPath, NODE_INFO_FIELDS } from "../../api/field-path.ts";
import { OWN_PREFIX } from "../../api/keys.ts";
import { isAnnotationKey, isLabelValue } from "../../api/syntax.ts";
import { quote } from "../../base/text.ts";
import {
  cel,
  duration,
  field,
  KEY_ADVICE,
  keyedBy,
  labelValue,
  list,
  optional,
  optionalLimit,
  rule,
  segment,
  text,
  unique,
} from "./parts.ts";
import { predicateSchema } from "./predicate.ts";
import { labelKey, templateSchema } from "./template.ts";

/** Twice the Nodes that a cluster holds. */
const MAX_MAP_ENTRIES = 10_000;
const PATH_ADVICE = `is no field that a label can come from; write metadata.name, metadata.labels['KEY'], metadata.annotations['KEY'], spec.providerID, or status.nodeInfo. and one of ${NODE_INFO_FIELDS.join(", ")}`;

/** The validator would drop `__proto__` in silence. */
function mapKey(): z.ZodMiniString<string> {
  return z.string().check(
    z.refine((key) => !key.includes("\0"), "is no text"),
    z.refine((key) => key !== "__proto__", "cannot be looked up; remove the entry"),
  );
}

const labelSource = z.lazy(() =>
  z
    .strictObject({
      key: field("The label to set.", labelKey),
      fieldPath: field(
        "metadata.name, metadata.labels['KEY'], metadata.annotations['KEY'], spec.providerID or a field of status.nodeInfo.",
        text(FIELD_PATH, 400, PATH_ADVICE),
      ),
      pattern: optional(
        "A glob that the field must match. Each * takes the shortest match from the left.",
        z.string().check(z.maxLength(256)),
      ),
      value: optional(
        "The result, with $1 to $9 for the pattern's *s. Default: $1, or without a * the field itself.",
        z.string().check(z.maxLength(256)),
      ),
      map: optional(
        "Turns the result into the label's value.",
        z.record(mapKey(), labelValue).check(
          rule<object>((map, report) => {
            if (Object.keys(map).length > MAX_MAP_ENTRIES)
              report([], `has more than ${MAX_MAP_ENTRIES} entries; split the group`);
          }),
        ),
        { maxProperties: MAX_MAP_ENTRIES },
      ),
      default: optional(
        "The value if the field is absent, or pattern or map finds nothing. Without it, the label is not set.",
        labelValue,
      ),
    })
    .check(
      rule(({ fieldPath, pattern = "", value = "", map }, report) => {
        const { key } = keyInPath(fieldPath) ?? {};
        if (key && !isAnnotationKey(key)) report(["fieldPath"], `${quote(key)} ${KEY_ADVICE}`);
        if (key?.startsWith(OWN_PREFIX))
          report(["fieldPath"], `${key} is Drover's own, so the plan would feed on itself; read another key`);
        const stars = pattern.split("*").length - 1;
        const [unfilled] =
          [...value.matchAll(/\$(\d?)/g)].find(([, digit]) => !(Number(digit) >= 1 && Number(digit) <= stars)) ?? [];
        if (value.includes("${")) report(["value"], "takes no braces; write $1 to $9");
        else if (unfilled)
          report(
            ["value"],
            `${unfilled} has no * to fill it, since the pattern has ${stars}; add one to pattern, or count from $1`,
          );
        else if (!map && !isLabelValue(value.replace(/\$\d/g, "x")))
          report(
            ["value"],
            `${quote(value)} can give no label value; use letters, digits, '-', '_' and '.' around $1 to $9`,
          );
      }),
    ),
);
export type LabelSource = z.infer<typeof labelSource>;

export const groupTemplateSchema = z
  .strictObject({
    ...templateSchema.shape,
    labelsFrom: optional(
      "Labels that are computed from the Node, as it is without Drover's own changes.",
      list(labelSource, 32).check(unique(({ key }) => key, "the label")),
      keyedBy("key"),
    ),
  })
  .check(
    rule(({ labels = {}, labelsFrom = [] }, report) => {
      for (const [index, { key }] of labelsFrom.entries()) {
        if (Object.hasOwn(labels, key))
          report(["labelsFrom", index, "key"], `${key} is under labels too; keep one, or make that value the default`);
      }
    }),
  );
export type GroupTemplate = z.infer<typeof groupTemplateSchema>;

const conditionalTemplate = z.lazy(() =>
  z
    .strictObject({
      name: field("Names it in the record, in Events and in warnings.", segment),
      when: field("It applies while this holds, for the Node without Drover's own changes.", predicateSchema),
      holdFor: optional("It stays until `when` has been false this long. Default: 0s.", duration),
      maxNodes: optionalLimit(
        "How many members may have it at once: a number or a percentage. Default: no limit. Required with a NoExecute taint.",
      ),
      template: field("Lies over the group's template, and over earlier entries.", groupTemplateSchema),
    })
    .check(
      rule(({ maxNodes, template }, report) => {
        if (maxNodes === undefined && template.taints?.some(({ effect }) => effect === "NoExecute"))
          report(
            ["maxNodes"],
            'is required with a NoExecute taint, or one fault could empty every Node; write a number or a percentage, such as "10%"',
          );
      }),
    ),
);
export type ConditionalTemplate = z.infer<typeof conditionalTemplate>;

export const conditionalTemplatesSchema = list(
  field(
    "One template with its condition.",
    conditionalTemplate,
    cel([
      "has(self.maxNodes) || !has(self.template.taints) || self.template.taints.all(t, t.effect != 'NoExecute')",
      "maxNodes is required with a NoExecute taint",
    ]),
  ),
  16,
).check(unique(({ name }) => name, "the name"));
