/** One Node under one policy, as far as pods care: once every edit has landed, and once it has been replaced. */

import type { FieldMaps, NodeFields } from "../../api/fields.ts";
import { editFields, FIELDS, mapKeys } from "../../api/fields.ts";
import { STATE_ANNOTATION } from "../../api/keys.ts";
import type { Node } from "../../api/node.ts";
import { isReady, nameOf } from "../../api/node.ts";
import type { Group } from "../../policy/policy.ts";
import { keysOf } from "../../policy/policy.ts";
import { siteOfNode } from "../fit/fit.ts";
import { isLeavingService } from "../inspect/out-of-service.ts";
import { wouldSelect } from "../inspect/predicate/selector.ts";
import { emptyRecord, undo } from "../inspect/record/record.ts";
import { formatRecord } from "../inspect/record/write.ts";
import { needsOf } from "../inspect/verdict.ts";
import { viewUnder } from "../inspect/view.ts";
import type { Conditional, Move, Need, Owned, PlanInput, Site, View, Write } from "../model/index.ts";
import { proposeConditionals } from "../propose/conditionals.ts";
import { cleanUp } from "../shape/cleanup/cleanup.ts";
import { layMarks } from "../shape/marks.ts";
import { reshape } from "../shape/patch.ts";
import { shapeWanted } from "../shape/wanted.ts";

export interface OutlookInput extends Pick<PlanInput, "node" | "policy" | "now" | "facts" | "intent"> {
  /** Whether it is unknown what the group gives a new Node. The replacement then has what this Node has from it. */
  isUnknown?(group: string): boolean;
  /** The groups whose templates a provisioner has applied to the Node so far. */
  provisioned?: readonly Group[];
  /** Whether the conditional template is part of the edit in question. */
  isEdited?(conditional: Conditional): boolean;
  /** For a replacement, the `switching` of the Node that it replaces. */
  switching?: readonly Conditional[];
}

export interface Outlook {
  fields: NodeFields;
  /** The group that a label or a taint comes from. */
  owners: FieldMaps<Owned>;
  view: View;
  /** The templates that are no edit, and switch on just now. Their taints come and go with the state of the Node. */
  switching: readonly Conditional[];
  /** The Node has a startup taint still, and so takes no pod yet. */
  isStarting: boolean;
  needs: readonly Need[];
}

/** Every conditional template that holds counts as on, even one that has to wait for a place. */
export function outlookOf(input: OutlookInput): Outlook {
  const view = viewUnder(input);
  const proposed = proposeConditionals(view);
  const { switching = proposed.filter(({ isEdited, wasOn }) => !isEdited && !wasOn) } = input;
  const conditionals = proposed.map((one) =>
    switching.some(({ group, name }) => group === one.group && name === one.name)
      ? { ...one, marks: one.marks.filter(({ field }) => field !== "taints") }
      : one,
  );
  // An edited template that only time keeps off counts as on. Any other's taint is no lasting part of the Node.
  const upcoming = conditionals.flatMap((conditional) =>
    (conditional.upcoming ?? []).filter(({ field }) => field !== "taints" || input.isEdited?.(conditional)),
  );
  const shaped = layMarks(shapeWanted(conditionals, view).draft, upcoming, view);
  const { draft, pendingTaints, needs } = cleanUp(shaped, view, new Set());
  const ending = pendingTaints.map(({ taint: key }) => ({ field: "taints", key, value: undefined }) as const);
  // The repair of drift is no edit, so what an unknown group has recorded counts as there.
  const recorded = FIELDS.flatMap((field) =>
    [...draft.owned[field]].flatMap(([key, { group, value }]) =>
      input.isUnknown?.(group) ? { field, key, value } : [],
    ),
  );
  return {
    fields: editFields(draft.fields, [...recorded, ...ending]),
    owners: draft.owned,
    view,
    switching,
    isStarting: ending.length > 0,
    needs: needsOf([{ needs }, ...conditionals]),
  };
}

/** The same registration, joined under the policy. */
export function replacementOf(input: OutlookInput, { view, switching }: Outlook): Outlook {
  const { live, record, base, enforced } = view;
  const { node, isUnknown, provisioned = [] } = input;
  const stays = ({ group }: Owned): boolean => !!isUnknown?.(group);
  const undone = undo(
    live,
    mapKeys(record.keys, (_, __, entry) => (stays(entry) ? undefined : entry)),
  );
  const keys = mapKeys(record.keys, (_, __, entry) => (stays(entry) ? entry : undefined));
  const kept = formatRecord({ ...emptyRecord(), uid: node.metadata.uid, keys, joined: record.joined });
  const subject = { name: nameOf(node), labels: base.labels };
  const writesOf = (groups: readonly Group[], isApplied: boolean): Omit<Write, "reason">[] =>
    groups
      .filter(({ spec }) => spec.appliedBy === "Provisioner" && wouldSelect(spec, subject))
      .map(({ spec }) => keysOf(spec.template))
      .flatMap((template) =>
        FIELDS.flatMap((field) =>
          [...template[field]].map(([key, value]) => ({ field, key, value: isApplied ? value : undefined })),
        ),
      );
  const registered = editFields(undone, [
    ...writesOf(provisioned, false),
    ...writesOf(enforced, true),
    { field: "annotations", key: STATE_ANNOTATION, value: kept },
  ]);
  return outlookOf({ ...input, node: reshape(node, registered), switching });
}

/** Returns the function that gives a registration as it would join. Many pods ask for the same Node. */
export function shaperUnder(input: Omit<OutlookInput, "node">): (node: Node) => Site {
  const sites = new Map<string, Site>();
  return (node) => {
    const id = JSON.stringify(node.metadata.labels);
    if (!sites.has(id)) sites.set(id, siteOfNode(node, outlookOf({ ...input, node }).fields));
    return sites.get(id) as Site;
  };
}

export function standingOf({ view: { node, isJoining }, isStarting }: Outlook): Move["standing"] {
  if (isJoining) return "unused";
  return isReady(node) && !isLeavingService(node) && !isStarting ? "working" : "resting";
}
