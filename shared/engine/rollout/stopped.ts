/** The reviews of a rollout that has stopped: whether it may go on, and whether joins may go back. */

import { timestamp } from "../../base/text.ts";
import { isDependent } from "../fit/stranded.ts";
import type { Finding, GroupEdit, RolloutState, Steps } from "../model/index.ts";
import type { Judgement, JudgeOptions } from "../review/review.ts";
import { judge } from "../review/review.ts";
import type { Reviewed, ReviewInput } from "./accept.ts";
import { enforcedAs, holdFor, surveyOf } from "./accept.ts";
import { basisOf, holdsIn, retreatsIn } from "./due.ts";
import { acceptedOf, priorOf, withJoins } from "./state.ts";

/** The edit that the group's rollout carries out. */
function rolloutAsEdit(name: string, input: ReviewInput): GroupEdit {
  const state = input.states.get(name) as RolloutState;
  const { rollout } = input.written.group(name)?.spec ?? state.terms ?? {};
  return {
    name,
    before: enforcedAs(name, priorOf(state), input),
    after: enforcedAs(name, acceptedOf(state), input),
    leave: { allowStranding: rollout?.allowStranding, waived: state.waived?.dependents },
  };
}

function* judgeAlone(edits: GroupEdit[], input: ReviewInput, options: Partial<JudgeOptions>): Steps<Judgement> {
  const survey = yield* surveyOf(edits, input);
  const trial = yield* survey.attempt({ edits, members: survey.sets.flatMap(({ members }) => members) });
  return yield* judge(trial, survey, { ...input, ...options });
}

/** A rollout that the review before a turn has stopped goes on once those dependents are mended, gone or housed. */
export function* reviewStops(input: ReviewInput): Steps<Reviewed> {
  const { written, now } = input;
  const states = new Map(input.states);
  const found: Finding[] = [];
  for (const { name, hold } of holdsIn(written, input.states)) {
    const state = states.get(name) as RolloutState;
    if (hold !== state.stop) continue;
    const edit = { ...rolloutAsEdit(name, input), known: { findings: hold.stranded, isSameEdit: true } };
    const judgement = yield* judgeAlone([edit], input, { comparisons: ["today"], onlyKnown: true });
    if (judgement.unreadable) continue;
    found.push(...judgement.found);
    const dates = {
      at: timestamp(now),
      basis: basisOf(written, states),
      sawHomes: input.sawHomes?.get(name),
    };
    const stop = judgement.found.length > 0 ? { ...holdFor(hold.edit, judgement.found), ...dates } : undefined;
    states.set(name, { ...state, stop, halted: stop && state.halted });
  }
  return { states, found };
}

/** Joins go back to the shape before a rollout that has stopped, unless that would strand something. */
export function* reviewRetreats(input: ReviewInput): Steps<Map<string, RolloutState>> {
  const states = new Map(input.states);
  for (const names of retreatsIn(input.written, input.states)) {
    const edits = names
      .map((name) => rolloutAsEdit(name, input))
      .map((edit) => ({ ...edit, before: edit.after, after: edit.before }));
    const { found, unreadable } = yield* judgeAlone(edits, input, { comparisons: ["tomorrow"], isThorough: true });
    // The earlier shape's taints have served before.
    const strands = found.some(isDependent);
    for (const name of unreadable ? [] : names) {
      const state = states.get(name) as RolloutState;
      states.set(name, strands ? { ...state, keepsJoins: true } : withJoins(state, priorOf(state), input.now));
    }
  }
  return states;
}
