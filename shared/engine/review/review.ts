/** Says what some edits would do to everything that depends on the Nodes. */

import { oncePer } from "../../base/once.ts";
import { timestamp } from "../../base/text.ts";
import { addedTaints, findDisplacement } from "../fit/fit.ts";
import { mayStrand } from "../fit/leave.ts";
import { labelsNeededBy } from "../fit/placement.ts";
import { describeWorkload } from "../fit/pods.ts";
import { STARTUP_TAINT } from "../fit/stranded.ts";
import { ageOf } from "../inspect/time.ts";
import type {
  Comparison,
  Demand,
  Dependents,
  FieldKey,
  Finding,
  GroupEdit,
  Move,
  Need,
  Placement,
  Steps,
} from "../model/index.ts";
import type { Loss } from "./compare.ts";
import { findLoss, hasHome, homesOf, mergeFindings, toFinding } from "./compare.ts";
import { controllerKind } from "./controllers.ts";
import { digestOf, nextDemandsOf, successorOf } from "./demands.ts";
import { PLATFORM_LABELS } from "./pools.ts";
import { daemonSetsOf, judgeTrial } from "./startup.ts";
import type { Survey, SurveyedMove, SurveyInput, Trial } from "./survey.ts";
import { COMPARISONS, surveyFleet } from "./survey.ts";

/** A controller that Drover does not read may be between pods, or gone. After this long it counts as gone. */
export const GONE_MS = 24 * 3_600_000;

export interface Judgement {
  found: Finding[];
  /** What could not be read, if that leaves the answer open. */
  unreadable?: string;
}

export interface JudgeOptions extends Pick<SurveyInput, "facts" | "now"> {
  comparisons?: readonly Comparison[];
  /** Judges only the dependents that the edits name as `known`. */
  onlyKnown?: boolean;
  /** Goes on to the dependents even if a startup taint holds the edits already. */
  isThorough?: boolean;
}

export function* judge(trial: Trial, survey: Survey, options: JudgeOptions): Steps<Judgement> {
  const { facts, comparisons = COMPARISONS, onlyKnown, isThorough } = options;
  const atStart = onlyKnown || !comparisons.includes("tomorrow") ? [] : yield* judgeStartupTaints(trial, facts);
  const isKnown = trial.edits.some(({ known }) => known?.findings.some(({ kind }) => kind !== STARTUP_TAINT));
  const mayLose = comparisons.some((comparison) => trial.changed[comparison].length > 0);
  if (!(mayLose || isKnown) || (atStart.length > 0 && !isThorough)) return { found: atStart };

  if (!facts.pods.dependents.isWhole) yield [{ kind: "dependents" }];
  const { dependents, unreadable = "the pods have not been read" } = facts.pods;
  if (!dependents.isWhole) return { found: atStart, unreadable };
  yield* survey.complete();

  const homes = new Map(
    comparisons.map((comparison) => [
      comparison,
      homesOf(trial.changed[comparison], () => survey.movesOf(trial, comparison)),
    ]),
  );
  const known = knownFindings(trial.edits, dependents, options.now);
  const blame = createBlame(trial, survey);
  const today = homes.get("today");
  const evictions = evictionsIn(trial, dependents);
  // A group that is new has no pool yet, and its Nodes count only for pods that ask for them, as after a restore.
  const isNew = trial.edits.every(({ before }) => before?.spec.mode !== "Enforce");

  function findFor(demand: Demand, id: string): Finding | undefined {
    const counts = ({ standing }: Move): boolean => !isNew || standing !== "unused" || asksForPool(demand.placement);
    for (const [comparison, fleet] of homes) {
      // A pod that stays where it is ends with its Node.
      const loss = demand.fixedTo && comparison === "tomorrow" ? undefined : findLoss(demand, fleet, counts);
      if (!loss) continue;
      const { code, why } = loss.misfit;
      const group = blame(demand.placement, loss, comparison);
      return toFinding(
        demand,
        { code, why: comparison === "today" ? why : `${why}, once its Nodes are replaced` },
        { group, comparison },
      );
    }
    const evicted = evictions.get(demand.pod && `${id} ${demand.pod}`);
    if (evicted && today && !hasHome(demand, today))
      return toFinding(demand, evicted.misfit, {
        group: blame(demand.placement, evicted, "today"),
        comparison: "today",
      });
    const earlier = known.get(id)?.find(({ finding }) => finding.demands === digestOf(demand.placement));
    const fleet = earlier && homes.get(earlier.finding.comparison);
    if (!earlier || !fleet || demand.fixedTo || demand.dependent.isCritical) return undefined;
    const isHoused = earlier.isSameEdit ? hasHome(demand, fleet) : fleet.after(demand.placement);
    return isHoused ? undefined : toFinding(demand, earlier.finding, earlier.finding);
  }

  const found: Finding[] = [];
  const gone = [...known.values()].flat().flatMap(({ ghost }) => ghost ?? []);
  for (const [index, demand] of [...allDemandsOf(dependents), ...gone].entries()) {
    if (index % 64 === 0) yield;
    const id = describeWorkload(demand.dependent);
    const finding = onlyKnown && !known.has(id) ? undefined : findFor(demand, id);
    const { leave = {} } = trial.edits.find(({ name }) => name === finding?.group) ?? {};
    const goneSince = known.get(id)?.find(({ ghost }) => ghost === demand)?.finding.goneSince;
    if (finding && !mayStrand(demand.dependent, demand.labels, leave)) found.push({ ...finding, goneSince });
  }
  return { found: [...atStart, ...mergeFindings(found)] };
}

const allDemandsOf = oncePer((dependents: Dependents) =>
  [...dependents.all()].flatMap((dependent) => nextDemandsOf(dependent, dependents)),
);

/** A pod that fits no Node runs on all the same, until a NoExecute taint removes it. They are by dependent and pod. */
function evictionsIn({ changed }: Trial, dependents: Dependents): Map<string | undefined, Loss<SurveyedMove>> {
  const evictions = new Map<string | undefined, Loss<SurveyedMove>>();
  for (const move of changed.today.filter((one) => addedTaints(one).some(({ effect }) => effect === "NoExecute"))) {
    for (const demand of dependents.on(move.before.name) ?? []) {
      const next = successorOf(demand, dependents);
      const misfit = findDisplacement({ placement: next.placement, fixedTo: move.before.name }, move);
      if (misfit) evictions.set(`${describeWorkload(next.dependent)} ${demand.pod}`, { move, misfit });
    }
  }
  return evictions;
}

function asksForPool(placement: Placement): boolean {
  return [...labelsNeededBy(placement)].some((key) => !PLATFORM_LABELS.includes(key) && !key.startsWith("beta."));
}

function* judgeStartupTaints({ startup, edits }: Trial, facts: SurveyInput["facts"]): Steps<Finding[]> {
  const needs = startup.flatMap(daemonSetsOf).flatMap((of): Need[] => [
    { kind: "controllers", of },
    { kind: "readyPods", daemonSet: `${of.namespace}/${of.name}` },
  ]);
  if (needs.length > 0) yield needs;
  const isWaived = (finding: Finding): boolean =>
    mayStrand(finding, undefined, { waived: edits.find(({ name }) => name === finding.group)?.leave.waived });
  return startup.flatMap((one) => judgeTrial(one, facts) ?? []).filter((finding) => !isWaived(finding));
}

interface Known {
  finding: Finding;
  isSameEdit: boolean;
  /** It stands for the pods of a controller that has none at present. */
  ghost?: Demand;
}

/** By the dependent's id. */
function knownFindings(edits: readonly GroupEdit[], dependents: Dependents, now: Date): Map<string, Known[]> {
  const known = new Map<string, Known[]>();
  for (const { name: group, known: { findings = [], isSameEdit = false } = {} } of edits) {
    for (const stored of findings.filter((finding) => finding.group === group)) {
      const { namespace, kind, name, placement, pod, goneSince = timestamp(now) } = stored;
      const id = describeWorkload(stored);
      const isBetweenPods =
        !dependents.get(id) && kind !== "Pod" && !controllerKind(kind) && ageOf(goneSince, now) < GONE_MS;
      const dependent = { namespace, kind, name, demands: [] };
      const ghost = isBetweenPods && placement ? { dependent, placement, pods: 0, pod } : undefined;
      known.set(id, [...(known.get(id) ?? []), { finding: { ...stored, goneSince }, isSameEdit, ghost }]);
    }
  }
  return known;
}

/** Returns the function that names the group whose key has cost a pod its home. */
function createBlame(
  trial: Trial,
  survey: Survey,
): (placement: Placement, loss: Loss<SurveyedMove>, comparison: Comparison) => string {
  const names = trial.edits.map(({ name }) => name);
  const answers = new Map<string, string>();
  return (placement, { move, misfit }, comparison) => {
    if (names.length === 1) return names[0] as string;
    const keys: FieldKey[] = misfit.taint
      ? [{ field: "taints", key: misfit.taint }]
      : [...labelsNeededBy(placement)].map((key) => ({ field: "labels", key }));
    const question = JSON.stringify([move.index, comparison, keys]);
    if (!answers.has(question)) {
      const owners = survey.ownersOf(trial, move.index, comparison, keys);
      answers.set(question, owners.find((owner) => names.includes(owner)) ?? names[0] ?? "");
    }
    return answers.get(question) as string;
  };
}

/** What a release would strand among the Nodes as they stand. */
export function* reviewRelease(input: Omit<SurveyInput, "edits">, groups: readonly string[]): Steps<Judgement> {
  const edits = groups.map((name): GroupEdit => {
    const group = input.policy.group(name);
    return { name, before: group, after: group, leave: {} };
  });
  const survey = yield* surveyFleet({ ...input, edits });
  const trial = yield* survey.attempt({ edits, members: [...new Set(survey.sets.flatMap(({ members }) => members))] });
  return yield* judge(trial, survey, { ...input, comparisons: ["today"] });
}
