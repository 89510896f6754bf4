/** Where the real scheduler puts the pods of the chart and of the examples. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadAll } from "js-yaml";
import { describe, expect, it } from "vitest";
import { isolated, ROOT } from "../../sandbox/install.ts";
import { kubeletNode } from "../../sandbox/kubelet.ts";
import { installHelm } from "../../sandbox/kubelets/tools.ts";
import { must, run, waitFor } from "../../sandbox/processes.ts";
import { conditionOf } from "../../shared/api/node.ts";
import { JOIN } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { scratch } from "../support/scratch.ts";
import { optional } from "./support/tools.ts";

const helm = await optional("Helm", () => installHelm(process.env, console.error));
const { dir } = scratch();

const PODS = "/api/v1/namespaces/default/pods";
const WITH_KARPENTER = "--api-versions=karpenter.sh/v1";
const KARPENTER = { labels: { "karpenter.sh/nodepool": "default" } };
const tainted = (...keys) => ({ taints: keys.map((key) => ({ key, effect: "NoSchedule" })) });

function podIn(text) {
  const { spec } = loadAll(text).find((object) => /^(Deployment|CronJob)$/.test(object?.kind));
  return (spec.jobTemplate?.spec ?? spec).template;
}
const example = (name) => podIn(readFileSync(join(ROOT, "examples/kubernetes", name), "utf8"));
async function chart(...flags) {
  const only = `--show-only=templates/${flags.includes("--set=mode=cronjob") ? "cronjob" : "deployment"}.yaml`;
  const args = ["template", "drover", join(ROOT, "charts/drover"), "--kube-version=1.34.0", only, ...flags];
  return podIn(await must(run(helm, args, { env: isolated({ HOME: dir }) })));
}

describe.skipIf(!helm)("Drover's pods", () => {
  it("have the same preferences in the examples as in the chart", async () => {
    const preferred = ({ spec }) => spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution;
    const wanted = preferred(await chart());
    expect([example("deployment.yaml"), example("cronjob.yaml")].map(preferred)).toEqual([wanted, wanted]);
    // Karpenter launches no Node for a pod whose heaviest preference shuns its label.
    const shunning = wanted.find((term) => JSON.stringify(term).includes("karpenter.sh/nodepool"));
    expect(shunning.weight).toBeLessThan(Math.max(...wanted.map(({ weight }) => weight)));
  });

  describeCluster("before the scheduler", { scheduler: true, controllerManagerFlags: false }, (cluster) => {
    let count = 0;

    /** Returns the pod's Node, or `undefined` if it fits none. */
    async function place({ metadata, spec: { serviceAccountName: _, ...spec } }) {
      const name = `pod-${count++}`;
      await cluster.post(PODS, { metadata: { ...metadata, name }, spec });
      const pod = await waitFor(`an answer for ${name}`, async () => {
        const stored = await cluster.get(`${PODS}/${name}`);
        return conditionOf(stored, "PodScheduled") && stored;
      });
      return pod.spec.nodeName;
    }

    /** `busy` gives a Node a pod that takes three quarters of it, so that the scheduler would rather use another. */
    async function addNodes(nodes) {
      for (const [name, { labels, taints = [], unschedulable, busy }] of Object.entries(nodes)) {
        const id = `node-${count++}`;
        const size = { cpu: "4", memory: "8Gi", pods: "110" };
        const status = { capacity: size, allocatable: size };
        await cluster.post(
          "/api/v1/nodes",
          kubeletNode(name, { labels: { ...labels, id, "kubernetes.io/os": "linux" }, status }),
        );
        // With no controller manager, nothing else lifts the taint that a Node gets as it is created.
        await cluster.patch(`/api/v1/nodes/${name}`, { spec: { taints, unschedulable } });
        // Once this pod is placed, the scheduler knows the Node as it is now.
        const resources = { requests: busy && { cpu: "3", memory: "6Gi" } };
        const tolerations = [...taints, { key: "node.kubernetes.io/unschedulable" }].map(({ key }) => ({
          key,
          operator: "Exists",
        }));
        const spec = { nodeSelector: { id }, tolerations, containers: [{ name: "main", image: "pause", resources }] };
        await cluster.post(PODS, { metadata: { name: id }, spec });
        await waitFor(name, async () => (await cluster.get(`${PODS}/${id}`)).spec.nodeName);
      }
    }

    it("take the lasting Nodes, though these are busy and the others are empty", async () => {
      await addNodes({
        a: { busy: true },
        b: { busy: true },
        karpenter: KARPENTER,
        eks: { labels: { "eks.amazonaws.com/capacityType": "SPOT" } },
        gke: { labels: { "cloud.google.com/gke-spot": "true" } },
        aks: { labels: { "kubernetes.azure.com/scalesetpriority": "spot" } },
      });
      const pod = await chart();
      expect([await place(pod), await place(pod)].sort()).toEqual(["a", "b"]);
      expect(await place(await chart("--set=mode=cronjob"))).toMatch(/^[ab]$/);
    });

    it("keep apart rather than share the only lasting Node, and shun one that is being removed", async () => {
      const leaving = { labels: { "node.kubernetes.io/exclude-from-external-load-balancers": "true" } };
      await addNodes({ lasting: {}, karpenter: { ...KARPENTER, busy: true }, leaving });
      const pod = await chart();
      expect([await place(pod), await place(pod)]).toEqual(["lasting", "karpenter"]);
    });

    it("all start on one Node of Karpenter's that is cordoned and has the join taint, also in an update", async () => {
      await addNodes({ only: { ...KARPENTER, ...tainted(JOIN), unschedulable: true } });
      const pod = await chart(WITH_KARPENTER);
      for (const one of [pod, pod, pod, await chart(WITH_KARPENTER, "--set=mode=cronjob")])
        expect(await place(one)).toBe("only");
    });

    it("do not tolerate the autoscalers' removal taints beside Karpenter, which would not evict them", async () => {
      await addNodes({ a: tainted("karpenter.sh/disrupted"), b: tainted("ToBeDeletedByClusterAutoscaler") });
      for (const pod of [
        await chart(WITH_KARPENTER),
        await chart(WITH_KARPENTER, "--set=mode=cronjob"),
        await chart("--set=karpenter=true"),
        await chart(WITH_KARPENTER, '--set-json=tolerations=[{"operator":"Exists"}]'),
        await chart(WITH_KARPENTER, "--set-json=tolerations=[]"),
        example("deployment.yaml"),
        example("cronjob.yaml"),
      ])
        expect(await place(pod)).toBeUndefined();
      await addNodes({ c: {} });
      expect(await place(await chart(WITH_KARPENTER))).toBe("c");
    });

    it("start behind any taint where there is no Karpenter to bring a new Node", async () => {
      await addNodes({ only: tainted("dedicated") });
      expect(await place(await chart())).toBe("only");
      expect(await place(await chart(WITH_KARPENTER, "--set=karpenter=false"))).toBe("only");
    });

    it("follow the value affinity, and still keep apart and off virtual Nodes", async () => {
      const labels = { pool: "system" };
      await addNodes({ other: {}, virtual: { labels: { ...labels, type: "virtual-kubelet" } } });
      const nodeSelectorTerms = [{ matchExpressions: [{ key: "pool", operator: "In", values: ["system"] }] }];
      const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
      const pod = await chart(`--set-json=affinity=${JSON.stringify(affinity)}`);
      expect(await place(pod)).toBeUndefined();
      await cluster.remove(PODS);
      await addNodes({ a: { labels }, b: { labels, busy: true } });
      expect([await place(pod), await place(pod)]).toEqual(["a", "b"]);
    });
  });
});
