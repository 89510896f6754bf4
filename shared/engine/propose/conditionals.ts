/** Judges each conditional template on the Node as everyone else made it. */

import { durationMs } from "../../api/syntax.ts";
import { type Group, keysOf } from "../../policy/policy.ts";
import { clauseSets } from "../../policy/reads.ts";
import { conditionalRevisionOf } from "../../policy/revision.ts";
import type { ConditionalTemplate } from "../../policy/schema/group-template.ts";
import type { Predicate } from "../../policy/schema/predicate.ts";
import { conditionalPlace, holdsPlace } from "../budget/places.ts";
import { withComputed } from "../inspect/layers.ts";
import { isKept } from "../inspect/owners.ts";
import { describeHolding, describePredicate } from "../inspect/predicate/describe.ts";
import { evaluate } from "../inspect/predicate/evaluate.ts";
import { baseEvidence, sparingStart } from "../inspect/predicate/evidence.ts";
import { conditionalStateIn, marksIn } from "../inspect/record/record.ts";
import { believedStart } from "../inspect/time.ts";
import type { Action, Admission, Conditional, ConditionalState, Mark, Verdict, View } from "../model/index.ts";
import { asMarks, isUntouched } from "../shape/marks.ts";

const TIME_CLAUSES = ["window", "olderThan", "not"];

export function proposeConditionals(view: View): Conditional[] {
  const recorded = marksIn(view.record.keys).filter(({ entry }) => entry.mark === "conditional");
  const recordedFor = (group: string, name: string): Mark[] =>
    recorded.filter(({ entry }) => entry.group === group && (entry.part ?? "") === name);
  const conditionals: Conditional[] = [];
  for (const group of view.enforced) {
    for (const entry of group.spec.conditionalTemplates ?? [])
      conditionals.push(judge(group, entry, recordedFor(group.name, entry.name), view));
  }
  for (const { entry } of recorded) {
    const { group, part: name = "" } = entry;
    if (!conditionals.some((known) => known.group === group && known.name === name))
      conditionals.unshift(leftBehind(group, name, recordedFor(group, name), view));
  }
  return conditionals;
}

function judge(owner: Group, entry: ConditionalTemplate, recorded: Mark[], view: View): Conditional {
  const { name: group, priority } = owner;
  const { name, when, template } = entry;
  const { stored, base, record, isSealed, now } = view;
  const prior = conditionalStateIn(record.groups.get(group), name);
  const revision = conditionalRevisionOf(owner, name);
  const verdict = evaluate(when, sparingStart(baseEvidence(view), view));
  // A record that has lost the template's state still lists its keys.
  const wasOn = prior.on ?? (isSealed && recorded.length > 0 && prior.revision === undefined);
  const { on, falseSince } = wasOn ? whileOn(prior, entry, verdict, now) : switchedOn(verdict);
  const conditional: Conditional = {
    group,
    name,
    state: { revision: prior.revision, on, falseSince },
    marks: [],
    recorded,
    wasOn,
    revision,
    isEdited: prior.revision !== revision,
    isSettled: verdict.is !== "unknown" && !falseSince,
    needs: verdict.needs,
  };
  const mark = { group, priority, mark: "conditional", part: name } as const;
  const title = `conditional template ${name} of group ${group}`;
  if (!on && conditional.isEdited && waitsOnlyForTime(when, view))
    conditional.upcoming = asMarks(keysOf(template), mark, `${title}, once ${describePredicate(when)}`);
  if (!on) return conditional;
  // An edited template that is on only by its past keeps its old keys, since its new `when` may never have held.
  if (conditional.isEdited && verdict.is !== "yes") return Object.assign(conditional, { marks: recorded });

  const layer = withComputed({ name: group, priority, writes: keysOf(template) }, template.labelsFrom, stored, base);
  const places = isSealed && holdsPlace(record, owner, entry) ? [] : conditionalPlace(group, entry, false);
  const marks = asMarks(layer.writes, mark, `${title}, since ${describeHolding(when, stored)}`);
  const action: Action = {
    kind: "conditional",
    reason: title,
    group,
    rule: name,
    places,
    isEdited: conditional.isEdited,
  };
  action.addsTaint = !wasOn && layer.writes.taints.size > 0;

  return Object.assign(conditional, {
    marks,
    computed: layer.sources,
    problems: layer.problems,
    action: wasOn && places.length === 0 ? undefined : action,
  } satisfies Partial<Conditional>);
}

/** Such a template switches on for all its Nodes in one moment, with nothing amiss on any of them. */
function waitsOnlyForTime({ window, olderThan, anyOf, not, ...rest }: Predicate, view: View): boolean {
  const nested = [...(anyOf ?? []), ...(not ? [not] : [])].flatMap(clauseSets);
  const isTimeAlone = nested.every((clauses) => Object.keys(clauses).every((name) => TIME_CLAUSES.includes(name)));
  return !!(window ?? olderThan ?? anyOf ?? not) && isTimeAlone && evaluate(rest, baseEvidence(view)).is === "yes";
}

function switchedOn({ is }: Verdict): ConditionalState {
  return { on: is === "yes" || undefined };
}

/** What is unknown changes nothing. */
function whileOn(
  prior: ConditionalState,
  { holdFor = "0" }: ConditionalTemplate,
  { is }: Verdict,
  now: Date,
): ConditionalState {
  if (is !== "no") return { on: true, falseSince: is === "yes" ? undefined : prior.falseSince };
  const falseSince = believedStart(prior.falseSince, now);
  const lasts = durationMs(holdFor) > 0 && now.getTime() < Date.parse(falseSince) + durationMs(holdFor);
  return lasts ? { on: true, falseSince } : {};
}

/** A template that the record lists, and that no enforced group of the Node has. */
function leftBehind(group: string, name: string, recorded: Mark[], view: View): Conditional {
  const stays = isKept(view.stateOf(group));
  const marks = stays ? recorded.filter((mark) => isUntouched(mark, view)) : [];
  return { group, name, marks, recorded, wasOn: true, isEdited: !stays, isSettled: true };
}

/** A template that a gate holds stays off, or stays as it is recorded. */
export function withoutWaiting(conditionals: Conditional[], { admitted, waiting }: Admission): Conditional[] {
  if (waiting.length === 0) return conditionals;
  return conditionals.map((conditional) => {
    const { action, wasOn, recorded, state } = conditional;
    if (!action || admitted.includes(action)) return conditional;
    const kept = wasOn ? { marks: recorded } : { marks: [], problems: [], state: { revision: state?.revision } };
    return { ...conditional, ...kept, action: undefined, isSettled: false };
  });
}
