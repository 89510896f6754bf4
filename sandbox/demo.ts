/**
 * `npm start`: Nodes join a throwaway real cluster, and come out in their groups' shape. Then edits roll out,
 * and a mistake is held.
 */

import { join } from "node:path";
import { print, tell, warn } from "../cli/terminal.ts";
import { JOIN_TAINT } from "../shared/api/keys.ts";
import { nameOf } from "../shared/api/node.ts";
import { sleep } from "../shared/base/async.ts";
import { messageOf } from "../shared/base/errors.ts";
import { getNode } from "../shared/kube/nodes.ts";
import { type ControlPlane, startControlPlane } from "./control-plane.ts";
import { demonstrateHold } from "./demo-hold.ts";
import { demonstrateRollout } from "./demo-rollout.ts";
import { showStep } from "./demo-view.ts";
import { CLI, drover, installDrover, POLICY_CACHE_MS, ROOT, startServe } from "./install.ts";
import { kubeletNode, register } from "./kubelet.ts";
import { must, waitFor } from "./processes.ts";
import { findPrograms, type Programs } from "./programs.ts";
import { replay } from "./replay.ts";

const POLICY = join(ROOT, "examples", "policy");

const NODES = [
  kubeletNode("worker-1", { labels: { "example.com/group": "workers" } }),
  kubeletNode("gpu-1", {
    labels: { "example.com/group": "gpu" },
    spec: { taints: [{ key: "example.com/someone-elses", effect: "PreferNoSchedule" }] },
  }),
  kubeletNode("stray-1"),
];

async function demonstrate(plane: ControlPlane): Promise<void> {
  tell("Installing Drover, with the policy in examples/policy");
  await installDrover(plane);
  const { webhookUrl } = await startServe(plane, { identity: "serve", flags: ["--sweep-interval", "1m"] });
  await installDrover(plane, ["--webhook-url", webhookUrl]);
  await must(plane.kubectl(["apply", "-f", POLICY]));
  await sleep(POLICY_CACHE_MS);

  for (const sent of NODES) {
    const stored = await register(plane, sent);
    const settled = await waitFor(`${nameOf(sent)} to join`, async () => {
      const node = await getNode(plane.admin, nameOf(sent));
      const waits = node?.spec?.taints?.some(({ key }) => key === JOIN_TAINT || key === "node.kubernetes.io/not-ready");
      return waits ? undefined : node;
    });
    print();
    print(`${nameOf(sent)}`, "bold");
    showStep("Before, as its kubelet registers it:", sent);
    showStep("As it is stored, with what a kubelet may set:", stored, sent);
    showStep("After the controller manager's first writes:", settled, stored);
  }
  print();
  print("$ drover nodes", "bold");
  process.stdout.write(await must(drover(["nodes", "--kubeconfig", plane.kubeconfig("admin")])));
  await demonstrateRollout(plane);
  await demonstrateHold(plane);
}

async function runCluster(programs: Programs): Promise<void> {
  tell("Starting etcd, kube-apiserver, kube-controller-manager and kube-scheduler on loopback");
  const interrupted = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  const plane = await startControlPlane(programs, {
    scheduler: true,
    controllerManagerFlags: ["--controllers=deployment,replicaset"],
  });
  try {
    const finished = await Promise.race([demonstrate(plane).then(() => true), interrupted.then(() => false)]);
    if (!finished || !process.stdout.isTTY) return;
    print();
    print("The cluster stays up until you press Ctrl-C. In another terminal:");
    print(`  export KUBECONFIG=${plane.kubeconfig("admin")}`);
    print(`  ${programs.kubectl} get nodes,nodegroups`);
    print(`  ${CLI} explain gpu-1`);
    print(`  ${CLI} rollout status shop`);
    await interrupted;
  } finally {
    await plane.stop();
  }
}

const programs = await findPrograms(process.env, tell).catch((error) => warn(messageOf(error)));
if (programs) {
  await runCluster(programs);
  // After an interruption, the demonstration may still be polling a cluster that is gone.
  process.exit();
}
print("No cluster runs here. This is a replay of recorded admissions through the real webhook handler.", "bold");
await replay(POLICY);
