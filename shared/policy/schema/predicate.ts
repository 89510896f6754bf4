/** The one predicate type that `when`, `until` and their like share. */

import * as z from "zod/mini";
import { OWN_PREFIX } from "../../api/keys.ts";
import { parseQuantity } from "../../api/quantity.ts";
import {
  isAnnotationKey,
  MAX_KEY_LENGTH,
  NAME_SEGMENT,
  NAMESPACED_NAME,
  TAINT_EFFECTS,
  WEEKDAYS,
} from "../../api/syntax.ts";
import { once } from "../../base/once.ts";
import { isTimeZone } from "../time-zone.ts";
import { clusterClauses } from "./cluster-clauses.ts";
import {
  AS_QUANTITY,
  duration,
  field,
  KEY_ADVICE,
  labelValue,
  MAX_MAP_KEYS,
  mapOf,
  nonEmptyList,
  optional,
  qualifiedName,
  quantity,
  rule,
  text,
} from "./parts.ts";
import { selectorClauses } from "./selector.ts";

const CLOCK_ADVICE = 'is not a time of day; write "HH:MM" on the 24-hour clock, such as "04:00"';
const ZONE_ADVICE = "is not a known time zone; use an IANA name, such as Europe/Berlin or UTC";

export const windowSchema = z.strictObject({
  days: optional("The days on which the window opens. Default: every day.", nonEmptyList(z.enum(WEEKDAYS), 7)),
  start: optional(
    "When it opens, as HH:MM. Default: 00:00.",
    text(/^([01][0-9]|2[0-3]):[0-5][0-9]$/, 64, CLOCK_ADVICE),
  ),
  end: optional(
    "When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.",
    text(/^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$/, 64, CLOCK_ADVICE),
  ),
  timeZone: optional(
    "The IANA time zone whose wall clock counts. Default: UTC.",
    text(/^[A-Za-z][-+A-Za-z0-9_/]*$/, 64, ZONE_ADVICE).check(z.refine(isTimeZone, ZONE_ADVICE)),
  ),
});
export type Window = z.infer<typeof windowSchema>;

export const taintEffect = z.enum(TAINT_EFFECTS);

/** The clauses that read the Node, and the clock. */
function nodeClauses() {
  const condition = z.strictObject({
    type: field("The condition's type, such as Ready or KernelDeadlock.", qualifiedName),
    status: optional("Its status. Default: True.", z.enum(["True", "False", "Unknown"])),
    reason: optional(
      "A glob that its reason matches. Default: any.",
      text(/^\S+$/, 256, "can match no reason; write one word, with '*' for any run"),
    ),
    message: optional("A glob that its whole message matches. Default: any.", z.string().check(z.maxLength(256))),
    for: optional("How long it has had that status, at least.", duration),
    heartbeatWithin: optional("Its lastHeartbeatTime is at most this old.", duration),
  });

  const taintClause = z.strictObject({
    key: field("The taint's key.", qualifiedName),
    value: optional("Its value. Default: any.", labelValue),
    effect: optional("Its effect. Default: any.", taintEffect),
  });

  const annotation = z.strictObject({
    key: field(
      "The annotation's key.",
      z.string().check(
        z.maxLength(MAX_KEY_LENGTH, { abort: true }),
        z.refine(isAnnotationKey, KEY_ADVICE),
        z.refine(
          (key) => !key.startsWith(OWN_PREFIX),
          "is Drover's own, so the plan would feed on itself; read another key",
        ),
      ),
      { pattern: `^([-A-Za-z0-9.]+[/])?${NAME_SEGMENT.source.slice(1)}` },
    ),
    value: optional("Its value. Default: any.", z.string()),
  });

  const range = z
    .strictObject({
      min: optional("The least amount.", quantity(), AS_QUANTITY),
      max: optional("The amount is below this.", quantity(), AS_QUANTITY),
    })
    .check(
      rule(({ min, max }, report) => {
        if (min === undefined && max === undefined) report([], "has no bound; add min, max or both");
        if (parseQuantity(min) >= parseQuantity(max))
          report(["max"], `no amount is at least ${min} and below ${max}; raise max`);
      }),
    );

  return {
    ...selectorClauses,
    conditions: optional("Conditions that the Node has. One that is absent is false.", nonEmptyList(condition, 32)),
    taints: optional("Taints that the Node has.", nonEmptyList(taintClause, 32)),
    allocatable: optional("Resources of which the Node offers more than zero.", nonEmptyList(qualifiedName, 32)),
    capacity: optional(
      "For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.",
      mapOf(qualifiedName, field("A range of amounts.", range, { minProperties: 1 })),
      { maxProperties: MAX_MAP_KEYS },
    ),
    annotations: optional("Annotations that the Node has.", nonEmptyList(annotation, 32)),
    daemonSets: optional(
      "DaemonSets, as namespace/name, that each have a Ready pod on the Node.",
      nonEmptyList(text(NAMESPACED_NAME, 317, "is not a DaemonSet's name; write namespace/name"), 32),
    ),
    olderThan: optional("The Node's least age.", duration),
    window: optional("A span of wall-clock time that is open now.", windowSchema),
  };
}

function predicateOver<Clauses extends z.core.$ZodLooseShape>(clauses: Clauses) {
  // An empty set of clauses always holds, which inside these two is never what was meant.
  const filled = rule<object>((value, report, hasFaults) => {
    if (!hasFaults && Object.keys(value).length === 0) report([], "has no clause; add one, or remove it");
  });
  const not = optional(
    "Clauses that do not all hold. What is unknown stays unknown.",
    z.strictObject(clauses).check(filled),
    {
      minProperties: 1,
    },
  );
  const alternative = field("Clauses that all hold.", z.strictObject({ ...clauses, not }).check(filled), {
    minProperties: 1,
  });
  return z.strictObject({
    ...clauses,
    anyOf: optional("Sets of clauses, one of which holds. Each may have a not.", nonEmptyList(alternative, 16)),
    not,
  });
}

const sharedClauses = once(nodeClauses);

/** Each is built when a policy first uses it, since most of a cold start goes into schemas. */
export const predicateSchema = z.lazy(() => predicateOver(sharedClauses()));

export const startWhenSchema = z.lazy(() => predicateOver({ ...sharedClauses(), ...clusterClauses() }));

export const doneWhenSchema = z.lazy(() =>
  predicateOver({
    ...sharedClauses(),
    rebooted: optional("Whether the Node's bootID has changed since it was drained.", z.boolean()),
  }),
);

/** Any of the three. */
export type Predicate = z.infer<typeof startWhenSchema> & z.infer<typeof doneWhenSchema>;
