/** The last part of `npm start`: an edit that would leave a Deployment with no Node is held before it reaches one. */

import { print } from "../cli/terminal.ts";
import { API_VERSION } from "../shared/api/keys.ts";
import { conditionOf, type Node } from "../shared/api/node.ts";
import type { Pod } from "../shared/api/pod.ts";
import { sleep } from "../shared/base/async.ts";
import { plural } from "../shared/base/text.ts";
import { listAll } from "../shared/kube/list.ts";
import { getNode } from "../shared/kube/nodes.ts";
import { PATHS, pathOf } from "../shared/kube/paths.ts";
import type { ControlPlane } from "./control-plane.ts";
import { heading } from "./demo-view.ts";
import { POLICY_CACHE_MS } from "./install.ts";
import { kubeletNode, register } from "./kubelet.ts";
import { must, waitFor } from "./processes.ts";

const NAMES = ["shop-1", "shop-2", "shop-3"];
const LABELS = { "example.com/team": "shop" };
const REPLICAS = 6;

const NAMESPACE = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } };
const DEPLOYMENT = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "cart", namespace: "shop" },
  spec: {
    replicas: REPLICAS,
    selector: { matchLabels: { app: "cart" } },
    template: {
      metadata: { labels: { app: "cart" } },
      spec: { nodeSelector: LABELS, containers: [{ name: "cart", image: "example.com/cart" }] },
    },
  },
};

export async function demonstrateHold(plane: ControlPlane): Promise<void> {
  const apply = (...items: object[]): Promise<string> =>
    must(plane.kubectl(["apply", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items })));
  await apply(groupWith({ labels: LABELS }), NAMESPACE);
  await sleep(POLICY_CACHE_MS);
  for (const name of NAMES) await register(plane, kubeletNode(name));
  await waitFor("the Nodes to take pods", async () => (await Promise.all(NAMES.map(taintsOn))).flat().length === 0);
  await apply(DEPLOYMENT);
  await waitFor("the scheduler", async () => (await placedPods()).length === REPLICAS);

  heading("The Deployment shop/cart selects the Nodes of the group shop, which has no rollout.");
  await showFleet();
  heading("A mistake: the group gains the taint dedicated=shop:NoExecute, which those pods do not tolerate.");
  await apply(groupWith({ labels: LABELS, taints: [{ key: "dedicated", value: "shop", effect: "NoExecute" }] }));
  const { reason, message } = await waitFor("the group to be Stalled", async () =>
    conditionOf(await plane.admin.request<Node>({ path: pathOf(PATHS.nodeGroups, "shop") }), "Stalled"),
  );
  print(`  Stalled (${reason}): ${message}`, "red");
  await showFleet();

  async function taintsOn(name: string): Promise<string[]> {
    return (await getNode(plane.admin, name))?.spec?.taints?.map(({ key }) => key) ?? [];
  }

  async function placedPods(): Promise<Pod[]> {
    const pods = await listAll<Pod>(plane.admin, "/api/v1/namespaces/shop/pods");
    return pods.filter(({ metadata, spec }) => spec?.nodeName && !metadata.deletionTimestamp);
  }

  async function showFleet(): Promise<void> {
    const pods = await placedPods();
    for (const name of NAMES) {
      const count = pods.filter(({ spec }) => spec?.nodeName === name).length;
      print(`  ${name}: ${plural(count, "pod")}, ${plural((await taintsOn(name)).length, "taint")}`);
    }
  }
}

function groupWith(template: object): object {
  const spec = { nodes: { names: ["shop-*"] }, template };
  return { apiVersion: API_VERSION, kind: "NodeGroup", metadata: { name: "shop" }, spec };
}
