/** Who has a claim on a taint that the record does not list. */

import type { NodeFields } from "../../api/fields.ts";
import { CLASS_RECORD_ANNOTATION, JOIN_TAINT, matchesTaint, splitTaintId, taintId } from "../../api/keys.ts";
import type { Inspection, NodeRecord, Selection } from "../model/index.ts";
import { parseRecord } from "./record/read.ts";

/** The enforced group whose template has the taint, whoever applies that template. */
export function templateOwner({ enforced }: Selection, id: string): string | undefined {
  return enforced.find(({ spec }) => spec.template?.taints?.some((taint) => taintId(taint) === id))?.name;
}

/** Drover's own join taint, or another manager's that a group of the Node lifts in its place. */
export function isJoinTaint(selection: Selection, id: string): boolean {
  const { key } = splitTaintId(id);
  const isNamed = key === JOIN_TAINT || selection.enforced.some(({ joinTaints }) => joinTaints.includes(key));
  return isNamed && !templateOwner(selection, id);
}

/** Cleanup is for good, so it spares a taint that a NodeClass or a group which is not enforced names. */
export function whyProtected({ memberships, undecided, live }: Inspection, id: string): string | undefined {
  for (const { protects } of [...memberships, ...undecided]) {
    if (protects?.taints.some((pattern) => matchesTaint(pattern, id))) return protects.why;
  }
  const nodeClass = classRecordOf(live)?.keys.taints.get(id)?.group;
  return nodeClass && `template of NodeClass ${nodeClass}`;
}

/** What a NodeClass has written on the Node. */
export function classRecordOf({ annotations }: NodeFields): NodeRecord | undefined {
  const parsed = parseRecord(annotations.get(CLASS_RECORD_ANNOTATION));
  return parsed.status === "read" ? parsed.record : undefined;
}
