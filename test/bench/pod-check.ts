/** What the check against the pods costs the built `sweep` function, and a rollout of large templates. */
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { groups } from "./fleet.ts";
import { interleave, ms, report } from "./measure.ts";
import { PODS_PER_NODE } from "./pods.ts";
import { startReplay } from "./replay.ts";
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
  const env = { KUBECONFIG, SERVER: replay.url, DROVER_NAMESPACE: "drover-system" };
  const [drover, bare] = [startWorker(env, [CHART_HEAP]), startWorker(env)];
  async function measured(worker, side) {
    replay.sent = { check: 0, other: 0, podLists: 0 };
    return { ...(await worker.call(side)), ...replay.sent };
  }
  async function sweep() {
    const work = await measured(drover, "sweep");
    assert.deepEqual(work.result, {});
    return work;
  }
  try {
    return await body({ replay, sweep, listPods: () => measured(bare, "pods") });
  } finally {
    for (const worker of [drover, bare]) worker.stop();
    replay.close();
    rmSync(folder, { recursive: true });
  }
}

function checkCosts(size) {
  return withFleet(size, async ({ replay, sweep, listPods }) => {
    replay.apply(groups());
    await sweep();
    replay.hasPods = true;
    const annotations = { "example.com/owner": "another@example.com" };
    replay.apply(edited({ annotations }));
    const annotated = await sweep();
    assert.equal(
      replay.countNodes(({ metadata }) => metadata.annotations["example.com/owner"].startsWith("another")),
      size,
    );

    let [edits, list, podLists] = [0, undefined, annotated.podLists];
    const isTainted = ({ spec }) => spec.taints.some(({ key }) => key === "example.com/new");
    async function held() {
      const work = await sweep();
      assert.deepEqual([work.heldGroups, replay.countNodes(isTainted)], [50, 0]);
      return work;
    }
    const taint = () =>
      replay.apply(
        edited({ annotations, taints: [{ key: "example.com/new", value: `v${++edits}`, effect: "NoSchedule" }] }),
      );
    const sides = {
      async steady() {
        replay.apply(edited({ annotations }));
        const work = await sweep();
        podLists += work.podLists;
        return work.cpu;
      },
      async pods() {
        list = await listPods();
        assert.equal(list.result, size * PODS_PER_NODE);
        return list.cpu;
      },
      async first() {
        taint();
        const work = await held();
        assert.ok(work.check >= list.check * 0.99, "the check has read every pod");
        return work.cpu;
      },
    };
    const times = await interleave(sides, { rounds: 3, warmUp: 0 });
    taint();
    await held();
    const again = await held();

    const labels = { "example.com/revision": "b" };
    replay.apply(edited({ annotations, labels }, { rollout: { ...ROLLOUT, maxNodes: 1 } }));
    const reached = () => replay.countNodes(({ metadata }) => metadata.labels["example.com/revision"] === "b");
    await sweep();
    assert.equal(reached(), 50);
    let step;
    for (let tries = 0; tries < 3 && reached() === 50; tries++) step = await sweep();
    assert.equal(reached(), 100);
    return { times, podLists, list, again, step };
  });
}

export async function podCheck() {
  const small = await checkCosts(SIZE / 10);
  const { times, podLists, list, again, step } = await checkCosts(SIZE);
  const ofList = (bytes) => (100 * bytes) / list.check;
  const beside = (work) =>
    `${work.check} bytes; with the Nodes and all else, ${ofList(work.check + work.other).toFixed(1)}%`;
  report("Lists of pods in steady sweeps and an edit of annotations", podLists, { atMost: 0 });
  report(
    "First check of an edit, over listing the pods",
    (times.median("first") - times.median("steady")) / times.median("pods"),
    { atMost: 1.5 },
    `CPU: ${ms(times, "first", "steady", "pods")}; ${Math.round(list.check / 1e6)} MB of pods`,
  );
  report("A sweep while it is held, in % of that list's bytes", ofList(again.check), { atMost: 5 }, beside(again));
  report("A later step of a rollout, likewise", ofList(step.check), { atMost: 5 }, beside(step));
  report("Peak memory in MB, with the chart's heap", step.megabytes, { atMost: 512 });
  report(
    "First check of ten times the Nodes and pods",
    times.median("first") / small.times.median("first"),
    { atMost: 12 },
    ms(small.times, "first"),
  );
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
    replay.hasPods = true;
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
