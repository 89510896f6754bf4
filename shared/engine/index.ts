/** The engine, as every other folder sees it. It has no I/O, clock, randomness or environment. */

export { budgetId, countUsage, resolveLimit } from "./budget/usage.ts";
export { budgetedPods, covers, type DrainPreview, forecastDrain } from "./disrupt/evacuation/forecast.ts";
export {
  holdsDrain,
  isWorkload,
  podsOutOfTurn,
  podsToDelete,
  podsToEvict,
  podsWith,
  sortPods,
} from "./disrupt/evacuation/pods.ts";
export { assessDrain, isWorthStaying } from "./disrupt/evacuation/progress.ts";
export { toleratesCordon, withRosters } from "./disrupt/evacuation/rosters.ts";
export { hasTimedOut, LONGEST_HOLD_MS } from "./disrupt/evacuation/timing.ts";
export { driftOf, driftOfFleet, isObserved, NO_DRIFT } from "./drift.ts";
export { editBase, overlayApart } from "./edit-base.ts";
export {
  addReadiness,
  describeObject,
  judgeObject,
  judgePending,
  judgeReadiness,
  type Readiness,
} from "./fit/answers.ts";
export {
  addToCatalog,
  type Catalog,
  type CatalogKind,
  catalogOf,
  createCatalog,
  kindsLackingFor,
} from "./fit/catalog.ts";
export { findUnfit, siteOfNode } from "./fit/fit.ts";
export { waiverOf } from "./fit/leave.ts";
export { placementOf } from "./fit/placement.ts";
export {
  asPendingPod,
  daemonSetOf,
  describeWorkload,
  isUnschedulable,
  matchesPod,
  needsHome,
  tolerationsAmong,
  workloadOf,
} from "./fit/pods.ts";
export { describeStranded, describeStranding, remedyFor } from "./fit/stranded.ts";
export { volumesOf } from "./fit/volumes.ts";
export { comparesNodes, contenderOf, planFleet, planSweep } from "./fleet/fleet.ts";
export { awaitsReview, planIfRefused, planInTurn, type TurnInput, type Wish, wishOf } from "./fleet/turn-order.ts";
export { inspectNode } from "./inspect/inspect.ts";
export { memberNames } from "./inspect/membership/select.ts";
export { isLeavingService } from "./inspect/out-of-service.ts";
export { releases, targetsFinishedRevision, WITHDRAWN } from "./inspect/owners.ts";
export { questionId } from "./inspect/predicate/cluster.ts";
export { addReadyPod } from "./inspect/predicate/daemon-pods.ts";
export { describePredicate } from "./inspect/predicate/describe.ts";
export { evaluate } from "./inspect/predicate/evaluate.ts";
export { matchSelector } from "./inspect/predicate/selector.ts";
export { BY_HAND, describeReason, isActive, isInterruption, reasonFor } from "./inspect/record/reasons.ts";
export { groupsIn, isStuck, recordText } from "./inspect/record/record.ts";
export { isOnSameKey } from "./inspect/refused.ts";
export { needsFact } from "./inspect/verdict.ts";
export { planJoins } from "./joining.ts";
export type {
  AcceptedPolicy,
  Actor,
  Budget,
  BudgetCount,
  BudgetPlace,
  BudgetUsage,
  Change,
  Demand,
  DrainAllowance,
  DrainProgress,
  Drift,
  Evacuation,
  EvacuationStep,
  Facts,
  FailedNode,
  Finding,
  FleetInput,
  GroupProgress,
  GroupRecord,
  Homes,
  Intent,
  KeptNode,
  Need,
  NodePlan,
  NodeStatus,
  Occupant,
  PendingPod,
  PendingTaint,
  Placement,
  PlanInput,
  PodFacts,
  PoolShape,
  Pools,
  Question,
  ReadyNodes,
  ReadyPod,
  Refusal,
  RefusedChange,
  RolloutState,
  RolloutStates,
  RolloutSummary,
  RolloutTally,
  Selectors,
  Site,
  SortedPod,
  Steps,
  StoredRollouts,
  Stranded,
  Verdict,
  Waiting,
  Workload,
  Workloads,
} from "./model/index.ts";
export { planNode } from "./plan.ts";
export { autoscalersOf } from "./review/autoscalers.ts";
export type { PastEdit } from "./review/blocked/edits.ts";
export { type Explained, explainPending } from "./review/blocked/explain.ts";
export { memberOf } from "./review/blocked/obstacles.ts";
export { CONTROLLERS, daemonSetsById, isController, isWholeController, nextPodOf } from "./review/controllers.ts";
export { nextDemandsOf, versionOf, whyDisplaced } from "./review/demands.ts";
export { createDependents, type DependentsReader } from "./review/dependents.ts";
export { adviseOnAutoscalers } from "./review/karpenter/advice.ts";
export { findHomeless } from "./review/laid-over.ts";
export { asNode, nodeSelectedBy, rememberShapes } from "./review/pools.ts";
export { reviewRelease } from "./review/review.ts";
export { addSelectors } from "./review/selectors/selectors.ts";
export { factsFrom, keep, questionsOf } from "./review/snapshot.ts";
export { finishSteps } from "./review/steps.ts";
export { digestOfShapes, surveyHomes } from "./review/turn.ts";
export { findUses, type UseEffect, type Uses } from "./review/uses.ts";
export { holdFor, type Reviewed, type ReviewInput } from "./rollout/accept.ts";
export { acceptedPolicy, shapedAs } from "./rollout/accepted.ts";
export { advanceRollouts, countedUnder } from "./rollout/advance.ts";
export { type Blocked, type BlockWatch, createBlockWatch, describeBlocked, lastEditsIn } from "./rollout/blocked.ts";
export { addToTally, emptyTally, isJoinPending, talliesOf } from "./rollout/count.ts";
export { hasStaleHold, hasUnseenEdit, holdsIn, retreatsIn, withWritten } from "./rollout/due.ts";
export { fateOf, groupNamesIn, haltIn, haltOfHold, isUnacceptedIn, stageOf } from "./rollout/halts.ts";
export { createHomeWatch } from "./rollout/homes.ts";
export { refusedKey } from "./rollout/refused.ts";
export {
  isReviewDue,
  type Previewed,
  presumeAccepted,
  type ReviewStep,
  reviewInMemory,
  reviewPolicy,
  withWrittenShapes,
} from "./rollout/review.ts";
export {
  acceptedOf,
  BARE,
  IDLE,
  isStoredShape,
  pendingOf,
  priorOf,
  setOf,
  shapesIn,
  targetOf,
  writtenOf,
} from "./rollout/state.ts";
export { acceptRelease, continueRollout, type Obstacles, undoRollout, undoTargetOf } from "./rollout/steer.ts";
export { describeChange, differingKeys, fieldOf, formatChange, formatTaint, keyChange } from "./shape/change.ts";
export { patchBetween } from "./shape/patch.ts";
export { describeRefused, patchFor, withChanges } from "./shape/refused.ts";
export { nextLookAt, readerOf, standingOf } from "./status/attention.ts";
export { findBlockedCures } from "./status/cures.ts";
export { drainIfStarted } from "./status/drain-preview.ts";
export { type Explanation, explainNode } from "./status/explain.ts";
export { type Displacement, findStarts, type Harm, harmTo, type Prospect, prospectOf } from "./status/harm.ts";
export { describeHomeless, homesAmong } from "./status/homeless.ts";
export { isCordon, isUnaccepted, nodeStatus, whyUnwell } from "./status/node-status.ts";
export { repairsAmong, undoneAmong } from "./status/repairs.ts";
export {
  begunAmong,
  isDue,
  namesIn,
  type RequestCondition,
  type RequestStatus,
  requestStatus,
  type Sighting,
  withDueBegun,
} from "./status/request-status.ts";
export { createRolloutCounter } from "./status/rollouts.ts";
export { refusalFor, stallOf } from "./status/stalls.ts";
