/** What a review has found, in words. */

import { plural, sample } from "../../base/text.ts";
import { describeWorkload } from "../fit/pods.ts";
import type { Finding, ShortageCode, Stranded } from "../model/index.ts";

/** The kind under which a startup taint that would never be lifted is listed among what is stranded. */
export const STARTUP_TAINT = "StartupTaint";

export const NOT_REVIEWED = "the edit has not been reviewed yet";

const SHORTAGES: readonly unknown[] = ["hostPort", "antiAffinity", "spread", "room"] satisfies ShortageCode[];

/** Whether some of the dependent's pods would still have a Node. */
export function isShortage({ code }: Pick<Finding, "code">): boolean {
  return SHORTAGES.includes(code);
}

export function describeStranded(stranded: Stranded & Pick<Finding, "code" | "resource">): string {
  const { kind, name, pods, why, resource } = stranded;
  if (kind === STARTUP_TAINT) return `The startup taint ${name} would never be lifted: ${why}`;
  const loses = kind === "DaemonSet" || resource;
  const fate = isShortage(stranded) ? "would be short of Nodes" : loses ? "would lose its Nodes" : "would fit no Node";
  return `${describeWorkload(stranded)}${pods > 0 ? ` (${plural(pods, "pod")})` : ""} ${fate}: ${why}`;
}

const REMEDIES: Partial<Record<NonNullable<Finding["code"]>, string>> = {
  taint: "Add the toleration",
  until: "Correct its until",
  room: "Add Nodes",
};

/** `lead` says what has become of the edit. */
export function describeStranding(
  group: string,
  findings: readonly Finding[],
  total = findings.length,
  lead = "the edit is held",
): string {
  const [first, ...others] = findings;
  if (!first) return `${lead}. Run "drover rollout status ${group}" to see why`;
  const partner = first.group === group ? "" : ` with that of group ${first.group}`;
  const more = total > 1 && others.length > 0 ? ` So would ${sample(others.map(describeWorkload), total - 1)}.` : "";
  const remedy =
    (first.code && REMEDIES[first.code]) ?? `Change the edit or the ${first.resource ? first.kind : "workload"}`;
  return `${lead}${partner}. ${describeStranded(first)}.${more} ${remedy}, or run "drover rollout continue ${group}"`;
}
