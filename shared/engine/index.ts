/** The engine, as every other folder sees it. It has no I/O, clock, randomness or environment. */

export { budgetId, countUsage, resolveLimit } from "./budget/usage.ts";
export { createPodChecker } from "./check/check.ts";
export { outlookOf } from "./check/outlook.ts";
export { factsFrom, questionsOf } from "./check/workloads.ts";
export { budgetedPods, covers, type DrainPreview, forecastDrain } from "./disrupt/evacuation/forecast.ts";
export { holdsDrain, isWorkload, podsToDelete, podsToEvict, podsWith, sortPods } from "./disrupt/evacuation/pods.ts";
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
export { checkedPolicy } from "./fit/coverage.ts";
export { siteOf, whyUnfit } from "./fit/fit.ts";
export { addVolumeTerms, claimsOf, placementOf, type VolumeTerms } from "./fit/placement.ts";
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
export { requestsOf } from "./fit/requests.ts";
export { comparesNodes, contenderOf, planFleet, planSweep } from "./fleet.ts";
export { describeStranded } from "./gates/stranding.ts";
export { inspectNode } from "./inspect/inspect.ts";
export { memberNames } from "./inspect/membership/select.ts";
export { isLeavingService } from "./inspect/out-of-service.ts";
export { releases } from "./inspect/owners.ts";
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
  Actor,
  Budget,
  BudgetCount,
  BudgetPlace,
  BudgetUsage,
  Change,
  DrainAllowance,
  DrainProgress,
  Drift,
  Evacuation,
  EvacuationStep,
  Facts,
  FleetInput,
  GroupProgress,
  GroupRecord,
  Intent,
  Need,
  NodePlan,
  NodeStatus,
  NodeTerms,
  Occupant,
  PendingPod,
  PendingTaint,
  PlanInput,
  PodCheck,
  PodFacts,
  Question,
  ReadyNodes,
  ReadyPod,
  Refusal,
  RefusedChange,
  RolloutSummary,
  RolloutTally,
  SortedPod,
  Stranded,
  Verdict,
  Waiting,
  Workloads,
} from "./model/index.ts";
export { planNode } from "./plan.ts";
export { describeChange, differingKeys, fieldOf, formatChange, formatTaint, keyChange } from "./shape/change.ts";
export { patchBetween } from "./shape/patch.ts";
export { describeRefused, patchFor, withChanges } from "./shape/refused.ts";
export { findBlockedCures } from "./status/cures.ts";
export { type Explanation, explainNode } from "./status/explain.ts";
export { type Displacement, type Harm, harmTo, type Prospect, prospectOf, whyDisplaced } from "./status/harm.ts";
export { isCordon, nodeStatus, whyUnwell } from "./status/node-status.ts";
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
export { addToTally, afterSweep, begun, emptyTally, withAccepted, withUndo } from "./status/rollout-state.ts";
export { createRolloutCounter } from "./status/rollouts.ts";
export {
  type Amounts,
  addMover,
  addRequests,
  describeHomeless,
  describeShortages,
  type Home,
  homesAmong,
  type Movers,
} from "./status/room.ts";
export { refusalFor, stallOf } from "./status/stalls.ts";
export { type KeptNode, planIfRefused, planInTurn, type TurnInput } from "./turn-order.ts";
