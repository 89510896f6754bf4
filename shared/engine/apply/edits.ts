/** Lands the edits that the gates have let through, and gives the Node its turns for them. */

import { admit } from "../gates/admit.ts";
import { isPaced } from "../inspect/owners.ts";
import type { Action, Admission, Draft, DueEdits, Edit, Need, Turn, View } from "../model/index.ts";
import { isCleanupCurrent, isExempt } from "../propose/exemptions.ts";
import { cleans } from "../shape/cleanup/scope.ts";
import { shapeWithout } from "../shape/wanted.ts";
import { giveTurns } from "./turns.ts";

export interface Shaped {
  /** The Node without the edits that wait. */
  draft: Draft;
  waitingEdits: readonly Edit[];
  /** By group, the Node's turns that go on and those that it is given now. */
  turns: ReadonlyMap<string, Turn>;
  /** The groups of which an edit lands. */
  edited: ReadonlySet<string>;
  /** The groups of which something waits, so that the Node has not taken their revision. */
  unfinished: ReadonlySet<string>;
  /** The groups whose cleanup waits. */
  uncleaned: ReadonlySet<string>;
  /** The edits for which the Node needs only its turn. */
  queues: readonly Action[];
  /** The groups that give the Node a turn now, while it is healthy. */
  healthyBefore: ReadonlySet<string>;
  admission: Admission;
  needs: readonly Need[];
}

const NONE: ReadonlySet<string> = new Set();

export function applyEdits({ wanted, edits, current, turns }: DueEdits, gated: Admission, view: View): Shaped {
  const admission = holdTogether(gated, edits);
  if (edits.length === 0)
    return {
      draft: current,
      waitingEdits: edits,
      turns,
      edited: NONE,
      unfinished: NONE,
      uncleaned: NONE,
      queues: [],
      healthyBefore: NONE,
      admission,
      needs: [],
    };

  const waits = admission.waiting.map(({ group = "" }) => group);
  const waitingEdits = edits.filter(
    (edit) => edit.groups.some((group) => waits.includes(group)) && !standsAlone(edit, admission, view),
  );
  const unjudged = waitingEdits.length > 0 ? unjudgedCleanup(edits, view) : [];
  // A group whose value lies under one that waits has not been taken either.
  const shadowed = view.layers.filter(({ writes }) =>
    waitingEdits.some(({ key }) => key && writes[key.field].has(key.key)),
  );
  // Two groups may order their zones differently, so a Node that needs a turn from both has no place in either queue.
  const shared = waitingEdits
    .map(({ groups }) => groups.filter((group) => isPaced(view, group)))
    .filter(({ length }) => length > 1);
  const landing = edits.filter((edit) => !waitingEdits.includes(edit) && !edit.isUpcoming);
  const given = giveTurns({ admission, landing, current, turns }, view);
  return {
    draft: waitingEdits.length === edits.length ? current : shapeWithout(waitingEdits, wanted, view),
    waitingEdits,
    turns: given.turns,
    edited: new Set(landing.flatMap(({ groups }) => groups)),
    healthyBefore: given.healthyBefore,
    unfinished: new Set([
      ...waitingEdits.flatMap(({ groups }) => groups),
      ...shadowed.map(({ name }) => name),
      ...unjudged,
    ]),
    uncleaned: new Set([...unjudged, ...waits.filter((group) => !isCleanupCurrent(view, group))]),
    queues: admission.waiting.filter(({ group = "" }) => !shared.flat().includes(group)),
    admission,
    needs: given.needs,
  };
}

/** Of an edit with a refused key, a label or an annotation that is only added does not depend on that key, unless a turn is for both. */
function standsAlone({ change, key, groups }: Edit, { waiting }: Admission, view: View): boolean {
  const holds = waiting.filter(({ group = "" }) => groups.includes(group));
  if (!holds.every(({ gate, places }) => gate === "refusal" && places.length === 0)) return false;
  if (!key || change.kind === "taint" || change.from !== undefined) return false;
  const alone = holds.map((action): Action => ({ ...action, changes: [change] }));
  return !groups.some((group) => isPaced(view, group)) && admit(alone, view).waiting.length === 0;
}

/** A group gives a turn only if all its edits can then land, so it waits with any group that it shares an edit with. */
function holdTogether(admission: Admission, edits: readonly Edit[]): Admission {
  const waiting = [...admission.waiting];
  let { admitted } = admission;
  // The loop also visits the entries that it adds.
  for (const { group = "", gate, why, code, needs } of waiting) {
    const partners = edits.flatMap(({ groups }) => (groups.includes(group) ? groups : []));
    const heldBack = admitted.filter((action) => action.places.length > 0 && partners.includes(action.group ?? ""));
    admitted = admitted.filter((action) => !heldBack.includes(action));
    waiting.push(...heldBack.map((action) => ({ ...action, gate, why, code, needs })));
  }
  return { admitted, waiting };
}

/** Cleanup was judged on the Node with every edit. On the Node without those that wait, it might remove more. */
function unjudgedCleanup(edits: readonly Edit[], view: View): string[] {
  return view.enforced
    .filter(
      ({ name, spec }) =>
        cleans(spec) && (view.pause || isPaced(view, name) || spec.removeLabels) && !isCleanupCurrent(view, name),
    )
    .map(({ name }) => name)
    .filter((name) => !isExempt(view, name) && !edits.some(({ groups }) => groups.includes(name)));
}
