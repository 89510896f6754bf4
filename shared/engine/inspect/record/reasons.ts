/** Telling cordon reasons apart, and putting them in words. */

import { clip } from "../../../base/text.ts";
import type { CordonReason, DrainAllowance, RequestReason } from "../../model/index.ts";

/** The name of a person's reason. */
export const BY_HAND = "manual";

export const ALLOWANCES: readonly DrainAllowance[] = ["deleteEmptyDirData", "force"];

export function reasonId({ source, group, name }: { source: string; group?: string; name: string }): string {
  return `${source}/${group ?? ""}/${name}`;
}

export function isActive(reason: CordonReason): boolean {
  return reason.state === undefined;
}

export function isInterruption({ source, name }: CordonReason): boolean {
  return source === "cloud" && name === "interruption";
}

export function describeReason(reason: CordonReason): string {
  return reason.note ? `${titleOf(reason)}: ${reason.note}` : titleOf(reason);
}

/** Describes the reason along with the user behind it, for an Event. */
export function attributeReason(reason: CordonReason): string {
  return reason.user ? `${describeReason(reason)}, asked for by ${reason.user}` : describeReason(reason);
}

function titleOf({ source, name, group }: CordonReason): string {
  switch (source) {
    case "rule":
      return `rule ${name} of group ${group}`;
    case "cloud":
      return `cloud ${name}`;
    case "manual":
      return "drover cordon";
    case "controller":
      return name;
    case "maintenance":
      return `NodeMaintenance ${name}`;
    case "unknown":
      return `a reason that this release cannot read (${clip(name, 100)})`;
  }
}

/** The Node's reason for this very request, and not for an earlier one of its name. */
export function reasonFor(
  reasons: readonly CordonReason[] | undefined,
  { name, uid }: { name: string; uid?: string },
): RequestReason | undefined {
  return reasons?.find(
    (reason): reason is RequestReason => reason.source === "maintenance" && reason.name === name && reason.uid === uid,
  );
}

/** Replaces each reason by the later one with its id, and adds the others. */
export function withReasons(reasons: readonly CordonReason[], later: readonly CordonReason[]): CordonReason[] {
  return [...new Map([...reasons, ...later].map((reason) => [reasonId(reason), reason])).values()];
}

export function findReason(
  reasons: readonly CordonReason[],
  wanted: Parameters<typeof reasonId>[0],
): CordonReason | undefined {
  return reasons.find((reason) => reasonId(reason) === reasonId(wanted));
}
