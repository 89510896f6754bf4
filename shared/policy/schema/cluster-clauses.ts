/** The clauses that read the rest of the cluster. Only `startWhen` has them, so that no join and no repair waits for one. */

import * as z from "zod/mini";
import { MAX_NAME_LENGTH, OBJECT_PATH } from "../../api/syntax.ts";
import { cel, field, nonEmptyList, optional, qualifiedName, rule, text } from "./parts.ts";
import { podSelectorSchema } from "./pods.ts";

const NO_SECRETS = "Drover reads no Secret, since a status would tell its value; publish the state in another object";
const ONE_TEST = "write either fieldPath and value, or condition";

const objectClause = z.lazy(() =>
  z
    .strictObject({
      apiVersion: field(
        "Such as v1 or apps/v1.",
        text(/^([a-z0-9][-a-z0-9.]*[/])?v[0-9][a-z0-9]*$/, 317, "is no apiVersion; write one such as v1 or apps/v1"),
      ),
      kind: field(
        "Such as Deployment.",
        text(/^[A-Z][A-Za-z0-9]*$/, 63, "is no kind; write it as in the object's manifest, such as Deployment"),
      ),
      namespace: optional(
        "Required if the kind is namespaced.",
        text(/^[a-z0-9][-a-z0-9]*$/, 63, "is no namespace; use lower-case letters, digits and '-'"),
      ),
      name: field(
        "The object's name.",
        text(/^[A-Za-z0-9][-A-Za-z0-9_.:]*$/, MAX_NAME_LENGTH, "is no object's name; write one name, with no glob"),
      ),
      fieldPath: optional(
        "A field, such as status.phase or metadata.labels['example.com/state'].",
        text(OBJECT_PATH, 512, "is no path; write one such as status.phase or metadata.labels['example.com/state']"),
      ),
      value: optional("What that field holds. A number or a boolean is compared as text.", z.string()),
      condition: optional("The type of a condition that is True.", qualifiedName),
    })
    .check(
      rule(({ apiVersion, kind, fieldPath, value, condition }, report, hasFaults) => {
        if (apiVersion === "v1" && kind?.toLowerCase() === "secret") report(["kind"], NO_SECRETS);
        const [hasPath, hasValue, hasCondition] = [fieldPath, value, condition].map((given) => given !== undefined);
        if (!hasFaults && (hasPath !== hasValue || hasPath === hasCondition)) report([], ONE_TEST);
      }),
    ),
);
export type ObjectClause = z.infer<typeof objectClause>;

export function clusterClauses() {
  const object = field(
    "One object, and what it has to show.",
    objectClause,
    cel(
      ["self.apiVersion != 'v1' || self.kind != 'Secret'", NO_SECRETS],
      ["has(self.fieldPath) == has(self.value) && has(self.fieldPath) != has(self.condition)", ONE_TEST],
    ),
  );
  return {
    objects: optional(
      "Objects that each have a value or a condition. One that is absent or may not be read is unknown.",
      nonEmptyList(object, 16),
    ),
    podsReady: optional(
      "Each entry matches at least one unfinished pod, and all that it matches are Ready.",
      nonEmptyList(podSelectorSchema, 16),
    ),
    noPendingPods: optional(
      "No unschedulable pod that this matches would fit a member. {} matches all.",
      podSelectorSchema,
    ),
  };
}
