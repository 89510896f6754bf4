/**
 * A count of budgets that reads only the Nodes which are likely to fill them. It can show that a budget is full, and
 * never that it has room. Where it errs, a Node waits for the next sweep, which counts every Node.
 */

import { nameOf } from "../api/node.ts";
import { lazily, mapLimited } from "../base/async.ts";
import { append } from "../base/lists.ts";
import {
  type Budget,
  type BudgetPlace,
  type BudgetUsage,
  budgetId,
  contenderOf,
  countUsage,
  type NodePlan,
  needsFact,
  type Occupant,
  resolveLimit,
} from "../engine/index.ts";
import { listNodeRows, type NodeRow } from "../kube/node-rows.ts";
import { getNode } from "../kube/nodes.ts";
import { formatLabelSelector } from "../kube/pods.ts";
import type { Group, Policy } from "../policy/policy.ts";
import { peekAtLedger } from "../store/ledger.ts";
import { CONCURRENCY, currentTime, type ReconcileContext } from "./context.ts";

/** Beyond this many reads, the whole count is quicker. */
const MAX_NODE_READS = 500;

interface Sources {
  context: ReconcileContext;
  policy: Policy;
  rowsOf(group: Group): Promise<NodeRow[] | undefined>;
  holders(): Promise<Record<string, string[] | undefined>>;
}

/** Counts the budgets for which these plans wait. A budget that a glance cannot judge is left out. */
export async function glanceAtBudgets(
  context: ReconcileContext,
  plans: Iterable<NodePlan>,
  policy: Policy,
): Promise<BudgetUsage> {
  const tables = new Map<string, Promise<NodeRow[] | undefined>>();
  const sources: Sources = {
    context,
    policy,
    holders: lazily(async () => (await peekAtLedger(context)).holders ?? {}),
    rowsOf({ spec }) {
      const selector = formatLabelSelector(spec.nodes);
      if (!tables.has(selector)) tables.set(selector, listNodeRows(context.kube, selector));
      return tables.get(selector) as Promise<NodeRow[] | undefined>;
    },
  };
  const awaited = new Map<string, { name: string; place: BudgetPlace }[]>();
  for (const plan of plans)
    for (const place of awaitedPlaces(plan))
      append(awaited, budgetId(place.budget), { name: nameOf(plan.node), place });
  const counts = await mapLimited([...awaited.values()], { limit: CONCURRENCY }, (waiting) =>
    // The whole count follows, and names the fault if it meets it too.
    countOne(
      sources,
      waiting[0]?.place as BudgetPlace,
      waiting.map(({ name }) => name),
    ).catch(() => []),
  );
  return new Map(counts.flatMap((usage) => [...usage]));
}

function awaitedPlaces({ waiting }: NodePlan): BudgetPlace[] {
  return waiting.flatMap((entry) => (needsFact(entry, "usage") ? entry.places : []));
}

async function countOne(
  sources: Sources,
  { budget, topology }: BudgetPlace,
  applicants: string[],
): Promise<BudgetUsage | []> {
  const group = sources.policy.group(budget.group);
  if (!group) return [];
  const needsRows = budget.kind === "cordon" || typeof budget.limit === "string";
  const rows = needsRows ? await sources.rowsOf(group) : [];
  const listed = new Set(rows?.map(({ name }) => name));
  // Nodes that are still to leave a group count in its budget, and its selector no longer finds them.
  if (!rows || (needsRows && !applicants.every((name) => listed.has(name)))) return [];
  const { nodes, exclude } = group.spec;
  if (budget.kind === "cordon" && !(topology || nodes.names || nodes.roles || exclude?.length)) {
    // Labels alone select the group, so the rows are its members.
    const places = ({ isCordoned, isReady }: NodeRow): BudgetPlace[] => [{ budget, taken: isCordoned, down: !isReady }];
    return countUsage(rows.map((row) => ({ name: row.name, places: places(row) })));
  }

  const limit = resolveLimit(budget, rows.length);
  const likely =
    budget.kind === "cordon"
      ? [...rows.filter((row) => row.isCordoned), ...rows.filter((row) => !row.isCordoned && !row.isReady)].map(
          ({ name }) => name,
        )
      : ((await sources.holders())[budgetId(budget)] ?? []);
  const mayShow = limit <= MAX_NODE_READS && (topology || likely.length >= limit);
  const witnesses = await readWitnesses(sources, budget, mayShow ? likely.slice(0, limit + CONCURRENCY) : []);
  // The rows may be more than the members, which only raises a limit in percent.
  const usage = countUsage([{ name: "", places: [{ budget, taken: false, down: false }] }, ...witnesses]);
  return new Map([...usage].map(([id, count]) => [id, { ...count, members: rows.length, first: undefined }]));
}

function readWitnesses({ context, policy }: Sources, budget: Budget, names: string[]): Promise<Occupant[]> {
  return mapLimited(names, { limit: CONCURRENCY }, async (name) => {
    const node = await context.kube.share(`node ${name}`, (kube) => getNode(kube, name));
    const { places = [] } = node ? contenderOf(node, { policy, now: currentTime(context) }) : {};
    return { name, places: places.filter((place) => budgetId(place.budget) === budgetId(budget)) };
  });
}
