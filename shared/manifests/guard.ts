/**
 * The admission policy that points out a NoExecute taint whose pace nobody has chosen, or on request refuses it. It runs
 * inside the API server.
 */

import type { JsonObject } from "../base/json.ts";
import { DEFAULT_PACE } from "../policy/defaults.ts";
import { admissionPolicy, GROUP_WRITES } from "./admission.ts";

export const GUARD_NAME = "drover-no-execute";
export const GUARD_ACTIONS = ["warn", "deny"] as const;
export type GuardAction = (typeof GUARD_ACTIONS)[number];

/** Comparing two longer lists of names would pass the limit on an expression's cost. */
const MAX_COMPARED = 200;

/** The NoExecute taints that a spec puts on its members. */
function taintsOf(spec: string): string {
  const applies = `${spec}.?mode.orValue('Enforce') == 'Enforce' && ${spec}.?appliedBy.orValue('Drover') == 'Drover'`;
  const all = `${spec}.?template.?taints.orValue([])`;
  return `${applies} ? ${all}.filter(t, t.effect == 'NoExecute').map(t, t.key + '=' + t.?value.orValue('')) : []`;
}

/** True only where the new selector can be seen to match no Node that the old one did not. */
function isNoWider(): string {
  const [now, was] = ["object.spec", "oldObject.spec"];
  const keepsAll = (list: string): string => `${was}.${list}.orValue([]).all(item, item in ${now}.${list}.orValue([]))`;
  const addsNone = (list: string): string =>
    `(!has(${was}.${list}) || (has(${now}.${list}) && (${now}.${list} == ${was}.${list} || ` +
    `(size(${now}.${list}) <= ${MAX_COMPARED} && ${now}.${list}.all(item, item in ${was}.${list})))))`;
  return [
    `${was}.nodes.?matchLabels.orValue({}).all(key, ${now}.nodes.?matchLabels[?key] == optional.of(${was}.nodes.matchLabels[key]))`,
    keepsAll("nodes.?matchExpressions"),
    keepsAll("?exclude"),
    addsNone("nodes.names"),
    addsNone("nodes.roles"),
  ].join(" && ");
}

export function guardPolicy(action: GuardAction): JsonObject[] {
  const effect = `so Drover evicts the pods that do not tolerate it at the default pace, ${DEFAULT_PACE.maxNodes} of the Nodes at a time`;
  const check = (expression: string, what: string, remedy = "add spec.rollout to choose the pace"): JsonObject => ({
    expression,
    message: `this group has no rollout and ${what}, ${effect}; ${remedy}`,
  });

  const isRolledOut =
    "oldObject.?status.?conditions.orValue([]).exists(c, c.type == 'Ready' && c.status == 'True' && c.observedGeneration == oldObject.metadata.generation)";
  const spec = {
    // A guard that fails must not keep anyone from mending a group.
    failurePolicy: "Ignore",
    matchConstraints: { resourceRules: [GROUP_WRITES] },
    matchConditions: [{ name: "not-paced", expression: "!has(object.spec.rollout)" }],
    variables: [
      { name: "now", expression: taintsOf("object.spec") },
      { name: "was", expression: `oldObject == null ? [] : (${taintsOf("oldObject.spec")})` },
      { name: "kept", expression: "variables.now.exists(taint, taint in variables.was)" },
    ],
    validations: [
      check("variables.now.all(taint, taint in variables.was)", "gains a NoExecute taint"),
      check(`!variables.kept || (${isNoWider()})`, "may bring its NoExecute taint to more Nodes"),
      check(
        `!variables.kept || !has(oldObject.spec.rollout) || ${isRolledOut}`,
        "its NoExecute taint has not reached every Node yet",
        "keep spec.rollout until the group is Ready",
      ),
    ],
  };
  return admissionPolicy(GUARD_NAME, spec, action === "deny" ? "Deny" : "Warn");
}
