/** What a review has found, in words. */

import { plural, sample } from "../../base/text.ts";
import { describeWorkload } from "../fit/pods.ts";
import type { Finding, ShortageCode, Stranded } from "../model/index.ts";

/** The kind under which a startup taint that would never be lifted is listed among what is stranded. */
export const STARTUP_TAINT = "StartupTaint";

/** Likewise, for a Karpenter NodePool that does not list a taint which its Nodes would get. */
export const NODE_POOL = "NodePool";

export const NOT_REVIEWED = "the edit has not been reviewed yet";

const SHORTAGES: readonly unknown[] = ["hostPort", "antiAffinity", "spread", "room"] satisfies ShortageCode[];

/** Whether some of the dependent's pods would still have a Node. */
export function isShortage({ code }: Pick<Finding, "code">): boolean {
  return SHORTAGES.includes(code);
}

/** Any other finding is about the edit itself, and is found afresh whatever has become of the Nodes. */
export function isDependent({ code }: Finding): boolean {
  return code !== "until" && code !== "unlisted";
}

export function describeStranded(stranded: Stranded & Pick<Finding, "code" | "resource">): string {
  const { kind, name, pods, why, resource } = stranded;
  if (kind === STARTUP_TAINT) return `The startup taint ${name} would never be lifted: ${why}`;
  if (stranded.code === "unlisted") return `Karpenter would launch Nodes of the NodePool ${name} without end: ${why}`;
  const loses = kind === "DaemonSet" || resource;
  const fate = isShortage(stranded) ? "would be short of Nodes" : loses ? "would lose its Nodes" : "would fit no Node";
  return `${describeWorkload(stranded)}${pods > 0 ? ` (${plural(pods, "pod")})` : ""} ${fate}: ${why}`;
}

const REMEDIES: Partial<Record<NonNullable<Finding["code"]>, string>> = {
  taint: "Add the toleration",
  until: "Correct its until",
  room: "Add Nodes",
  unlisted: "Do that",
};

export function remedyFor({ code, resource, kind }: Finding): string {
  return (code && REMEDIES[code]) ?? `Change the edit or the ${resource ? kind : "workload"}`;
}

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

  return `${lead}${partner}. ${describeStranded(first)}.${more} ${remedyFor(first)}, or run "drover rollout continue ${group}"`;
}
