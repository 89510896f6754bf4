/**
 * Calls the same stateless handlers as any other host, only sooner: a sweep when the policy changes or a next step is due,
 * and a reconcile of a few Nodes when they have news. The timed sweep stays the safety net.
 */

import { nameOf } from "../../../api/node.ts";
import { messageOf } from "../../../base/errors.ts";
import { createAlarm, rest } from "../../../base/waits.ts";
import type { AcceptedPolicy, NodePlan } from "../../../engine/index.ts";
import { reviewing } from "../../../handlers/reviewing.ts";
import { sweep } from "../../../handlers/sweep.ts";
import { MAX_NAMED } from "../../../kube/nodes.ts";
import { createContext, type Runtime } from "../../../reconcile/context.ts";
import { reconcileNamed } from "../../../reconcile/reconcile.ts";
import type { NodeResult } from "../../../reconcile/result.ts";
import { findMendedHolds } from "../../../reconcile/review.ts";
import type { HostRuntime } from "../../runtime.ts";
import type { Work } from "./lead.ts";
import { createNotes } from "./notes.ts";
import { watchCluster } from "./sources.ts";

const LEAST_CALL_TIME_MS = 60_000;
/** Long enough to gather one commit's groups, and for the answer to Drover's own write to overtake its event. */
const GATHER_MS = 50;
/** Only an edit may start a sweep before the last one has rested this many times as long as it ran. */
const REST_MULTIPLE = 2;
const HOLD_POLL_MS = 5000;
const GATES_OF_ROOM = ["budget", "topology", "health", "lastHome"];

export function createWaker(host: HostRuntime, intervalMs: number): Work {
  const faults = new Map<string, string>();
  return { fault: () => [...faults.values()][0], run: (signal) => run(host, { intervalMs, faults }, signal) };
}

async function run(
  host: HostRuntime,
  { intervalMs, faults }: { intervalMs: number; faults: Map<string, string> },
  signal: AbortSignal,
): Promise<void> {
  const [sweeps, looks] = [createAlarm(signal), createAlarm(signal)];
  const waitingForRoom = new Set<string>();
  let [restedAt, isSweeping, isWanted] = [0, false, false];
  let policy: AcceptedPolicy | undefined;

  function sweepSoon(): void {
    if (isSweeping) isWanted = true;
    else sweeps.set(restedAt);
  }
  const notes = createNotes({
    look: looks.set,
    moved: (isInWork) => (isInWork || waitingForRoom.size > 0) && sweepSoon(),
  });
  const runtime: Runtime = { ...host, stop: signal, onWrite: notes.wrote };
  const failed = (what: string) => (error: unknown) => host.log("error", `${what} failed`, { error: messageOf(error) });

  function note({ node, plan, gone }: NodeResult, under: AcceptedPolicy): void {
    waitingForRoom[plan && waitsForRoom(plan) ? "add" : "delete"](nameOf(node));
    if (gone) notes.gone(nameOf(node));
    else if (plan) notes.planned({ ...plan, node }, under);
  }

  async function sweepOnce(): Promise<void> {
    const [started, met] = [Date.now(), new Set<string>()];
    sweeps.set(started + intervalMs);
    waitingForRoom.clear();
    [isSweeping, isWanted] = [true, false];
    await sweep(runtime, {
      deadline: started + Math.max(intervalMs, LEAST_CALL_TIME_MS),
      // A drain that is under way asks for its own next look.
      evict: "once",
      onResult(result, under) {
        met.add(nameOf(result.node));
        note(result, under);
      },
      onEnd(under) {
        policy = under;
        notes.swept(met, under);
        const times = [under.pause?.until, ...(under.requests?.valid.map(({ spec }) => spec.notBefore) ?? [])];
        for (const time of times.map((text) => Date.parse(text ?? ""))) if (time > Date.now()) sweeps.set(time);
      },
    }).catch(failed("the sweep"));
    [isSweeping, restedAt] = [false, Date.now() + REST_MULTIPLE * (Date.now() - started)];
    if (isWanted) sweepSoon();
  }

  async function lookOnce(): Promise<void> {
    const { timed, changed } = notes.takeDue();
    const count = timed.length + changed.length;
    if (count === 0) return;
    if (count > MAX_NAMED || !policy) return sweepSoon();
    // The news may be a drain that its starter is stepping through right now. A second step beside the first could evict a pod
    // that has just come back, so evictions wait for the drain's own time.
    for (const [names, evict] of [
      [changed, false],
      [timed, "once"],
    ] as const) {
      if (names.length === 0) continue;
      const context = reviewing(createContext(runtime, Date.now() + LEAST_CALL_TIME_MS));
      for (const result of await reconcileNamed(context, names, { evict })) note(result, policy);
    }
  }

  /** No watch follows the workloads, so the one that holds each edit is polled. Each change of one is worth one sweep. */
  async function pollHolds(): Promise<void> {
    for (let told: string[] = []; !signal.aborted; await rest(HOLD_POLL_MS, signal)) {
      const context = createContext(runtime, Date.now() + LEAST_CALL_TIME_MS);
      const mended = policy ? await findMendedHolds(context, policy).catch(() => []) : [];
      if (mended.some((id) => !told.includes(id))) sweepSoon();
      told = mended;
    }
  }

  async function each(ring: () => Promise<void>, work: () => Promise<void>): Promise<void> {
    for (await ring(); !signal.aborted; await ring()) await work();
  }

  faults.clear();
  sweeps.set(Date.now() + GATHER_MS);
  await Promise.all([
    each(sweeps.ring, sweepOnce),
    each(
      () => looks.ring().then(() => rest(GATHER_MS, signal)),
      () => lookOnce().catch(failed("a reconcile")),
    ),
    pollHolds(),
    watchCluster(
      host,
      {
        onNode: (node, isDeleted) => (isDeleted ? notes.gone(nameOf(node)) : notes.saw(node)),
        onPolicy: () => sweeps.set(Date.now() + GATHER_MS),
        faults,
      },
      signal,
    ),
  ]);
}

function waitsForRoom({ waiting }: NodePlan): boolean {
  return waiting.some(({ gate }) => GATES_OF_ROOM.includes(gate));
}
