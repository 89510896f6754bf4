/** What accepting an edit costs the built functions: the review, a hold, a turn, a join, and large templates. */
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sleep } from "../../shared/base/async.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { groups, reviewAt } from "./fleet.ts";
import { interleave, ms, report } from "./measure.ts";
import { PODS_PER_NODE, REPLICAS } from "./pods.ts";
import { DEPENDENTS, startReplay } from "./replay.ts";
import { CHART_HEAP, startWorker } from "./sweeps.ts";

/** It must be a multiple of 500, and at least 1,500, for each pool to have Nodes and pods at a tenth of it. */
const SIZE = Number(process.env.BENCH_NODES ?? 5000);
const ROLLOUT = { maxNodes: "10%", soak: "0s" };

function edited(template, spec) {
  return groups().map((group) => ({
    ...group,
    spec: { ...group.spec, template: { ...group.spec.template, ...template }, ...spec },
  }));
}

async function withFleet(size, body) {
  const replay = await startReplay(size);
  const folder = mkdtempSync(join(tmpdir(), "drover-bench-"));
  const KUBECONFIG = join(folder, "kubeconfig");
  const clusters = [{ name: "a", cluster: { server: replay.url } }];
  const contexts = [{ name: "a", context: { cluster: "a" } }];
  writeFileSync(KUBECONFIG, JSON.stringify({ clusters, contexts, "current-context": "a" }));
  const env = { KUBECONFIG, SERVER: replay.url, DROVER_NAMESPACE: "drover-system", DROVER_ADMIT_TOKEN: "t" };
  const [drover, other] = [startWorker(env, [CHART_HEAP]), startWorker(env)];
  async function measured(worker, side, input) {
    const exchanges = [];
    replay.exchanges = exchanges;
    const work = await worker.call(side, input);
    return { ...work, exchanges, bytes: exchanges.reduce((sum, { bytes }) => sum + bytes, 0) };
  }
  async function sweep() {
    const work = await measured(drover, "sweep");
    assert.deepEqual(work.result, {});
    return work;
  }
  try {
    return await body({ replay, sweep, beside: (side, input) => measured(other, side, input) });
  } finally {
    for (const worker of [drover, other]) worker.stop();
    replay.close();
    rmSync(folder, { recursive: true });
  }
}

/** Every sweep lists the pods that have no Node. */
const readsOfDependents = ({ exchanges }) =>
  exchanges.filter(
    ({ path, query }) =>
      DEPENDENTS.includes(path.split("/").at(-1)) && !query.get("fieldSelector")?.startsWith("spec.nodeName=,"),
  ).length;

/** No workload tolerates it. */
const stranding = (value) => [{ key: "example.com/new", value, effect: "NoSchedule" }];

function reviewCosts(size) {
  return withFleet(size, async ({ replay, sweep, beside }) => {
    replay.apply(groups());
    await sweep();
    replay.hasWorkloads = true;
    const annotations = { "example.com/owner": "another@example.com" };
    replay.apply(edited({ annotations }));
    const annotated = await sweep();
    assert.equal(
      replay.countNodes(({ metadata }) => metadata.annotations["example.com/owner"].startsWith("another")),
      size,
    );
    const steady = await sweep();

    const last = {};
    let [edits, slowest] = [0, 0];
    /** The CPU time of the sweep that reviews the edit, less that of the next, which does all the same but review. */
    async function reviewOf(verdict, written) {
      replay.apply(written);
      const [first, next] = [await sweep(), await sweep()];
      assert.equal(first.heldGroups, verdict === "held" ? 50 : 0);
      assert.ok(first.bytes > last.lists.bytes, "the review has read every dependent");
      slowest = Math.max(slowest, first.ms);
      last[verdict] = { first, next };
      return first.cpu - next.cpu;
    }
    const sides = {
      async lists() {
        last.lists = await beside("lists", [PATHS.nodes, PATHS.pods, "/apis/apps/v1/deployments"]);
        assert.equal(last.lists.result, size * (1 + PODS_PER_NODE + PODS_PER_NODE / REPLICAS));
        return last.lists.cpu;
      },
      held: () => reviewOf("held", edited({ annotations, taints: stranding(`v${++edits}`) })),
      accepted: () =>
        reviewOf("accepted", edited({ annotations, labels: { edit: `v${++edits}` } }, { rollout: { maxNodes: 0 } })),
    };
    const times = await interleave(sides, { rounds: 3, warmUp: 0 });
    assert.equal(
      replay.countNodes(({ spec }) => spec.taints.some(({ key }) => key === "example.com/new")),
      0,
    );

    const labels = { "example.com/revision": "b" };
    replay.apply(edited({ annotations, labels }, { rollout: { ...ROLLOUT, maxNodes: 1 } }));
    const reached = () => replay.countNodes(({ metadata }) => metadata.labels["example.com/revision"] === "b");
    await sweep();
    assert.equal(reached(), 50);
    let turn;
    for (let tries = 0; tries < 3 && reached() === 50; tries++) turn = await sweep();
    assert.equal(reached(), 100);
    return { ...last, times, annotated, steady, turn, slowest };
  });
}

export async function review() {
  const small = await reviewCosts(SIZE / 10);
  const { times, annotated, lists, steady, held, turn, slowest } = await reviewCosts(SIZE);
  const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
  report("Reads of dependents for an edit of annotations", readsOfDependents(annotated), { atMost: 0 });
  report("  for a steady sweep", readsOfDependents(steady), { atMost: 0 });
  for (const verdict of ["accepted", "held"])
    report(
      `Review of an edit that is ${verdict}, over its lists`,
      times.ratio(verdict, "lists"),
      { atMost: 1.5 },
      `CPU: ${ms(times, verdict, "lists")}`,
    );
  const read = held.first.bytes - held.next.bytes;
  report("  its bytes, likewise", read / lists.bytes, {}, `lists ${megabytes(lists.bytes)}`);
  report("  the slowest sweep with a review, in seconds", slowest / 1000, { atMost: 60 });
  const beyondSteady = (what, { bytes, cpu }) =>
    report(
      what,
      (100 * (bytes - steady.bytes)) / lists.bytes,
      { atMost: 5 },
      `${megabytes(bytes)}, steady ${megabytes(steady.bytes)}; CPU: ${Math.round(cpu)} ms`,
    );
  beyondSteady("A sweep while it is held, in % of those bytes", held.next);
  beyondSteady("A sweep that gives later turns, likewise", turn);
  report("Peak memory in MB, with the chart's heap", turn.megabytes, { atMost: 512 });
  report(
    "A review of ten times the Nodes, pods and workloads",
    times.median("held") / small.times.median("held"),
    { atMost: 12 },
    ms(small.times, "held"),
  );
}

/** The goals are what a join took when the webhook read the stored state only during an edit. */
export function warmJoin() {
  return withFleet(SIZE, async ({ replay, sweep, beside }) => {
    async function joinAfter(what, written, atMost) {
      replay.apply(written);
      await sweep();
      await beside("admit", reviewAt(SIZE + 7));
      // Joins within a second share one read.
      await sleep(1100);
      // Each answer is late, so that a request which waits for another shows.
      replay.delayMs = 100;
      const { result, exchanges, bytes } = await beside("admit", reviewAt(SIZE + 8));
      replay.delayMs = 0;
      assert.match(atob(result.patch), /team-8/);
      assert.doesNotMatch(atob(result.patch), /example\.com\/new/);
      const later = exchanges.filter(({ received }) => exchanges.some(({ answered }) => answered < received));
      const names = exchanges.map(({ path }) => path.split("/").at(-1)).join(", ");
      report(`Requests of a warm join ${what}`, exchanges.length, { atMost }, `${names}; ${bytes} bytes`);
      report("  those that wait for another", later.length, { atMost: 0 });
    }
    await joinAfter("in a steady fleet", groups(), 1);
    replay.hasWorkloads = true;
    await joinAfter("while an edit is held", edited({ taints: stranding("v1") }), 3);
    const paced = groups(50, "b").map((group) => ({ ...group, spec: { ...group.spec, rollout: ROLLOUT } }));
    await joinAfter("in a rollout", paced, 3);
  });
}

export function largeRollout() {
  return withFleet(SIZE, async ({ replay, sweep }) => {
    const labelsAt = (value) =>
      Object.fromEntries(
        Array.from({ length: 100 }, (_, index) => [`example.com/setting-${index}`, `${value}-${index}`]),
      );
    replay.shape(edited({ labels: labelsAt("old") }));
    assert.equal(
      replay.countNodes(({ metadata }) => metadata.labels["example.com/setting-99"] === "old-99"),
      SIZE,
    );
    replay.hasWorkloads = true;
    replay.apply(edited({ labels: labelsAt("new") }, { rollout: ROLLOUT }));
    const { megabytes, cpu } = await sweep();
    assert.equal(
      replay.countNodes(({ metadata }) => metadata.labels["example.com/setting-99"] === "new-99"),
      SIZE / 10,
    );
    report(
      "The first step of a rollout of 100 labels, peak in MB",
      megabytes,
      { atMost: 512 },
      `CPU: ${Math.round(cpu)} ms`,
    );

    // With no `rollout`, and no pod to displace, the edit lands on the whole fleet at once.
    replay.apply(edited({ labels: labelsAt("all") }));
    const isDone = ({ metadata }) => metadata.labels["example.com/setting-99"] === "all-99";
    let peak = 0;
    for (let calls = 0; calls < 10 && replay.countNodes(isDone) < SIZE * 0.9; calls++)
      peak = Math.max(peak, (await sweep()).megabytes);
    assert.ok(replay.countNodes(isDone) >= SIZE * 0.9);
    report("The same edit with no rollout, peak in MB", peak, { atMost: 512 });
  });
}
