/** Paced edits among Nodes that come and go, with no operator. docs/performance.md has the method. */

import { execSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../sandbox/install.ts";
import { playHistory } from "../support/churn.ts";
import { report } from "./measure.ts";

const RELEASE = "0506b45";
const HISTORIES = Number(process.env.BENCH_HISTORIES ?? 2000);
const HARM_MINUTES = [1, 7, 20];

async function engineIn(folder) {
  const [{ Simulation }, { parsePolicy }] = await Promise.all(
    ["simulator/index.ts", "index.ts"].map((file) => import(join(folder, "shared", file))),
  );
  return { Simulation, parsePolicy };
}

/** Its source lies inside the checkout, where it finds the same libraries. */
async function releasedEngine() {
  const folder = join(ROOT, "node_modules/.cache", RELEASE);
  mkdirSync(folder, { recursive: true });
  execSync(`git archive ${RELEASE} shared package.json | tar -x -C "${folder}"`, { cwd: ROOT });
  // Under that rule, the failed Nodes that are gone use up maxNodes for good.
  const hasStopped = ({ failed = [] }, { fleet }, maxNodes) =>
    failed.filter(({ name }) => !fleet.has(name)).length >= maxNodes;
  return { ...(await engineIn(folder)), hasStopped };
}

const seeds = Array.from({ length: HISTORIES }, (_, index) => index + 1);
const share = (outcomes, test) => (100 * outcomes.filter(test).length) / outcomes.length;
const meanHurt = (outcomes) => outcomes.reduce((sum, { hurt }) => sum + hurt, 0) / outcomes.length;

export async function churn() {
  const engine = await engineIn(ROOT);
  const outcomes = seeds.map((seed) => playHistory(seed, engine));
  const stalled = `${share(outcomes, ({ wasStalled }) => wasStalled).toFixed(1)}% were Stalled at some time`;
  report(
    "Harmless edits that stop or take over a day, in %",
    share(outcomes, ({ isFinished }) => !isFinished),
    { atMost: 1 },
    stalled,
  );
}

export async function harm() {
  const [now, released] = [await engineIn(ROOT), await releasedEngine()].map((engine) =>
    seeds.map((seed) => playHistory(seed, engine, HARM_MINUTES[seed % 3])),
  );
  for (const after of [...HARM_MINUTES, undefined]) {
    const [hurt, before] = [now, released].map((all) =>
      meanHurt(all.filter((one) => !after || one.harmAfter === after)),
    );
    const detail = `${hurt.toFixed(1)} Nodes, against ${before.toFixed(1)}`;
    const measure = `Nodes hurt, over ${RELEASE}${after ? `: after ${after} min` : ""}`;
    report(measure, hurt / before, after ? {} : { atMost: 1.3 }, detail);
  }
}
