/** The check of the edits that are due against the pods: from the last sweep if that will do, or else afresh. */

import { messageOf } from "../../base/errors.ts";
import { oncePer } from "../../base/once.ts";
import { checkedPolicy, describeWorkload, type Need, type PodCheck, type PodFacts } from "../../engine/index.ts";
import { getNode } from "../../kube/nodes.ts";
import type { Policy } from "../../policy/policy.ts";
import { isProven } from "../../policy/rollout-state.ts";
import type { FactSources } from "./fetcher.ts";
import { type CheckScope, runPodCheck } from "./run-pod-check.ts";
import { type DatedCheck, readPodCheck, storePodCheck } from "./stored-pod-check.ts";

/** Nodes that keep appearing must not make one call list the fleet again and again. They wait for the next. */
const MAX_RUNS = 3;

type CheckNeed = Extract<Need, { kind: "podCheck" }>;

/** One call's work on the check for one policy. Its Nodes ask one after the other, so that they share each answer. */
interface Work {
  queue: Promise<void>;
  dated?: DatedCheck;
  isLoaded?: boolean;
  runs: number;
}

const worksOf = oncePer((_: PodFacts) => new Map<string, Work>());

export function fetchPodCheck(need: CheckNeed, sources: FactSources, policy: Policy): Promise<void> {
  const { pods } = sources.facts;
  const work = worksOf(pods).get(need.policy) ?? { queue: Promise.resolve(), runs: 0 };
  worksOf(pods).set(need.policy, work);
  work.queue = work.queue.then(async () => {
    await cover(need, work, sources, policy).catch((error) => {
      const { stranded = [] } = work.dated?.check ?? {};
      const check = { policy: need.policy, needsTurn: new Map(), stranded, unreadable: messageOf(error) };
      work.dated = { check, at: sources.clock.now(), cost: 0 };
    });
    pods.check = work.dated?.check ?? pods.check;
  });
  return work.queue;
}

async function cover(need: CheckNeed, work: Work, sources: FactSources, policy: Policy): Promise<void> {
  const { checks } = sources;
  if (!work.isLoaded && checks !== "never") {
    work.isLoaded = true;
    const stored = await readPodCheck(sources, need.policy);
    if (stored && (checks === "recent" || (await stillHolds(stored.check, sources, policy)))) work.dated = stored;
  }
  if (covers(work.dated?.check, need)) return;

  const found = await checkAlone(need, sources, policy);
  if (!found && ++work.runs > MAX_RUNS) return;
  work.dated = found ? joined(work.dated, found) : await extend(work.dated, sources, policy);
  if (checks === "renewed") await storePodCheck(sources, work.dated);
}

async function datedCheck(sources: FactSources, policy: Policy, scope?: CheckScope): Promise<DatedCheck> {
  const at = sources.clock.now();
  return { ...(await runPodCheck(sources, policy, scope)), at };
}

/** A revision that has reached the whole fleet before is safe on a Node where it displaces no pod. */
async function checkAlone(
  { id, group }: CheckNeed,
  sources: FactSources,
  policy: Policy,
): Promise<DatedCheck | undefined> {
  const { kube, onlyNode } = sources;
  const node = onlyNode && isProven(policy.rollouts?.states.get(group)) ? await getNode(kube, onlyNode) : undefined;
  const alone = node && (await datedCheck(sources, policy, { nodes: [node] }));
  // A workload that holds an edit elsewhere only seems to have lost its Node.
  if (!alone || alone.check.stranded.some((entry) => entry.node === onlyNode)) return undefined;
  // Another group's edit on this Node may be new, and strand a workload elsewhere.
  const needsTurn = new Map([...alone.check.needsTurn].filter(([other]) => other === id));
  return { ...alone, check: { ...alone.check, needsTurn, stranded: [] } };
}

/** Checks the Nodes that `known` leaves out. */
async function extend(known: DatedCheck | undefined, sources: FactSources, policy: Policy): Promise<DatedCheck> {
  const more = known && (await datedCheck(sources, policy, { known: known.check }));
  // With a new hold, the pods that were checked before may have owed their next Node to that edit.
  if (more?.check.stranded.length === 0) return joined(known, more);
  // After an edit, every event that comes before the next sweep needs the same check.
  return sources.kube.share(`pod check ${checkedPolicy(policy)}`, (kube) => datedCheck({ ...sources, kube }, policy));
}

/** It is as old as its oldest part. */
function joined(known: DatedCheck | undefined, more: DatedCheck): DatedCheck {
  if (!known) return more;
  const needsTurn = new Map([...known.check.needsTurn, ...more.check.needsTurn]);
  return { check: { ...known.check, needsTurn }, at: known.at, cost: Math.max(known.cost, more.cost) };
}

function covers(check: PodCheck | undefined, { id, group }: CheckNeed): boolean {
  return (
    !!check && (!!check.unreadable || check.needsTurn.has(id) || check.stranded.some((entry) => entry.group === group))
  );
}

/** One Node's pods are enough to show that a group is still held. If any group is not, everything is checked again. */
async function stillHolds({ stranded }: PodCheck, sources: FactSources, policy: Policy): Promise<boolean> {
  const witnesses = new Map(stranded.toReversed().map((entry) => [entry.group, entry]));
  if (witnesses.size === 0) return true;
  const { check } = await runPodCheck(sources, policy, { only: [...witnesses.values()].map(({ node }) => node) });
  return [...witnesses.values()].every((witness) =>
    check.stranded.some(
      (entry) => entry.group === witness.group && describeWorkload(entry) === describeWorkload(witness),
    ),
  );
}
