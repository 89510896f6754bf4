/** `npm run bench [-- NAME...]`. docs/performance.md has the method and the current figures. */

import { cpus, totalmem } from "node:os";
import { admissions } from "./admissions.ts";
import { churn, harm } from "./churn.ts";
import { coldStart } from "./cold-start.ts";
import { costs } from "./costs.ts";
import { interruptions } from "./interruptions.ts";
import { creates, joins } from "./joins.ts";
import { plan, policyTests, scale } from "./offline.ts";
import { parsers } from "./parsers.ts";
import { questions } from "./questions.ts";
import { largeRollout, review, warmJoin } from "./review.ts";
import { stalls } from "./stalls.ts";
import { sweeps } from "./sweeps.ts";
import { idle, waking } from "./waking.ts";

const BENCHMARKS = {
  admissions,
  "cold-start": coldStart,
  creates,
  joins,
  sweeps,
  costs,
  review,
  "warm-join": warmJoin,
  "large-rollout": largeRollout,
  stalls,
  interruptions,
  plan,
  scale,
  "policy-tests": policyTests,
  parsers,
  questions,
  waking,
  idle,
  churn,
  harm,
};
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`there is no benchmark ${unknown}; choose from ${Object.keys(BENCHMARKS).join(", ")}`);
  process.exit(1);
}
console.log(
  `${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node.js ${process.version}`,
);
for (const name of names) await BENCHMARKS[name]();
