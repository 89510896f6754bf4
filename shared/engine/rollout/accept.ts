/** Reviews the edits that are written, and accepts or holds each set of them. */

import { setOrDelete } from "../../api/fields.ts";
import { digest } from "../../base/digest.ts";
import { timestamp } from "../../base/text.ts";
import type { Group } from "../../policy/policy.ts";
import { createGroup } from "../../policy/policy.ts";
import { waiverOf } from "../fit/leave.ts";
import { describeWorkload } from "../fit/pods.ts";
import { targetsFinishedRevision, WITHDRAWN } from "../inspect/owners.ts";
import type {
  AcceptedPolicy,
  EditHold,
  Finding,
  GroupEdit,
  Move,
  PodFacts,
  RolloutState,
  Steps,
  StoredRollouts,
} from "../model/index.ts";
import { whyDisplaced } from "../review/demands.ts";
import type { Judgement } from "../review/review.ts";
import { judge } from "../review/review.ts";
import type { EditSet } from "../review/sets.ts";
import type { Survey, SurveyInput, Trial } from "../review/survey.ts";
import { surveyFleet } from "../review/survey.ts";
import { acceptedPolicy, shapedAs, withoutShape } from "./accepted.ts";
import { basisOf } from "./due.ts";
import { acceptedOf, IDLE, isStoredShape, lasting, pendingOf, priorOf, targetOf, withJoins } from "./state.ts";

/** This keeps the state small, however much an edit would strand. */
export const MAX_FINDINGS = 20;

export interface ReviewInput extends StoredRollouts, Pick<SurveyInput, "facts" | "now"> {
  /** With the pause. */
  written: AcceptedPolicy;
  /** Says what an edit would strand also in a pause, and behind a startup taint. */
  isThorough?: boolean;
  /** A person asks for this group's edit. No other set is reviewed then, and a pause does not hold this one. */
  only?: string;
  /** That edit is accepted whatever it strands. */
  isWaived?: boolean;
  /** By group, how many homes a sweep has seen for its first dependent, if that is more than before. */
  sawHomes?: ReadonlyMap<string, number>;
}

export interface Reviewed {
  states: Map<string, RolloutState>;
  /** All that holds an edit, or has just been waived. */
  found: Finding[];
  /** About the edits that are accepted. */
  warnings?: string[];
}

/** `input.states` are from `withWritten`. */
export function* reviewEdits(input: ReviewInput): Steps<Reviewed> {
  const { written, facts, now, isThorough, only, isWaived } = input;
  const states = new Map(input.states);
  const pending = new Map<string, string>();
  for (const [name, state] of states) setOrDelete(pending, name, pendingOf(name, written, state));
  if (pending.size === 0) return { states, found: [] };
  const edits = [...pending].map(([name, edit]) => editOf(name, edit, input));
  const survey = yield* surveyOf(edits, input);
  const basis = basisOf(written, states);
  const [found, warnings]: [Finding[], string[]] = [[], []];

  function accept(set: EditSet, trial: Trial, waived: readonly Finding[] = []): void {
    const needsTurn = needsTurns(set, trial, facts.pods);
    const edited = set.edits.map(({ name }) => [name, pending.get(name) as string] as const);

    acceptSet(states, new Map(edited), {
      needsTurn,
      waived: waived.map(describeWorkload),
      now,
    });
  }

  function hold(set: EditSet, reason: EditHold["reason"], judgement: Judgement): void {
    for (const { name, known } of set.edits) {
      const [state, edit] = [states.get(name) as RolloutState, pending.get(name) as string];
      const earlier = state.hold?.edit === edit ? state.hold : undefined;
      const own = judgement.found.toSorted((a, b) => Number(b.group === name) - Number(a.group === name));
      const next =
        reason === "WorkloadStranded"
          ? { ...holdFor(edit, own), sawHomes: input.sawHomes?.get(name) }
          : { edit, reason, stranded: [...(known?.findings ?? [])], why: judgement.unreadable };
      // A pause keeps a hold from ending, and is no news about it.
      const kept = reason === "Paused" && earlier?.reason === "WorkloadStranded" ? earlier : next;
      states.set(name, { ...state, hold: { ...kept, at: timestamp(now), basis } });
    }
  }

  const isAllowed = (set: EditSet, trial: Trial): boolean =>
    !written.pause ||
    !!only ||
    set.edits.every(({ name, before, after }) => {
      const isFirst = before?.spec.mode !== "Enforce" && (!survey.running.has(name) || trial.written.size === 0);
      return isFirst || after?.spec.mode === "Observe";
    });

  // Most commits are harmless, and one pass shows that for all their sets.
  let open = survey.sets.filter((set) => !only || set.edits.some(({ name }) => name === only));
  if (open.length > 1 && !written.pause) {
    const all = yield* survey.attempt({ edits, members: [...new Set(open.flatMap(({ members }) => members))] });
    const judgement = yield* judge(all, survey, { ...input, stopsAtFirst: true });
    if (judgement.found.length === 0 && !judgement.unreadable) {
      for (const set of open) accept(set, all);
      return { states, found, warnings: judgement.warnings };
    }
  }

  // A set may owe a home to one that comes after it, so the rest are tried again once one is accepted.
  for (let tried = 0; open.length > 0 && open.length !== tried; ) {
    tried = open.length;
    const left: EditSet[] = [];
    let held: Finding[] = [];
    for (const set of open) {
      const trial = yield* survey.attempt(set);
      const isPaused = !isAllowed(set, trial);
      const judgement: Judgement = isPaused && !isThorough ? { found: [] } : yield* judge(trial, survey, input);

      if (!judgement.unreadable && !isPaused && (isWaived || judgement.found.length === 0)) {
        accept(set, trial, judgement.found);
        survey.land(trial);
        found.push(...judgement.found);
        warnings.push(...(judgement.warnings ?? []));
        continue;
      }
      hold(
        set,
        judgement.found.length > 0 ? "WorkloadStranded" : judgement.unreadable ? "CannotCheck" : "Paused",
        judgement,
      );
      held = held.concat(judgement.found);
      left.push(set);
    }
    open = left;
    if (open.length === tried || open.length === 0) return { states, found: found.concat(held), warnings };
  }
  return { states, found };
}

/** A paced group gives a turn for every change, and any other only for one that displaces a pod. */
function needsTurns({ edits, members }: EditSet, { written, changed }: Trial, pods: PodFacts): boolean {
  if (edits.some(({ before, after }) => (after ?? before)?.spec.rollout))
    return members.some((index) => written.has(index));
  const own = new Set(members);
  const displaces = (move: Move): boolean =>
    !!pods.dependents.on(move.before.name)?.some((demand) => whyDisplaced(demand, move, pods.dependents));
  return changed.today.some((move) => own.has(move.index) && displaces(move));
}

export function holdFor(edit: string, found: readonly Finding[]): EditHold {
  // The first tells when the hold has a home, and a controller that Drover does not read may be between pods.
  const stranded = found
    .slice(0, MAX_FINDINGS)
    .map((finding, index) => (index === 0 || finding.pod ? finding : { ...finding, placement: undefined }));
  return { edit, reason: "WorkloadStranded", stranded, total: found.length };
}

function editOf(name: string, edit: string, input: ReviewInput): GroupEdit {
  const { written, states } = input;
  const state = states.get(name) as RolloutState;
  const asWritten = written.group(name);
  const before = enforcedAs(name, acceptedOf(state), input);
  const earlier = [state.hold, state.stop].flatMap((hold) => hold?.stranded ?? []);
  return {
    name,
    before: before ?? (asWritten && withoutShape(asWritten)),
    after: edit === IDLE ? asWritten : enforcedAs(name, edit, input),
    served: before ? undefined : enforcedAs(name, priorOf(state), input),
    isUnknownBefore: !before && !state.isIdle && state.accepted !== WITHDRAWN,
    leave: { allowStranding: (asWritten?.spec ?? state.terms)?.rollout?.allowStranding },
    known: { findings: earlier, isSameEdit: state.hold?.edit === edit && state.hold.reason === "WorkloadStranded" },
  };
}

export function enforcedAs(name: string, id: string | undefined, input: ReviewInput): Group | undefined {
  const group = shapedAs(name, id, input.written, input);
  return group?.spec.mode === "Observe" ? createGroup(name, { ...group.spec, mode: "Enforce" }) : group;
}

/** The fleet under the accepted policy, ready for these edits. */
export function* surveyOf(edits: readonly GroupEdit[], input: ReviewInput): Steps<Survey> {
  const { written, states, facts, now } = input;
  yield [{ kind: "fleet" }, { kind: "pools" }, { kind: "autoscalers" }];
  const policy = acceptedPolicy(written, { states, shapes: input.shapes });
  const isUnknown = (name: string): boolean => {
    const group = policy.group(name);
    if (group) return !!group.awaits;
    return (
      policy.stateOf(name) === "frozen" || !!policy.elsewhere?.has(name) || (!states.has(name) && !!written.isFromFiles)
    );
  };
  const forJoinsOnly = written.invalid.flatMap(
    ({ name }) => shapedAs(name, states.get(name)?.joins, written, input) ?? [],
  );
  return yield* surveyFleet({ policy, now, facts, edits, isUnknown, forJoinsOnly });
}

export interface Acceptance {
  /** Joins then wait until a Node has passed its turn. */
  needsTurn?: boolean;
  /** The dependents that the edits strand, as `Kind namespace/name`. */
  waived?: readonly string[];
  now: Date;
}

/** `edits` has the shape for each group of the set. */
export function acceptSet(
  states: Map<string, RolloutState>,
  edits: ReadonlyMap<string, string>,
  { needsTurn, waived = [], now }: Acceptance,
): void {
  const set = edits.size > 1 ? digest(JSON.stringify([...edits, timestamp(now)])) : undefined;
  const next = [...edits].map(([name, edit]): [string, RolloutState] => {
    const state = states.get(name) ?? {};
    const terms = state.terms && edit !== IDLE ? { ...state.terms, mode: undefined } : state.terms;
    // A group that only goes idle, or comes back, takes up its rollout where it stood.
    const resumed = { ...state, terms, set, hold: undefined, isIdle: edit === IDLE || undefined };
    const isSame = edit === IDLE || edit === state.accepted;
    // The next shape may well keep the refused keys, and a Node may join before a sweep has tried them.
    const begun = { ...lasting(resumed), set, accepted: edit, since: timestamp(now), refused: state.refused };
    // The Nodes that an unfinished rollout has yet to reach get its changes with these, so its waivers still count.
    const earlier = targetsFinishedRevision(state) ? [] : (state.waived?.dependents ?? []);
    const dependents = [...new Set([...earlier, ...waived.map(waiverOf)])];
    const waivers =
      dependents.length > 0 ? { waived: { nodes: (isSame && state.waived?.nodes) || [], dependents } } : {};
    return [name, { ...(isSame ? resumed : begun), ...waivers }];
  });
  // A lone group that joins get nothing of has no earlier shape to wait under.
  const isUntried = ([, state]: [string, RolloutState]): boolean =>
    !!targetOf(state) && !targetsFinishedRevision(state) && (edits.size > 1 || isStoredShape(state.joins));
  const waits = needsTurn && next.some(isUntried);
  for (const [name, state] of next) states.set(name, waits ? state : withJoins(state, targetOf(state), now));
}
