/** Fetches what the engine needs to say which pods a plan would remove. */

import { setOrDelete } from "../api/fields.ts";
import { keyOf, nameOf } from "../api/node.ts";
import type { Pod } from "../api/pod.ts";
import { mapLimited } from "../base/async.ts";
import { messageOf } from "../base/errors.ts";
import { append } from "../base/lists.ts";
import { covers, daemonSetOf, type Harm, harmTo, type Prospect, prospectOf } from "../engine/index.ts";
import { listPages } from "../kube/list.ts";
import { PATHS } from "../kube/paths.ts";
import { listPodsOn } from "../kube/pods.ts";
import type { Policy } from "../policy/policy.ts";
import { CONCURRENCY, type ReconcileContext } from "./context.ts";
import { readDisruptionBudgets } from "./drain/pods.ts";
import type { Preview } from "./result.ts";

/** Past this many Nodes, one list of all pods is cheaper than one for each. */
const MOST_LISTS = 50;

/** By Node. A list that fails is named under `failures`. */
export async function previewHarm(
  context: ReconcileContext,
  previews: readonly Preview[],
  policy: Policy,
): Promise<{ harm: Map<string, Harm[]>; failures: string[] }> {
  const prospects = new Map<string, Prospect>();
  for (const { node, plan } of previews) setOrDelete(prospects, nameOf(node), prospectOf(node, plan, policy));
  const harmed: [Pod, Omit<Harm, "budgets">][] = [];
  const failures = new Set<string>();
  const fail = (error: unknown): undefined =>
    void failures.add(`the pods that it would remove are not all shown: ${messageOf(error)}`);

  async function judge(pods: readonly Pod[]): Promise<void> {
    for (const pod of pods) {
      const [prospect, id] = [prospects.get(pod.spec?.nodeName ?? ""), daemonSetOf(pod)];
      const found = prospect && harmTo(pod, prospect, id ? await context.lookup.daemonSet(id).catch(fail) : undefined);
      if (found) harmed.push([pod, found]);
    }
  }
  async function judgeAll(): Promise<void> {
    if (prospects.size > MOST_LISTS)
      for await (const { items } of listPages<Pod>(context.kube, PATHS.pods)) await judge(items);
    else
      await judge(
        (
          await mapLimited([...prospects.keys()], { limit: CONCURRENCY }, (name) => listPodsOn(context.kube, name))
        ).flat(),
      );
  }
  await judgeAll().catch(fail);

  const { budgets, failures: more } = await readDisruptionBudgets(
    context.kube,
    harmed.map(([pod]) => pod),
  );
  const harm = new Map<string, Harm[]>();
  for (const [pod, found] of harmed) {
    append(harm, pod.spec?.nodeName ?? "", {
      ...found,
      budgets: budgets.filter((budget) => covers(budget, pod)).map(keyOf),
    });
  }
  return { harm, failures: [...failures, ...more] };
}
