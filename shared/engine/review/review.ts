/** The one function that says what some edits would do to everything that depends on the Nodes. */

import { append } from "../../base/lists.ts";
import { oncePer } from "../../base/once.ts";
import { addedTaints, findDisplacement } from "../fit/fit.ts";
import { mayStrand } from "../fit/leave.ts";
import { labelsNeededBy } from "../fit/placement.ts";
import { describeWorkload } from "../fit/pods.ts";
import { describeStranded, isDependent, isShortage } from "../fit/stranded.ts";
import type {
  Comparison,
  Demand,
  Dependents,
  Finding,
  GroupEdit,
  Homes,
  Move,
  Placement,
  Steps,
} from "../model/index.ts";
import { createBlame } from "./blame.ts";
import type { Loss } from "./compare.ts";
import { findLoss, findLostHome, hasHome, homesOf, mergeFindings, toFinding, withListedDevices } from "./compare.ts";
import { digestOf, nextDemandsOf, successorOf } from "./demands.ts";
import { doubtsAbout } from "./doubts.ts";
import { findOverriddenLabel, findUnlistedTaints } from "./karpenter/unlisted.ts";
import type { Known } from "./known.ts";
import { knownFindings } from "./known.ts";
import { growthFor, isHousedByPool } from "./launch.ts";
import { PLATFORM_LABELS } from "./pools.ts";
import type { Shortage } from "./replicas/shortage.ts";
import { findShortage, shortFinding } from "./replicas/shortage.ts";
import { findShortages } from "./replicas/workloads.ts";
import { shapeKeyOf } from "./search.ts";
import { judgeStartupTaints } from "./startup.ts";
import type { Survey, SurveyedMove, SurveyInput, Trial } from "./survey.ts";
import { COMPARISONS, surveyFleet } from "./survey.ts";

export interface Judgement {
  found: Finding[];
  /** What holds nothing, and is still worth knowing. */
  warnings?: string[];
  /** What could not be read, if that leaves the answer open. */
  unreadable?: string;
}

export interface JudgeOptions extends Pick<SurveyInput, "facts" | "now"> {
  comparisons?: readonly Comparison[];
  /** Judges only the dependents that the edits name as `known`. */
  onlyKnown?: boolean;
  /** Goes on to the dependents even if a startup taint holds the edits already. */
  isThorough?: boolean;
  /** The caller asks only whether anything holds the edits. */
  stopsAtFirst?: boolean;
}

export function* judge(trial: Trial, survey: Survey, options: JudgeOptions): Steps<Judgement> {
  const { facts, comparisons = COMPARISONS, onlyKnown, isThorough, stopsAtFirst } = options;
  const atStart = onlyKnown || !comparisons.includes("tomorrow") ? [] : yield* judgeStartupTaints(trial, facts);
  const { autoscalers } = facts.pods;
  const pools = onlyKnown || !comparisons.includes("tomorrow") ? undefined : autoscalers;
  const unlisted = pools ? findUnlistedTaints(trial, survey, pools) : [];
  const earlier = trial.edits.flatMap(({ known }) => known?.findings.filter(isDependent) ?? []);
  const mayLose = comparisons.some((comparison) => trial.changed[comparison].length > 0);
  if (!(mayLose || earlier.length > 0) || (atStart.length > 0 && !isThorough))
    return { found: [...atStart, ...unlisted] };

  const isKnownObject = earlier.some(({ resource }) => resource);
  if (!facts.pods.dependents.isWhole) yield [{ kind: "dependents" }];
  if (!facts.pods.selectors && (trial.changesLabels || isKnownObject)) yield [{ kind: "selectors" }];
  const { dependents, selectors, unreadable = "the pods have not been read" } = facts.pods;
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
  const findStranding = strandingIn(trial, homes, dependents, blame);
  const [found, warnings] = [[], []] as [Finding[], string[]];
  const settled = new Set<string>();

  const [shapes, anyHomes] = [survey.shapesOf(trial), [...homes.values()].at(-1) as Homes];
  const isLetGo = ({ dependent, labels }: Demand, { group }: Finding): boolean =>
    mayStrand(dependent, labels, trial.edits.find(({ name }) => name === group)?.leave ?? {});

  /** A shortage that an autoscaler would mend is only a warning, and a NodePool is as good a home as a Node. */
  function note(demand: Demand, finding: Finding, shortage?: Shortage<SurveyedMove>): void {
    settled.add(describeWorkload(finding));
    if (isLetGo(demand, finding)) return;
    const isMended =
      autoscalers &&
      (shortage
        ? shortage.endsWith(growthFor(demand.placement, autoscalers))
        : isHousedByPool(demand, autoscalers, { homes: anyHomes, shape: shapes.after }));
    if (!isMended) found.push(finding);
    else if (shortage)
      warnings.push(`group ${finding.group}: ${describeStranded(finding)}, until the autoscaler has added Nodes`);
  }

  const ghosts = [...known.values()].flat().flatMap(({ ghost }) => ghost ?? []);
  const objects = selectors?.dependents.flatMap(({ demands }) => demands) ?? [];
  const concerned = concernedBy(homes, dependents, known);
  for (const [index, next] of [...concerned, ...objects, ...ghosts].entries()) {
    if (index % 64 === 0) yield;
    if (stopsAtFirst && found.length > 0) return { found };
    const own = known.size > 0 ? known.get(describeWorkload(next.dependent)) : undefined;
    if (onlyKnown && !own) continue;
    const demand = withListedDevices(next, homes.values().next().value as Homes);
    const [finding, before] = [findStranding(demand), found.length];
    const still = finding ? undefined : findStill(demand, own, homes);
    const goneSince = own?.find(({ ghost }) => ghost === next)?.finding.goneSince;
    if (finding) note(demand, { ...finding, goneSince });
    else if (still && !(still.shortage && settled.has(describeWorkload(demand.dependent))))
      note(demand, { ...still.finding, goneSince }, still.shortage);
    const misfit = pools && trial.changesLabels && findOverriddenLabel(demand, pools, shapes);
    const inVain =
      misfit &&
      toFinding(demand, misfit, { group: blame(demand.placement, { misfit }, "tomorrow"), comparison: "tomorrow" });
    if (inVain && found.length === before && !isLetGo(demand, inVain)) found.push(inVain);
  }
  for (const [comparison, fleet] of onlyKnown ? [] : homes) {
    for (const shortage of findShortages(
      fleet,
      dependents,
      ({ dependent }) => !settled.has(describeWorkload(dependent)),
    )) {
      if (!shortage) {
        yield;
        continue;
      }
      const group = blame(shortage.demand.placement, shortage, comparison);
      note(shortage.demand, shortFinding(shortage.demand, shortage, { group, comparison }), shortage);
    }
  }
  if (!onlyKnown) warnings.push(...doubtsAbout(trial, facts.pods, (id) => settled.has(id)));
  // An optional kind that cannot be read keeps only the edits waiting that could take a label from what selects it.
  const waits = trial.takenLabels.size > 0 || isKnownObject;
  return {
    found: [...atStart, ...mergeFindings(found), ...unlisted],
    warnings,
    unreadable: waits ? selectors?.unreadable : undefined,
  };
}

type Comparisons = ReadonlyMap<Comparison, Homes<SurveyedMove>>;

const demandsIn = oncePer((dependents: Dependents) => {
  const [byShape, byId] = [new Map<string, Demand[]>(), new Map<string, Demand[]>()];
  for (const dependent of dependents.all()) {
    for (const demand of nextDemandsOf(dependent, dependents)) {
      append(byShape, shapeKeyOf(demand.placement), demand);
      append(byId, describeWorkload(dependent), demand);
      if (demand.dependent !== dependent) append(byId, describeWorkload(demand.dependent), demand);
    }
  }
  const shapes = [...byShape.values()].map((demands) => ({
    demands,
    ofAnySize: { ...(demands[0] as Demand).placement, requests: undefined },
  }));
  return { shapes, byId };
});

/** The pods that fit a Node which changes, or run on one, or that an earlier review has found. */
function concernedBy(homes: Comparisons, dependents: Dependents, known: ReadonlyMap<string, unknown>): Set<Demand> {
  const { shapes, byId } = demandsIn(dependents);
  const fitting = shapes.filter(({ ofAnySize }) =>
    [...homes.values()].some((one) => one.changedBefore.find(ofAnySize)),
  );
  const residents = new Set(homes.get("today")?.changed.flatMap(({ before }) => dependents.on(before.name) ?? []));
  const ids = new Set([...[...residents].map(({ dependent }) => describeWorkload(dependent)), ...known.keys()]);
  return new Set([...fitting.flatMap(({ demands }) => demands), ...[...ids].flatMap((id) => byId.get(id) ?? [])]);
}

/** Returns the function that finds whether some pods would have no home at all. */
function strandingIn(
  trial: Trial,
  homes: Comparisons,
  dependents: Dependents,
  blame: ReturnType<typeof createBlame>,
): (demand: Demand) => Finding | undefined {
  const today = homes.get("today");
  const evictions = evictionsIn(trial, dependents);
  // A group that is new has no pool yet, and its Nodes count only for pods that ask for them, as after a restore.
  const isNew = trial.edits.every(({ before }) => before?.spec.mode !== "Enforce");
  const findingOf = (demand: Demand, loss: Loss<SurveyedMove>, comparison: Comparison): Finding =>
    toFinding(demand, loss.misfit, { group: blame(demand.placement, loss, comparison), comparison });

  return (demand) => {
    const counts = ({ standing }: Move): boolean => !isNew || standing !== "unused" || asksForPool(demand.placement);
    for (const [comparison, fleet] of homes) {
      // A pod that stays where it is ends with its Node.
      const loss = demand.fixedTo && comparison === "tomorrow" ? undefined : findLoss(demand, fleet, counts);
      if (loss) return findingOf(demand, loss, comparison);
    }
    const evicted = evictions.size > 0 && evictions.get(`${describeWorkload(demand.dependent)} ${demand.pod}`);
    return evicted && today && !hasHome(demand, today) ? findingOf(demand, evicted, "today") : undefined;
  };
}

/** Whether what an earlier review found of these pods holds still, though the Nodes may no longer show it. */
function findStill(
  demand: Demand,
  known: readonly Known[] | undefined,
  homes: Comparisons,
): { finding: Finding; shortage?: Shortage<SurveyedMove> } | undefined {
  const { placement, dependent, fixedTo } = demand;
  const isAbout = (finding: Finding): boolean =>
    isShortage(finding) ? !!placement.apart : finding.demands === digestOf(placement);
  const earlier = known?.find(({ finding }) => isAbout(finding));
  const fleet = earlier && homes.get(earlier.finding.comparison);
  if (!earlier || !fleet || fixedTo || dependent.isCritical) return undefined;
  const { finding, isSameEdit } = earlier;
  // Another edit has to take a home itself, if only from a pool's shape.
  const loss = isSameEdit ? undefined : [...homes.values()].map((one) => findLostHome(demand, one)).find(Boolean);
  if (!isSameEdit && !loss) return undefined;
  if (!isShortage(finding)) {
    const isHoused = isSameEdit ? hasHome(demand, fleet) : fleet.after.find(placement);
    const still = toFinding(demand, loss?.misfit ?? finding, finding);
    return isHoused ? undefined : { finding: loss ? still : { ...still, why: finding.why } };
  }
  // To want fewer pods mends a workload, and to sleep does not.
  const wanted = Math.min(finding.pods, dependent.template?.replicas || Infinity);
  const ofAll =
    dependent.demands.length > 1 && dependent.kind === "StatefulSet" ? { ...placement, ties: [] } : placement;
  // Only the Nodes to come include the pools that have none now.
  const shortage = [...homes.values()]
    .map((one) => findShortage({ placement: ofAll, wanted, isKnown: true }, one))
    .find(Boolean);
  return shortage && { finding: shortFinding(demand, shortage, finding), shortage };
}

/** A pod that fits no Node runs on all the same, until a NoExecute taint removes it. They are by dependent and pod. */
function evictionsIn({ changed }: Trial, dependents: Dependents): Map<string, Loss<SurveyedMove>> {
  const evictions = new Map<string, Loss<SurveyedMove>>();
  for (const move of changed.today.filter((one) => addedTaints(one).some(({ effect }) => effect === "NoExecute"))) {
    for (const demand of new Set(dependents.on(move.before.name))) {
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

/** What a release would strand among the Nodes as they stand. */
export function* reviewRelease(input: Omit<SurveyInput, "edits">, groups: readonly string[]): Steps<Judgement> {
  const edits = groups.map((name): GroupEdit => {
    const group = input.policy.group(name);
    return { name, before: group, after: group, leave: {} };
  });
  yield [{ kind: "autoscalers" }];
  const survey = yield* surveyFleet({ ...input, edits });
  const trial = yield* survey.attempt({ edits, members: [...new Set(survey.sets.flatMap(({ members }) => members))] });
  return yield* judge(trial, survey, { ...input, comparisons: ["today"] });
}
