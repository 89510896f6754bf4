/** The second part of `npm start`: an edit steps through a small fleet, a bad one stops by itself, and is reverted. */

import { print } from "../cli/terminal.ts";
import { API_VERSION } from "../shared/api/keys.ts";
import { conditionOf, isReady, type Node, nameOf } from "../shared/api/node.ts";
import { sleep } from "../shared/base/async.ts";
import { dig } from "../shared/base/json.ts";
import { getNode } from "../shared/kube/nodes.ts";
import { PATHS, pathOf } from "../shared/kube/paths.ts";
import type { ControlPlane } from "./control-plane.ts";
import { heading } from "./demo-view.ts";
import { drover, POLICY_CACHE_MS } from "./install.ts";
import { kubeletNode, register } from "./kubelet.ts";
import { must, waitFor } from "./processes.ts";

const NAMES = ["web-1", "web-2", "web-3", "web-4"];
const LABEL = "example.com/config";

export async function demonstrateRollout(plane: ControlPlane): Promise<void> {
  const apply = async (config: string): Promise<void> => {
    const spec = {
      nodes: { names: ["web-*"] },
      deletionPolicy: "Withdraw",
      rollout: { maxNodes: 2, soak: "1s" },
      template: { labels: { [LABEL]: config } },
    };
    await must(
      plane.kubectl(
        ["apply", "-f", "-"],
        JSON.stringify({ apiVersion: API_VERSION, kind: "NodeGroup", metadata: { name: "web" }, spec }),
      ),
    );
  };
  await apply("v1");
  await sleep(POLICY_CACHE_MS);
  for (const name of NAMES) await register(plane, kubeletNode(name));

  heading(
    "Four Nodes have example.com/config=v1. The group has rollout: {maxNodes: 2, soak: 1s}, and is edited to v2.",
  );
  await apply("v2");
  await showUntil(plane, "Ready");
  heading("A bad edit: the value `broken` makes a Node unready. It gets no further than the first two.");
  await apply("broken");
  await showUntil(plane, "Stalled");
  heading("$ drover rollout status web");
  process.stdout.write(await must(drover(["rollout", "status", "web", "--kubeconfig", plane.kubeconfig("admin")])));
  heading("The edit is reverted, as by git revert. The harmed Nodes take that at once.");
  await apply("v2");
  await showUntil(plane, "Ready");
}

/** Prints the fleet whenever it changes, until the group has that condition. */
async function showUntil(plane: ControlPlane, condition: string): Promise<void> {
  let shown = "";
  await waitFor(`the group to be ${condition}`, async () => {
    const group = await plane.admin.request<Node>({ path: pathOf(PATHS.nodeGroups, "web") });
    const cells: string[] = [];
    for (const name of NAMES) cells.push(await actAsKubelet(plane, (await getNode(plane.admin, name)) as Node));
    if (cells.join() !== shown) print(`  ${cells.join("")}`.trimEnd());
    shown = cells.join();
    return (
      dig(group, "status", "observedGeneration") === group.metadata.generation &&
      conditionOf(group, condition)?.status === "True"
    );
  });
}

/** Reports the Node as unready while it has the bad value, and returns its cell. */
async function actAsKubelet(plane: ControlPlane, node: Node): Promise<string> {
  const config = node.metadata.labels?.[LABEL];
  const isWell = config !== "broken";
  if (isReady(node) !== isWell) {
    const body = { status: { conditions: [{ type: "Ready", status: isWell ? "True" : "False" }] } };
    await plane
      .kubelet(nameOf(node))
      .request({ method: "PATCH", path: pathOf(PATHS.nodes, nameOf(node), "status"), body, as: "strategicPatch" });
  }
  return `${nameOf(node)}: ${config}${isWell ? "" : ", NotReady"}`.padEnd(26);
}
