/** A PolicyTest's spec. It is only ever a file. */

import * as z from "zod/mini";
import { durationMs, isAnnotationKey, MAX_NAME_LENGTH, NAMESPACED_NAME, OBJECT_NAME } from "../../api/syntax.ts";
import {
  duration,
  field,
  KEY_ADVICE,
  labelValue,
  list,
  mapOf,
  nonEmptyList,
  optional,
  qualifiedName,
  quantity,
  rule,
  text,
  time,
} from "./parts.ts";
import { predicateSchema, taintEffect } from "./predicate.ts";
import { selectorSchema } from "./selector.ts";

const MAX_SIMULATED_DAYS = 7;
const STEPS = ["join", "set", "delete", "wait", "policy", "expect"] as const;

export const policyTestSpec = z.lazy(() => {
  const paths = nonEmptyList(z.string().check(z.minLength(1)), 64);
  const annotationKey = z.string().check(z.refine(isAnnotationKey, KEY_ADVICE));
  const taints = list(z.strictObject({ key: qualifiedName, value: z.optional(labelValue), effect: taintEffect }), 64);
  const resources = {
    capacity: optional("What the machine has.", mapOf(qualifiedName, quantity())),
    allocatable: optional("What it offers to pods.", mapOf(qualifiedName, quantity())),
  };

  const join = z.strictObject({
    name: field(
      "The Node's name.",
      text(OBJECT_NAME, MAX_NAME_LENGTH - 5, "is no Node's name; use lower-case letters, digits, '-' and '.'"),
    ),
    count: optional("So many Nodes join, as NAME-1, NAME-2 and so on.", z.int().check(z.gte(1), z.lte(1000))),
    labels: optional("What its kubelet registers with.", mapOf(qualifiedName, labelValue)),
    annotations: optional("Likewise.", mapOf(annotationKey, z.string())),
    taints: optional("Likewise.", taints),
    ...resources,
  });

  const condition = z.strictObject({
    type: qualifiedName,
    status: optional("Default: True.", z.enum(["True", "False", "Unknown"])),
    reason: z.optional(z.string()),
    message: z.optional(z.string()),
  });
  const set = z
    .strictObject({
      nodes: field("The Nodes that change.", selectorSchema),
      labels: optional("null removes one.", mapOf(qualifiedName, z.nullable(labelValue))),
      annotations: optional("null removes one.", mapOf(annotationKey, z.nullable(z.string()))),
      taints: optional("Taints that someone else adds.", taints),
      cordoned: optional("Someone runs kubectl cordon, or uncordon.", z.boolean()),
      conditions: optional("What the Nodes report.", nonEmptyList(condition, 32)),
      ...resources,
      daemonSets: optional(
        "For each DaemonSet, as namespace/name, whether its pod on the Nodes is Ready.",
        mapOf(text(NAMESPACED_NAME, 317, "is not a DaemonSet's name; write namespace/name"), z.boolean()),
      ),
      rebooted: optional("The Nodes report a new bootID.", z.literal(true)),
    })
    .check(
      rule((value, report, hasFaults) => {
        if (!hasFaults && Object.keys(value).length < 2)
          report([], "changes nothing; add labels, conditions or the like");
      }),
    );

  const expect = z
    .strictObject({
      held: optional(
        "Exactly these groups have an edit that is held. A hold that no step expects fails the test.",
        list(
          text(OBJECT_NAME, MAX_NAME_LENGTH, "is no group's name; use lower-case letters, digits, '-' and '.'"),
          1000,
        ),
      ),
      nodes: optional(
        "The Nodes to look at, by the labels that they have now. It must match at least one.",
        selectorSchema,
      ),
      match: optional("A predicate that holds for them, with all that Drover has written.", predicateSchema),
      cordoned: optional("Whether they are cordoned.", z.boolean()),
      count: optional("Exactly so many of them are as expected. Default: all.", z.int().check(z.gte(0))),
    })
    .check(
      rule(({ held, nodes, match, cordoned, count }, report, hasFaults) => {
        const isOfNodes = hasClause(match) || cordoned !== undefined || count !== undefined;
        if (hasFaults) return;
        if (isOfNodes && !nodes) report(["nodes"], "is required; add it, as {} for every Node");
        if (!isOfNodes && (nodes || !held))
          report(
            [],
            `checks nothing${held ? " of its nodes" : ""}; add match, cordoned or count${nodes ? "" : " with nodes, or held"}`,
          );
      }),
    );

  const step = z
    .strictObject({
      join: optional("A Node registers, passes the webhook and becomes Ready.", join),
      set: optional("Something happens to Nodes.", set),
      delete: optional(
        "Nodes are deleted, and their pods are made again elsewhere.",
        z.strictObject({ nodes: field("The Nodes that go.", selectorSchema) }),
      ),
      wait: optional("Time passes, with a sweep each minute.", duration),
      policy: optional("The policy is replaced by these files and folders.", paths),
      expect: optional("The test fails unless the Nodes and the holds are so.", expect),
    })
    .check(
      rule((value, report, hasFaults) => {
        const given = STEPS.filter((name) => value[name] !== undefined);
        if (given.length > 1) report([], `has both ${given.join(" and ")}; start each step with "- "`);
        else if (!hasFaults && given.length === 0) report([], `is empty; write one of ${STEPS.join(", ")}`);
      }),
    );

  return z
    .strictObject({
      policy: field("The policy's files and folders, relative to this file.", paths),
      fleet: optional("Files with Nodes that are running already, and with pods and other objects.", paths),
      start: optional("When the test begins. Default: noon UTC on a Monday, or the latest time in the fleet.", time()),
      steps: field("What happens, and what is expected, in order.", nonEmptyList(step, 1000)),
    })
    .check(
      rule(({ steps }, report, hasFaults) => {
        if (hasFaults) return;
        if (!steps.some((one) => one.expect)) report(["steps"], "the test checks nothing; add an expect step");
        let total = 0;
        const over = steps.findIndex(({ wait = "0" }) => {
          total += durationMs(wait);
          return total > MAX_SIMULATED_DAYS * 86_400_000;
        });
        if (over >= 0)
          report(["steps", over, "wait"], `takes the test past its limit of ${MAX_SIMULATED_DAYS} days; wait less`);
      }),
    );
});

/** `matchLabels: {}` is a clause in name only. */
function hasClause({ anyOf, ...rest }: { anyOf?: readonly object[] } = {}): boolean {
  const isClause = (clause: unknown): boolean => typeof clause !== "object" || Object.keys(clause ?? {}).length > 0;
  return Object.values(rest).some(isClause) || !!anyOf?.every(hasClause);
}

export type PolicyTestSpec = z.infer<typeof policyTestSpec>;
export type TestStep = PolicyTestSpec["steps"][number];
