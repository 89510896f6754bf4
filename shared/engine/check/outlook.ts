/** One Node as it is, and the edits that are due on it, as far as its pods care. */

import type { NodeFields } from "../../api/fields.ts";
import { isReady, nameOf } from "../../api/node.ts";
import { oncePer } from "../../base/once.ts";
import type { Policy } from "../../policy/policy.ts";
import { isProven } from "../../policy/rollout-state.ts";
import type { PodSelector } from "../../policy/schema/pods.ts";
import { checkId, mayDisplace } from "../fit/coverage.ts";
import { isLeavingService } from "../inspect/out-of-service.ts";
import { paceOf, rolloutOf } from "../inspect/owners.ts";
import { needsOf } from "../inspect/verdict.ts";
import { viewOf } from "../inspect/view.ts";
import type { Need, PlanInput } from "../model/index.ts";
import { proposeConditionals } from "../propose/conditionals.ts";
import { takesEveryEditInTurn } from "../propose/edits/actions.ts";
import { findEdits } from "../propose/edits/find.ts";
import { fieldOf } from "../shape/change.ts";
import { cleanUpWhileHeld } from "../shape/cleanup/cleanup.ts";
import { shapeWanted, shapeWithout } from "../shape/wanted.ts";

export interface DueChange {
  field: "labels" | "taints";
  key: string;
  value: string | undefined;
  /** The change lands only if none of these is held. */
  groups: readonly string[];
  /** Those of them whose edit it is. A change that is no edit has none. */
  authors: readonly string[];
}

export interface Outlook {
  name: string;
  /** The Node could take a pod now, if the pod fitted. */
  isWorking: boolean;
  fields: NodeFields;
  changes: DueChange[];
  /** The groups whose edit on this Node has to be checked. */
  edits: { group: string; id: string; takesTurn: boolean; allowStranding?: PodSelector[] }[];
  needs: readonly Need[];
}

const withoutForJoins = oncePer((policy: Policy): Policy => ({ ...policy, forJoins: undefined }));

/** Every conditional template that holds counts as on, even one that has to wait for a place. */
export function outlookOf(given: PlanInput): Outlook {
  // A Node that joins with an earlier revision gets the edit in the end, so no pod can count on it as it is.
  const input = given.policy.forJoins ? { ...given, policy: withoutForJoins(given.policy) } : given;
  // A release passes no gate, but its command asks beforehand what it would do to the pods.
  const view = input.intent ? { ...viewOf(input), intent: undefined } : viewOf(input);
  const { node } = view;
  const wanted = shapeWanted(proposeConditionals(view), view);
  const { edits, needs } = findEdits(wanted, view);
  const changes = edits.flatMap(({ change, groups, isUpcoming, conditional }): DueChange[] => {
    const field = fieldOf(change);
    if (field !== "labels" && field !== "taints") return [];
    // A conditional template that ends may uncover another value, and one may hide a template's new value.
    const isCleanup = !conditional && change.to === undefined && !view.record.keys[field].has(change.key);
    const value = isUpcoming || isCleanup ? change.to : wanted.draft.fields[field].get(change.key);
    const edited = groups.filter((group) => !isProven(rolloutOf(view, group)));
    const authors =
      edited.length > 0 && edited.length < groups.length ? edited : groups.filter((group) => group === change.group);
    return [{ field, key: change.key, value, groups, authors: authors.length > 0 ? authors : groups }];
  });
  const checked = [
    ...edits.flatMap(({ change, groups }) => (mayDisplace(change) ? groups : [])),
    ...wanted.conditionals.flatMap(({ group, action }) => (action?.mayDisplace ? group : [])),
    ...changes.flatMap(({ field, value, groups }) => (field === "taints" && value !== undefined ? groups : [])),
  ];
  // A taint that still waits for its place has kept no pod off the Node, though none should count on staying there.
  const current = shapeWithout(edits, wanted, view);
  const { fields } = current;
  const awaited = [...fields.taints]
    .filter(([key]) => !view.live.taints.has(key))
    .map(([key, value]): DueChange => ({ field: "taints", key, value, groups: [], authors: [] }));
  // A Node that is starting takes no pod yet, but it may be the last that a Pending pod will fit.
  const { draft: cleaned, pendingTaints } = cleanUpWhileHeld(current, view);
  const isStarting = (key: string): boolean => pendingTaints.some(({ taint }) => taint === key);
  const lasts = (key: string): boolean =>
    view.live.taints.has(key) && cleaned.fields.taints.has(key) && !isStarting(key);
  return {
    name: nameOf(node),
    isWorking: isReady(node) && !isLeavingService(node) && pendingTaints.length === 0,
    fields: { ...fields, taints: new Map([...fields.taints].filter(([key]) => lasts(key))) },
    changes: [...awaited, ...changes],
    edits: [...new Set(checked)].map((group) => ({
      group,
      id: checkId(node, group),
      takesTurn: takesEveryEditInTurn(view, group),
      allowStranding: paceOf(view, group)?.allowStranding,
    })),
    needs: needsOf([{ needs }, ...wanted.conditionals]),
  };
}
