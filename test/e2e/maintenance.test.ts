import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { expect, it, onTestFinished } from "vitest";
import { ROOT } from "../../sandbox/install.ts";
import { TEST_IMAGE } from "../../sandbox/kubelets/tools.ts";
import { disruptionBudget, startKubeletCluster, workload, ZONE } from "../support/kubelets.ts";

const example = (name) => readFileSync(join(ROOT, "examples/maintenance", name), "utf8");
const LIB = { volume: { name: "lib", hostPath: { path: "/var/lib" } }, mount: { name: "lib", mountPath: "/lib" } };

/** The example's DaemonSet, with an image that can be had here. It asks for its reboot by a file on the machine. */
function rebooter() {
  const daemonSet = load(example("reboot.yaml").replace(/&& sync\n.*/, "/lib/reboot"));
  const { spec } = daemonSet.spec.template;
  const [container] = spec.containers;
  Object.assign(spec, { hostPID: false, volumes: [...spec.volumes, LIB.volume] });
  Object.assign(container, {
    image: TEST_IMAGE,
    securityContext: undefined,
    volumeMounts: [...container.volumeMounts, LIB.mount],
  });
  return daemonSet;
}

/** One pod that is tied to its Node and slow to become Ready, with no PodDisruptionBudget. */
function storageOn(node) {
  const labels = { app: "storage", node };
  const deployment = workload("Deployment", `storage-${node}`, {
    selector: { matchLabels: labels },
    pod: {
      nodeSelector: { "kubernetes.io/hostname": node },
      tolerations: [{ key: "disks" }],
      terminationGracePeriodSeconds: 1,
    },
    container: {
      readinessProbe: { exec: { command: ["test", "-e", "/bin"] }, initialDelaySeconds: 6, periodSeconds: 1 },
    },
  });
  deployment.spec.template.metadata.labels = labels;
  return deployment;
}

it("takes two zones through a drain and a reboot, and never has two storage pods down", async () => {
  const cluster = await startKubeletCluster();
  const zones = { n1: "b", n2: "a", n3: "b", n4: "a" };
  const names = Object.keys(zones);
  const machines = await Promise.all(names.map((name) => cluster.boot(name, { labels: { [ZONE]: zones[name] } })));
  await cluster.kubectl("taint", "node", "n3", "disks:NoSchedule");
  const job = workload("Job", "report", {
    selector: undefined,
    pod: { nodeName: "n2", restartPolicy: "Never", volumes: [LIB.volume] },
    container: { command: ["sh", "-c", "until test -e /lib/done; do sleep 0.2; done"], volumeMounts: [LIB.mount] },
  });
  await cluster.apply(
    load(example("group.yaml").replace("for: 2m", "for: 2s")),
    rebooter(),
    ...names.map(storageOn),
    workload("Deployment", "web", { replicas: 4 }),
    disruptionBudget("web", 3),
    { ...job, apiVersion: "batch/v1" },
  );
  await Promise.all([cluster.awaitPods("web", 4), cluster.awaitPods("storage", 4), cluster.awaitPods("report", 1)]);
  const [web, storage, report] = await Promise.all(["web", "storage", "report"].map(cluster.auditPods));

  const reboots = [];
  const timer = setInterval(() => {
    for (const [index, machine] of machines.entries()) {
      if (!existsSync(join(machine.lib, "reboot"))) continue;
      rmSync(join(machine.lib, "reboot"));
      reboots.push(names[index]);
      machine.reboot();
    }
  }, 200);
  onTestFinished(() => clearInterval(timer));
  await cluster.apply(load(example("request.yaml")));

  const status = async () => (await cluster.drover(["maintenance", "status"], { identity: "admin" })).stdout;
  await expect
    .poll(status, { interval: 1000, timeout: 120_000 })
    .toMatch(/n2 +Draining +1 pod left: default\/report.* \(to finish by itself\)/);
  writeFileSync(join(machines[1].lib, "done"), "");

  await cluster.kubectl("wait", "--for=condition=Complete", "nodemaintenance/kernel-update", "--timeout=240s");
  expect(reboots).toEqual(["n2", "n4", "n1", "n3"]);
  expect([storage.stopped.size, storage.fewest, web.fewest >= 3, [...report.stopped]]).toEqual([4, 3, true, []]);
  expect(await cluster.cordoned()).toEqual([]);
}, 420_000);
