/** The checks of `drover doctor`. Each returns what it found, or throws what is wrong and how to mend it. */

import { PROBES } from "../../shared/api/keys.ts";
import { nameOf } from "../../shared/api/node.ts";
import { roughDuration } from "../../shared/api/syntax.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { digList, digText } from "../../shared/base/json.ts";
import { append } from "../../shared/base/lists.ts";
import { plural, sample } from "../../shared/base/text.ts";
import { planNode } from "../../shared/engine/index.ts";
import { hasStatus, ignoreNotFound } from "../../shared/kube/api-error.ts";
import { readClockOffset } from "../../shared/kube/cluster-clock.ts";
import { getConfigMap, textIn } from "../../shared/kube/config-map.ts";
import { listNodes } from "../../shared/kube/nodes.ts";
import {
  ACCEPTED_NAME,
  BOOKMARK_NAME,
  LEDGER_NAME,
  PAUSE_NAME,
  POOLS_NAME,
  ROLLOUTS_NAME,
} from "../../shared/kube/paths.ts";
import { describePause, pauseAt } from "../../shared/policy/pause.ts";
import { describeFaults } from "../../shared/policy/policy.ts";
import { STAMP_INTERVAL_MS } from "../../shared/reconcile/accepted.ts";
import { currentTime, type ReconcileContext, readSnapshot } from "../../shared/reconcile/context.ts";
import { readBookmark } from "../../shared/store/bookmark.ts";
import { parseLedger } from "../../shared/store/ledger.ts";
import { pauseIn } from "../../shared/store/pause.ts";
import { admissionPolicy } from "./admission-policy.ts";
import { autoscalers } from "./autoscalers.ts";
import { dependents } from "./dependents.ts";
import { joins } from "./joins.ts";
import { rbac } from "./rbac.ts";
import { daemonSets, rollouts } from "./rollouts.ts";
import { maintenance, objects } from "./waits.ts";
import { watch } from "./watch.ts";
import { isAnswered, webhook, workload } from "./workload.ts";

/** The first release in which ValidatingAdmissionPolicy and match conditions are generally available. */
const OLDEST_MINOR = 30;
const OVERDUE_MS = STAMP_INTERVAL_MS + 10 * 60_000;

export type Check = (context: ReconcileContext) => Promise<string | { warning: string }>;

async function apiServer({ kube }: ReconcileContext): Promise<string> {
  const version = digText(await kube.request({ path: "/version" }), "gitVersion") ?? "";
  if (Number(/^v1\.(\d+)/.exec(version)?.[1]) < OLDEST_MINOR)
    throw new DroverError(`${version} is too old; upgrade to 1.${OLDEST_MINOR}`);
  return version;
}

/** The ledger allows for clocks that differ by this much. */
const MAX_CLOCK_OFFSET_MS = 40_000;

async function clock({ kube }: ReconcileContext): Promise<string> {
  const offset = await readClockOffset(kube);
  if (Math.abs(offset) <= MAX_CLOCK_OFFSET_MS) return "this machine's agrees with the API server's";
  const gap = `${roughDuration(Math.abs(offset) + 3000)} ${offset > 0 ? "behind" : "ahead of"}`;
  throw new DroverError(
    `this machine's clock is ${gap} the API server's, so it misjudges soaks, windows and pauses; set it by NTP`,
  );
}

async function ledger({ kube, clock }: ReconcileContext): ReturnType<Check> {
  const recreate = (name: string): string => `kubectl -n ${namespace} delete configmap ${name}`;
  const namespace = await kube.home();
  for (const name of [LEDGER_NAME, ACCEPTED_NAME, ROLLOUTS_NAME, POOLS_NAME, BOOKMARK_NAME]) {
    if ((await getConfigMap(kube, name))?.immutable)
      throw new DroverError(
        `the ConfigMap ${name} is immutable, so Drover cannot write to it; run "${recreate(name)}"`,
      );
  }
  const state = parseLedger(textIn(await getConfigMap(kube, LEDGER_NAME)), clock.now() + kube.clockOffset());
  if (state === "newer") throw new DroverError("it has a newer format, and gives no turn; upgrade Drover");
  if (state === "damaged") return { warning: "it is damaged; the next turn resets it, and then waits for two minutes" };
  return state.closedUntil
    ? { warning: `it was reset, and gives no turn until ${state.closedUntil}` }
    : "it can give turns";
}

async function crds({ kube }: ReconcileContext): Promise<string> {
  const served = digList(await ignoreNotFound(kube.request({ path: "/apis/drover.dev/v1" })), "resources").map(
    (entry) => digText(entry, "name"),
  );
  const wanted = ["nodegroups", "nodeclasses", "nodesets", "nodemaintenances"];
  const missing = wanted.filter((name) => !served.includes(name));
  if (missing.length > 0) throw new DroverError(`${missing.join(", ")} missing; apply "drover manifests"`);
  return wanted.join(", ");
}

async function policy(context: ReconcileContext): Promise<string> {
  const { written: found } = await readSnapshot(context);
  if (describeFaults(found).length > 0) throw new DroverError(describeFaults(found).join("; "));
  return `${plural(found.groups.length, "group")}, all valid`;
}

async function lastSweep({ kube }: ReconcileContext): Promise<string> {
  const { finishedAt } = await readBookmark(kube);
  const remedy =
    "check the sweep's schedule and its log. The shell-operator hook writes no bookmark, so under it go by the metric drover_last_complete_sweep_timestamp_seconds";
  if (!finishedAt) throw new DroverError(`no sweep has finished yet; ${remedy}`);
  const age = Date.now() + kube.clockOffset() - Date.parse(finishedAt);
  const found = `last noted as finished at ${finishedAt}, ${roughDuration(age)} ago`;
  if (age < OVERDUE_MS) return found;
  throw new DroverError(`${found}; ${remedy}`);
}

async function pause({ kube, clock }: ReconcileContext): ReturnType<Check> {
  const stored = await getConfigMap(kube, PAUSE_NAME);
  const found = pauseAt({ pause: stored && pauseIn(stored) }, new Date(clock.now() + kube.clockOffset()));
  const isBlind = !(await isAnswered(kube, PROBES.pause)) && (await isAnswered(kube, PROBES.webhook));
  const caveat = isBlind
    ? "; the webhook cannot see a pause: the check RBAC names any right that it lacks, and with bundled policy a join gets the groups as they were bundled"
    : "";
  return found ? { warning: `${describePause(found)}; "drover resume" ends that${caveat}` } : `not paused${caveat}`;
}

async function orphans(context: ReconcileContext): Promise<string> {
  const nodes = await listNodes(context.kube);
  const policy = await context.readPolicy();
  const holders = new Map<string, string[]>();
  for (const node of nodes) {
    for (const group of planNode({ node, policy, now: currentTime(context) }).orphaned)
      append(holders, group, nameOf(node));
  }
  if (holders.size === 0) return "no Node keeps anything of a deleted group";
  const found = [...holders].map(
    ([group, names]) => `${group} on ${plural(names.length, "Node")} (${sample(names, names.length)})`,
  );
  throw new DroverError(
    `deleted groups have left keys or cordons as orphans: ${found.join("; ")}; "drover release ${[...holders.keys()].join(" ")}" withdraws them`,
  );
}

export const CHECKS: [name: string, check: Check][] = [
  ["API server", apiServer],
  ["Clock", clock],
  ["CRDs", crds],
  ["Policy", policy],
  ["RBAC", rbac],
  ["Admission policy", admissionPolicy],
  ["Workload", workload],
  ["Webhook", webhook],
  ["Joins", joins],
  ["Sweep", lastSweep],
  ["Watch", watch],
  ["Ledger", ledger],
  ["Pause", pause],
  ["Rollouts", rollouts],
  ["DaemonSets", daemonSets],
  ["Objects", objects],
  ["Dependents", dependents],
  ["Autoscalers", autoscalers],
  ["Maintenance", maintenance],
  ["Orphans", orphans],
];

/** A check that the caller may not run says nothing about the installation. */
export function isNotPermitted(error: unknown): boolean {
  return hasStatus(error, 403);
}
