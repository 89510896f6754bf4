/** A Node is cordoned while one reason holds, and Drover uncordons only what it cordoned. */

import { nameOf } from "../../../api/node.ts";
import { isScalingDown } from "../../inspect/out-of-service.ts";
import { releasesAll } from "../../inspect/owners.ts";
import { describeReason, isActive, isInterruption, withReasons } from "../../inspect/record/reasons.ts";
import { needsOf } from "../../inspect/verdict.ts";
import type {
  Admission,
  Change,
  CordonAction,
  CordonReason,
  CordonState,
  Evacuation,
  Need,
  View,
  Waiting,
} from "../../model/index.ts";
import type { CordonProposal } from "../../propose/cordon/propose.ts";
import { withDrainedAt } from "../../propose/cordon/requests.ts";
import { isOccupied, isScaleDownGivenUp } from "../../propose/cordon/review.ts";
import { drainNode } from "../drain.ts";
import { describeCordon, describeOverride } from "./describe.ts";
import { afterTimeOut } from "./give-up.ts";
import { ownership } from "./ownership.ts";
import { type Delay, delayUncordon } from "./return.ts";

export interface Cordon {
  unschedulable: boolean;
  state?: CordonState;
  changes: readonly Change[];
  warnings: readonly string[];
  drain?: Evacuation;
  waiting: readonly Waiting[];
  /** Why the Node is still cordoned, though its reasons have ended. */
  returning?: string;
  needs: readonly Need[];
}

export function applyCordons(proposal: CordonProposal, { admitted, waiting }: Admission<CordonAction>): Cordon {
  const { view, rules, requests, cordoned, review, noted } = proposal;
  const isHandedOver = releasesAll(view.intent);
  const holding = withReasons(
    afterTimeOut(noted, view),
    admitted.map(({ cordon }) => started(cordon, view)),
  );
  const { ours, via } = cordoned ? ownership(view, proposal.isUncordonRefused) : { ours: false };
  const delay = ours && !holding.some(isActive) && !isHandedOver ? delayUncordon(proposal, waiting) : undefined;
  const lasting = withReasons(delay?.reasons ?? [], holding);
  const active = lasting.filter(isActive);
  const unschedulable = active.length > 0 || (cordoned && !ours);
  // A person's `drover cordon` and a dying machine outlast Drover. The cordon stays, as a plain one.
  const isRecorded = lasting.length > 0 && !isHandedOver;
  const drain = drainNode(proposal, isRecorded ? active : []);
  const reasons = withDrainedAt(lasting, drain.progress?.state === "Drained", proposal);
  const owned = active.length > 0 && (ours || !cordoned || isScaleDownGivenUp(view));
  const scalingDown = (active.length > 0 && isScalingDown(view.node)) || undefined;
  const needs = needsOf([
    ...rules.map(({ verdict }) => verdict),
    ...requests.map(({ verdict = {} }) => verdict),
    delay ?? {},
  ]);
  if (active.some(({ provisional }) => provisional) && isOccupied(view) === undefined)
    needs.push({ kind: "occupancy", node: nameOf(view.node) });
  return {
    unschedulable,
    state: isRecorded
      ? { owned, via: owned ? via : undefined, scalingDown, reasons, drain: drain.progress }
      : undefined,
    changes: [...describeCordon(view, { reasons, ended: review.ended, unschedulable }), ...drain.changes],
    warnings: warnAbout(reasons, isHandedOver, delay),
    drain: drain.evacuation,
    waiting: [...waiting, ...drain.waiting],
    returning: delay?.why,
    needs,
  };
}

/** At a create no place can be reserved, so the reason drains nothing until a later plan has confirmed it. */
function started(reason: CordonReason, { creating }: View): CordonReason {
  if (creating && !isInterruption(reason)) return { ...reason, drain: undefined, provisional: true };
  return reason.restored ? { ...reason, restored: undefined } : reason;
}

function warnAbout(reasons: readonly CordonReason[], isHandedOver: boolean, delay: Delay | undefined): string[] {
  const outlasting = isHandedOver ? reasons.filter(isActive) : [];
  const overridden = reasons.filter(({ state }) => state === "yielded");
  return [
    ...outlasting.map((reason) => `stays cordoned (${describeReason(reason)}); kubectl uncordon lifts it`),
    ...overridden.map((reason) => `${describeOverride(reason)}; Drover yields until it ends`),
    ...(delay ? [`stays cordoned, since ${delay.why}`] : []),
  ];
}
