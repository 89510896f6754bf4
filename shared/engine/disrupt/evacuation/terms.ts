/** The one choice of a Node's eviction terms, whatever asks for the eviction. What any of its groups spares is spared. */

import { durationMs } from "../../../api/syntax.ts";
import { compareRank } from "../../../policy/policy.ts";
import type { DrainOptions, DrainTerms } from "../../../policy/schema/cordon.ts";
import { sparing } from "../../inspect/membership/membership.ts";
import { decideNotice } from "../../inspect/membership/notices.ts";
import { isInterruption } from "../../inspect/record/reasons.ts";
import type { CordonReason, EvictionTerms, Membership, PodTerms, View } from "../../model/index.ts";

const DEFAULT_OPTIONS: DrainOptions = { timeout: "15m", onTimeout: "Wait", deleteEmptyDirData: false, force: false };

/** What is on a machine that is going away is lost anyway, and an eviction at least lets the pod stop in good order. */
const INTERRUPTION_OPTIONS: DrainOptions = { ...DEFAULT_OPTIONS, deleteEmptyDirData: true, force: true };

/** `running` are the reasons that ask for the drain, and `cause` is the first of them. */
export function termsOfDrain(cause: CordonReason, running: readonly CordonReason[], view: View): EvictionTerms {
  const { memberships } = view;
  const asked =
    cause.source === "rule"
      ? memberships.filter(({ name }) => running.some(({ group }) => group === name)).map(({ cordon }) => cordon?.drain)
      : [termsWithoutRule(cause, memberships)];
  const { options, otherTerms } = combine(
    asked,
    memberships,
    isInterruption(cause) ? INTERRUPTION_OPTIONS : DEFAULT_OPTIONS,
  );
  for (const allowance of running.flatMap(({ allow = [] }) => allow)) options[allowance] = true;
  return { options, otherTerms };
}

/** `groups` are those whose NoExecute taints are to land. */
export function termsOfTaints(groups: readonly string[], { policy, memberships }: View): EvictionTerms {
  const askers = [...new Set(groups)].flatMap((name) => policy.group(name) ?? []).sort(compareRank);
  const asked = askers.map(({ spec }) => spec.cordon?.drain);
  const { options, otherTerms } = combine(asked, memberships, DEFAULT_OPTIONS);
  // The taint would remove a pod that is skipped, so only a group that brings the taint may skip one.
  const waitingInstead = ({ pods, doNotEvict }: PodTerms): PodTerms => ({
    pods: pods?.map((rule) => (rule.action === "Skip" ? { ...rule, action: "Wait" } : rule)),
    doNotEvict,
  });
  return {
    // Deleting pods is the very harm that this avoids, and the machine stays, so its volumes are in no hurry.
    options: { ...options, onTimeout: "Wait", detachTimeout: "0" },
    otherTerms: otherTerms.map((terms) => (asked.includes(terms) ? terms : waitingInstead(terms))),
  };
}

/** The terms of the group that decides on the notice, or else of the highest that has any. In doubt, they only spare. */
function termsWithoutRule({ source, name }: CordonReason, memberships: readonly Membership[]): DrainTerms | undefined {
  const doubted = memberships.find(({ unknownLimits, cordon }) => unknownLimits && cordon);
  const decider = source === "cloud" ? decideNotice(memberships, name).decider : undefined;
  const terms = (decider ?? memberships.find(({ cordon }) => cordon?.drain))?.cordon?.drain;
  return doubted ? { ...sparing(terms), ...doubted.cordon?.drain } : terms;
}

/** `asked` has the terms of each group that asks, highest rank first. One that has none leaves it to the others. */
function combine(
  asked: readonly (DrainTerms | undefined)[],
  memberships: readonly Membership[],
  defaults: DrainOptions,
): EvictionTerms {
  const stated = asked.filter((terms) => terms !== undefined);
  const [first = { ...defaults }, ...rest] = stated.map((terms): DrainOptions => ({ ...defaults, ...terms }));
  const options = rest.reduce(gentlerOf, first);
  const all = new Set([...stated, ...memberships.flatMap(({ cordon }) => cordon?.drain ?? [])]);
  const addsSomething = ({ pods, doNotEvict }: PodTerms): boolean =>
    !!(pods ?? doNotEvict) && (pods !== options.pods || doNotEvict !== options.doNotEvict);
  return { options, otherTerms: [...all].filter(addsSomething) };
}

/** A Node is given up only if no group waits for it, and a pod is deleted only if all agree. */
const ON_TIMEOUT = ["Wait", "Release", "Delete"] as const;

function gentlerOf(higher: DrainOptions, lower: DrainOptions): DrainOptions {
  const patienceOf = ({ timeout }: DrainOptions): number => durationMs(timeout) || Infinity;
  return {
    ...higher,
    force: higher.force && lower.force,
    deleteEmptyDirData: higher.deleteEmptyDirData && lower.deleteEmptyDirData,
    onTimeout: ON_TIMEOUT.find((choice) => [higher.onTimeout, lower.onTimeout].includes(choice)) ?? "Wait",
    timeout: (patienceOf(lower) > patienceOf(higher) ? lower : higher).timeout,
    delay: (durationMs(lower.delay ?? "0") > durationMs(higher.delay ?? "0") ? lower : higher).delay,
  };
}
