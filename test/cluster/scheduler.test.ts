/** The engine and the real kube-scheduler are asked about the same pods and Nodes, and must give the same answers. */
import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { kubeletNode } from "../../sandbox/kubelet.ts";
import { waitFor } from "../../sandbox/processes.ts";
import { conditionOf, nameOf } from "../../shared/api/node.ts";
import { mapLimited } from "../../shared/base/async.ts";
import { catalogOf } from "../../shared/engine/fit/catalog.ts";
import { findUnfit, siteOfNode } from "../../shared/engine/fit/fit.ts";
import { placementOf } from "../../shared/engine/fit/placement.ts";
import { requestsOf } from "../../shared/engine/fit/requests.ts";
import { ignoreStatus } from "../../shared/kube/api-error.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { seeded } from "../support/arbitraries.ts";
import { describeCluster } from "../support/cluster.ts";
import {
  ALWAYS_FITTING,
  DECIDING,
  NEVER_FITTING,
  NO_LABEL_VALUES,
  OVERHEAD,
  OWN_NAME,
  REQUESTING,
} from "../support/placements.ts";

const PODS = "/api/v1/namespaces/default/pods";
const CLAIMS = "/api/v1/namespaces/default/persistentvolumeclaims";
const VOLUMES = "/api/v1/persistentvolumes";
/** With no controller manager, every Node keeps the taint that it gets as it is created. */
const NOT_READY = { key: "node.kubernetes.io/not-ready", operator: "Exists" };

const draw = (arbitrary, count) => fc.sample(arbitrary, { ...seeded(count), unbiased: true });
const inParallel = (items, work) => mapLimited(items, { limit: 8 }, work);

/** The pod may run on the Node of this name only, so that the scheduler's answer is about that pair. */
function podFor(name, { containers = [{}], initContainers, nodeSelector, tolerations = [], ...spec }) {
  const named = (prefix, list) => list?.map((one, index) => ({ name: prefix + index, image: "pause", ...one }));
  return {
    metadata: { name, labels: { app: name } },
    spec: {
      ...spec,
      containers: named("main", containers),
      initContainers: named("init", initContainers),
      nodeSelector: { ...nodeSelector, "kubernetes.io/hostname": name },
      tolerations: [...tolerations, NOT_READY],
    },
  };
}

describeCluster("the scheduler", { scheduler: true, controllerManagerFlags: false }, (cluster) => {
  let pairCount = 0;

  beforeAll(async () => {
    const heavy = { metadata: { name: "heavy" }, handler: "heavy", overhead: { podFixed: OVERHEAD } };
    await cluster.post("/apis/node.k8s.io/v1/runtimeclasses", heavy);
    await waitFor("the RuntimeClass", () => dryRun({ runtimeClassName: "heavy" }));
  });

  const dryRun = (spec) =>
    cluster.plane.admin.request({ method: "POST", path: PODS, query: { dryRun: "All" }, body: podFor("dry", spec) });

  async function bindVolume(name, nodeSelectorTerms) {
    const [accessModes, size] = [["ReadWriteOnce"], { storage: "1Gi" }];
    await cluster.post(CLAIMS, {
      metadata: { name, annotations: { "pv.kubernetes.io/bind-completed": "yes" } },
      spec: { accessModes, resources: { requests: size }, volumeName: name },
    });
    return cluster.post(VOLUMES, {
      metadata: { name },
      spec: {
        accessModes,
        capacity: size,
        csi: { driver: "example.com", volumeHandle: name },
        claimRef: { namespace: "default", name },
        nodeAffinity: nodeSelectorTerms && { required: { nodeSelectorTerms } },
      },
    });
  }

  /** Stores the pair's Node and volumes, and returns them with the pod that is yet to be created. */
  async function prepare(pair) {
    const name = `pair-${pairCount++}`;
    const { spec, node, volumes: terms = [] } = JSON.parse(JSON.stringify(pair).replaceAll(OWN_NAME, name));
    const { labels, taints, status } = node;
    const volumes = await Promise.all(terms.map((one, index) => bindVolume(`${name}-${index}`, one)));
    const mounts = volumes.map(nameOf).map((claimName) => ({ name: claimName, persistentVolumeClaim: { claimName } }));
    return {
      node: await cluster.post(PATHS.nodes, kubeletNode(name, { labels, spec: { taints }, status })),
      volumes,
      pod: podFor(name, { ...spec, volumes: mounts }),
    };
  }

  /** Returns each pair as it is stored, with the scheduler's answer in `fits`. */
  async function schedule(pairs) {
    const prepared = await inParallel(pairs, prepare);
    // The scheduler learns of objects in order, so once it has placed this pod, it knows every Node and volume.
    const last = await prepare({ spec: {}, node: {}, volumes: [null] });
    await cluster.post(PODS, last.pod);
    await waitFor("the scheduler", async () => (await cluster.get(`${PODS}/${nameOf(last.pod)}`)).spec.nodeName);

    await inParallel(prepared, ({ pod }) => cluster.post(PODS, pod));
    return inParallel(prepared, async (pair) => {
      const pod = await waitFor(`an answer for ${JSON.stringify(pair.pod)}`, async () => {
        const stored = await cluster.get(`${PODS}/${nameOf(pair.pod)}`);
        return (stored.spec.nodeName || conditionOf(stored, "PodScheduled")?.reason === "Unschedulable") && stored;
      });
      return { ...pair, pod, fits: !!pod.spec.nodeName };
    });
  }

  /** Expects the same answer for every pair, and returns the share of them that fit. */
  async function compare(pairs) {
    const answers = await schedule(pairs);
    const differences = answers.flatMap(({ pod, node, volumes, fits }, index) => {
      const site = { name: nameOf(node), labels: new Map(Object.entries(node.metadata.labels)), ...node.spec };
      const why = findUnfit(placementOf(pod, catalogOf({ persistentVolumes: volumes })), site)?.why;
      const scheduler = conditionOf(pod, "PodScheduled").message ?? "it fits";
      return fits === !why ? [] : JSON.stringify({ ...pairs[index], scheduler, drover: why ?? "it fits" });
    });
    expect(differences).toEqual([]);
    return answers.filter(({ fits }) => fits).length / answers.length;
  }

  it.each(Object.keys(DECIDING))("agrees on %s", async (rule) => {
    const share = await compare(draw(DECIDING[rule], 24));
    expect(Math.min(share, 1 - share), "the share of the rarer answer").toBeGreaterThan(0.15);
  });

  it.each(Object.keys(NEVER_FITTING))("agrees that no Node meets %s", async (rule) => {
    expect(await compare(draw(NEVER_FITTING[rule], 16))).toBe(0);
  });

  it.each(Object.keys(ALWAYS_FITTING))("agrees that %s rule out no Node", async (rule) => {
    expect(await compare(draw(ALWAYS_FITTING[rule], 12))).toBe(1);
  });

  it("agrees that no Node meets a term with a sign or another bad value, where such a pod can be stored", async () => {
    const pairs = draw(NO_LABEL_VALUES, 12);
    const stored = await inParallel(pairs, ({ spec }) => ignoreStatus([422], dryRun(spec)));
    if (stored.some(Boolean)) expect(await compare(pairs)).toBe(0);
    else await expect(dryRun(pairs[0].spec)).rejects.toThrow("a valid label must be");
  });

  it.each(Object.keys(REQUESTING))("counts %s to the last millicore and byte", async (rule) => {
    // Each pod is offered a Node with exactly what the engine says it needs, and for each resource one with a unit less.
    const offers = await inParallel(draw(REQUESTING[rule], 6), async (spec) => {
      const requests = [...requestsOf(await dryRun(spec))];
      return [undefined, ...requests.map(([name]) => name)].map((lacking) => {
        const amounts = requests.map(([name, amount]) => {
          const [scale, unit] = name === "cpu" ? [1000, "m"] : [1, ""];
          return [name, `${Math.round(amount * scale) - (name === lacking ? 1 : 0)}${unit}`];
        });
        const allocatable = { pods: "1", ...Object.fromEntries(amounts) };
        return { spec, node: { status: { allocatable, capacity: allocatable } }, isEnough: !lacking };
      });
    });
    const pairs = offers.flat();
    const answers = await schedule(pairs);
    const differences = answers.flatMap(({ pod, node, fits }, index) =>
      fits === pairs[index].isEnough && fits === !findUnfit(placementOf(pod, catalogOf({})), siteOfNode(node))
        ? []
        : JSON.stringify({ ...pairs[index], fits }),
    );
    expect(differences).toEqual([]);
    expect(new Set(answers.map(({ fits }) => fits))).toEqual(new Set([true, false]));
  });
});
