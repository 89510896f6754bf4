/** Runs the review against a cluster: it fetches what the review asks for, and stores the verdicts. */

import type { Pod } from "../api/pod.ts";
import { mapLimited } from "../base/async.ts";
import { DroverError } from "../base/errors.ts";
import type {
  AcceptedPolicy,
  Finding,
  Previewed,
  Reviewed,
  ReviewInput,
  ReviewStep,
  RolloutStates,
} from "../engine/index.ts";
import {
  acceptedPolicy,
  createCatalog,
  createDependents,
  describeWorkload,
  hasStaleHold,
  holdsIn,
  isReviewDue,
  nextDemandsOf,
  reviewPolicy,
  versionOf,
  withWritten,
} from "../engine/index.ts";
import { listPages } from "../kube/list.ts";
import { inNamespace } from "../kube/paths.ts";
import type { AcceptedSnapshot } from "./accepted.ts";
import type { ReconcileContext } from "./context.ts";
import { CONCURRENCY, currentTime } from "./context.ts";
import { fetchAutoscalers } from "./facts/autoscalers.ts";
import { readControllers } from "./facts/dependents.ts";
import type { FactSources } from "./facts/fetcher.ts";
import { runSteps } from "./facts/fleet.ts";
import { readSelector } from "./facts/selectors.ts";
import type { Changed, Opened } from "./rollouts.ts";
import { announceHalts, changeRollouts } from "./rollouts.ts";

export interface ReviewOptions extends Pick<ReviewStep, "sawHomes"> {
  first?: AcceptedSnapshot;
  /** A sweep also looks at each hold's first dependent. */
  isSweep?: boolean;
}

/** What a review starts from, in this call. */
export function reviewInputOf(
  context: ReconcileContext,
  { written, states, shapes }: Omit<Opened, "snapshot">,
): ReviewInput {
  return { written, states, shapes, facts: context.lookup.facts, now: currentTime(context) };
}

export async function reviewGroups(
  context: ReconcileContext,
  { first, isSweep, sawHomes }: ReviewOptions = {},
): Promise<Changed<Reviewed>> {
  const decide = async (opened: Opened): Promise<Reviewed> => {
    const input = reviewInputOf(context, opened);
    const again = !opened.written.pause && (!!sawHomes?.size || (isSweep && (await mayHoldHaveEnded(context, input))));
    return runSteps(reviewPolicy({ ...input, again, sawHomes }), context.lookup, opened.snapshot.policy);
  };
  const changed = await changeRollouts(context, decide, { first, isSweep });
  for (const warning of changed.warnings) context.log("warn", warning);
  await announceHalts(context, changed);
  return changed;
}

/** What a sweep would accept now, for a command that stores nothing. With `isThorough`, every hold is reviewed again. */
export async function previewReview(
  context: ReconcileContext,
  { written, policy }: AcceptedSnapshot,
  { isThorough, now }: { isThorough: boolean; now: Date },
): Promise<Previewed> {
  const { rollouts } = policy;
  if (!rollouts || rollouts.unreadable || !(isThorough || isReviewDue(written, rollouts.states)))
    return { policy, found: [] };
  const step = { ...reviewInputOf(context, { ...rollouts, written }), now, isThorough, again: isThorough };
  try {
    const { states, ...said } = await runSteps(reviewPolicy(step), context.lookup, policy);
    return { policy: acceptedPolicy(written, { states, shapes: rollouts.shapes }), ...said };
  } catch (error) {
    if (!(error instanceof DroverError)) throw error;
    return { policy: { ...policy, rollouts: { ...rollouts, unreadable: error.message } }, found: [] };
  }
}

/** While a hold lasts, a sweep reads only its first dependent. */
async function mayHoldHaveEnded(
  context: ReconcileContext,
  { written, states: stored, now }: ReviewInput,
): Promise<boolean> {
  const states = withWritten(written, stored);
  if (hasStaleHold(written, states, now)) return true;
  return (await findChanged(context, firstFindingsIn(written, states)).catch(() => undefined))?.length !== 0;
}

/** Beyond this many holds, the rest wait for a sweep. */
const MAX_POLLED = 20;

/** The ids of the holds' first dependents that have changed since their review. */
export function findMendedHolds(context: ReconcileContext, { rollouts, pause }: AcceptedPolicy): Promise<string[]> {
  const firsts = rollouts && !pause ? firstFindingsIn(rollouts.written, rollouts.states) : [];
  return findChanged(context, firsts.filter(({ version, goneSince }) => version && !goneSince).slice(0, MAX_POLLED));
}

const idOf = (finding: Finding): string => describeWorkload(finding) + finding.version;

function firstFindingsIn(written: AcceptedPolicy, states: RolloutStates): Finding[] {
  const firsts = holdsIn(written, states).flatMap(({ hold }) => hold.stranded.slice(0, 1));
  return [...new Map(firsts.map((one) => [idOf(one), one])).values()];
}

async function findChanged({ lookup }: ReconcileContext, findings: readonly Finding[]): Promise<string[]> {
  const changes = await mapLimited(findings, { limit: CONCURRENCY }, (finding) => hasChanged(lookup, finding));
  return findings.filter((_, at) => changes[at]).map(idOf);
}

async function hasChanged(sources: FactSources, finding: Finding): Promise<boolean> {
  const { kube, discover, facts } = sources;
  const { namespace, name, code, pod, goneSince, version, resource, replicas } = finding;
  if (code === "unlisted") {
    await fetchAutoscalers(undefined, sources);
    return facts.pods.autoscalers?.nodePools.get(name)?.version !== version;
  }
  const [dependents, catalog] = [createDependents(), createCatalog()];
  const query = goneSince ? undefined : { fieldSelector: `metadata.name=${pod}` };
  for await (const { items } of pod ? listPages<Pod>(kube, inNamespace(namespace, "pods"), { query }) : [])
    for (const one of items) dependents.addPod(one, catalog);
  if (!pod && !resource) await readControllers({ kube, catalogFor: async () => catalog }, dependents, finding);
  const dependent = resource
    ? (await readSelector({ kube, discover }, resource, finding)).dependents[0]
    : dependents.get(describeWorkload(finding));
  if (goneSince) return !!dependent;
  if (!dependent || (replicas !== undefined && replicas !== dependent.template?.replicas)) return true;
  return !nextDemandsOf(dependent, dependents).some((demand) => versionOf(demand) === version);
}
