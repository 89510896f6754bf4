/** What an earlier review has found. A hold does not end because the Nodes that showed it have gone, or the pods. */

import { append } from "../../base/lists.ts";
import { timestamp } from "../../base/text.ts";
import { describeWorkload } from "../fit/pods.ts";
import { ageOf } from "../inspect/time.ts";
import type { Demand, Dependents, Finding, GroupEdit } from "../model/index.ts";
import { controllerKind } from "./controllers.ts";

/** A controller that Drover does not read may be between pods, or gone. After this long it counts as gone. */
const GONE_MS = 24 * 3_600_000;

export interface Known {
  finding: Finding;
  isSameEdit: boolean;
  /** It stands for the pods of a controller that has none at present. */
  ghost?: Demand;
}

/** By the dependent's id. A hold for room ends with the pods that took it, and so is left out. */
export function knownFindings(edits: readonly GroupEdit[], dependents: Dependents, now: Date): Map<string, Known[]> {
  const known = new Map<string, Known[]>();
  for (const { name: group, known: { findings = [], isSameEdit = false } = {} } of edits) {
    for (const stored of findings.filter((finding) => finding.group === group && finding.code !== "room")) {
      const { namespace, kind, name, placement, pod, resource, goneSince = timestamp(now) } = stored;
      const id = describeWorkload(stored);
      const isUnread = kind !== "Pod" && !controllerKind(kind) && !resource;
      const isBetweenPods = isUnread && !dependents.get(id) && ageOf(goneSince, now) < GONE_MS;
      const dependent = { namespace, kind, name, demands: [] };
      const ghost = isBetweenPods && placement ? { dependent, placement, pods: 0, placed: 0, pod } : undefined;
      append(known, id, { finding: { ...stored, goneSince }, isSameEdit, ghost });
    }
  }
  return known;
}
