/** The check of the edits that are due against the pods: from the last sweep if that will do, or else afresh. */

import { messageOf } from "../../base/errors.ts";
import { oncePer } from "../../base/once.ts";
import { describeWorkload, mergeStranded, type Need, type PodCheck, type PodFacts } from "../../engine/index.ts";
import { getNode } from "../../kube/nodes.ts";
import type { Policy } from "../../policy/policy.ts";
import { isProven } from "../../policy/rollout-state.ts";
import type { FactSources } from "./fetcher.ts";
import { runPodCheck } from "./run-pod-check.ts";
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
      const check = { policy: need.policy, needsTurn: new Map(), stranded: [], unreadable: messageOf(error) };
      work.dated = { check, at: sources.clock.now(), cost: 0 };
    });
    pods.check = work.dated?.check ?? pods.check;
  });
  return work.queue;
}

async function cover(need: CheckNeed, work: Work, sources: FactSources, policy: Policy): Promise<void> {
  const { kube, clock, checks, onlyNode } = sources;
  if (!work.isLoaded && checks !== "never") {
    work.isLoaded = true;
    const stored = await readPodCheck(sources, need.policy);
    if (stored && (checks === "recent" || (await stillHolds(stored.check, sources, policy)))) work.dated = stored;
  }
  if (covers(work.dated?.check, need)) return;

  const at = work.dated?.at ?? clock.now();
  // The group's revision has reached the whole fleet before, so a change that displaces none of this Node's pods is safe.
  const node =
    onlyNode && isProven(policy.rollouts?.states.get(need.group)) ? await getNode(kube, onlyNode) : undefined;
  const alone = node && (await runPodCheck(sources, policy, { nodes: [node] }));
  const isSettledAlone = alone?.check.stranded.length === 0;
  if (!isSettledAlone && ++work.runs > MAX_RUNS) return;
  const known = work.dated?.check;
  const { check, cost } =
    alone && isSettledAlone ? alone : await runPodCheck(sources, policy, { known: known?.needsTurn });
  const needsTurn = new Map([...(known?.needsTurn ?? []), ...check.needsTurn]);
  const stranded = mergeStranded([...(known?.stranded ?? []), ...check.stranded]);
  work.dated = { check: { ...check, needsTurn, stranded }, at, cost: Math.max(cost, work.dated?.cost ?? 0) };
  if (checks === "renewed") await storePodCheck(sources, work.dated);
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
