/** Bad edits in the midst of a storm, to a pool of their own: one that strands a pod, and one that harms its Nodes. */

import { must, waitFor } from "../../sandbox/processes.ts";
import { sleep } from "../../shared/base/async.ts";
import { textIn } from "../../shared/kube/config-map.ts";
import { parseAccepted } from "../../shared/store/rollouts.ts";
import { CONFIG_MAPS } from "../support/actions.ts";
import { group } from "../support/builders.ts";

export const GUARDED = ["g0", "g1", "g2", "g3"];
export const MAX_HARMED = 2;
const POOL = { labels: { pool: "guarded" } };

/** A pod selects the label `home`, and a Node with `guard=bad` is not healthy. */
function guarded(labels, onFailure) {
  return group("guarded", {
    nodes: { matchLabels: POOL.labels },
    template: { labels },
    rollout: { maxNodes: MAX_HARMED, soak: "1s", healthy: { not: { matchLabels: { guard: "bad" } } }, onFailure },
  });
}

/** The pool finishes its first revision before the storm, so that there is one to go back to. */
export async function preparePool(cluster) {
  await cluster.apply(guarded({ guard: "good", home: "x" }));
  await cluster.policyTakesEffect();
  await cluster.joinAll(GUARDED, () => POOL);
  const spec = { nodeSelector: { home: "x" }, tolerations: [{ operator: "Exists" }] };
  await cluster.pod("tenant", GUARDED.at(-1), { spec });
  await waitFor("the first revision to finish", async () => {
    await must(cluster.drover(["reconcile"]));
    return (await stateIn(cluster)).finished;
  });
}

async function stateIn(cluster) {
  return parseAccepted(textIn(await cluster.get(`${CONFIG_MAPS}/drover-accepted`))).states.get("guarded");
}

/** One step is a hold, a stall that outlasts a replacement, and an undo, by command and by `onFailure` in turn. */
export function blunderer({ cluster, audit, counts }) {
  const state = () => stateIn(cluster);
  // What a killed function reserved lasts two minutes, and a whole sweep under faults may take as long.
  const until = (what, holds) => waitFor(what, () => sleep(300).then(holds), undefined, 480_000);
  const bad = { guard: "bad", home: "x" };
  return async () => {
    await cluster.apply(guarded({ guard: "stranding" }));
    await until("the edit to be held", async () => (await state()).hold?.reason === "WorkloadStranded");
    counts.holds++;

    audit.harmed.clear();
    await cluster.apply(guarded(bad));
    await until("the rollout to stall", async () => (await state()).failed?.length >= MAX_HARMED);
    const { name } = (await state()).failed.find(({ name }) => name !== GUARDED.at(-1));
    await cluster.remove(`/api/v1/nodes/${name}`);
    await cluster.join(name, POOL);
    await cluster.drover(["reconcile"]);
    counts.stalls++;

    if (counts.undos % 2) await cluster.apply(guarded(bad, "Undo"));
    else await must(cluster.drover(["rollout", "undo", "guarded"], { identity: "admin" }));
    const isBack = (name) => audit.latest.get(name)?.metadata.labels.guard === "good";
    await until("the edit to be undone", async () => (await state()).undone && GUARDED.every(isBack));
    counts.undos++;
  };
}
