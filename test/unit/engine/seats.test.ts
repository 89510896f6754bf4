/** How many of a workload's pods the Nodes can take, where limits combine or volumes and devices run out. */
import { expect, it } from "vitest";
import { factsFrom, reviewInMemory } from "../../../shared/engine/index.ts";
import { group, taint } from "../../support/builders.ts";
import { NOW, node, policyOf } from "../../support/engine.ts";

const [HOST, ZONE] = ["kubernetes.io/hostname", "topology.kubernetes.io/zone"];
const OWN = { labelSelector: { matchLabels: { app: "web" } } };
const DRA = "resource.k8s.io/v1";

const podsOn = (names, spec) =>
  names.map((nodeName, index) => ({
    metadata: {
      name: `web-${index}`,
      uid: `web-${index}`,
      namespace: "shop",
      labels: { app: "web" },
      ownerReferences: [{ kind: "Rollout", name: "web", controller: true }],
    },
    spec: { nodeName, ...spec },
    status: { phase: "Running" },
  }));

/** Why a taint on the Node a1 is held. The first letter of a Node's name is its zone. */
function whyHeld(names, workloads) {
  const nodes = names.map((name) => node({ name, labels: { [HOST]: name, [ZONE]: name[0] } }));
  const edit = group("g", { nodes: { matchLabels: { [HOST]: "a1" } }, template: { taints: [taint("new")] } });
  const input = { nodes, policy: policyOf(edit), now: NOW, workloads };
  return reviewInMemory({ ...input, facts: factsFrom(input) }).found.map(({ why }) => why);
}

const apart = (...keys) => ({
  affinity: {
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: keys.map((topologyKey) => ({ topologyKey, ...OWN })),
    },
  },
});
const spread = (...keys) => ({
  topologySpreadConstraints: keys.map((topologyKey) => ({
    topologyKey,
    maxSkew: 1,
    whenUnsatisfiable: "DoNotSchedule",
    nodeTaintsPolicy: "Honor",
    ...OWN,
  })),
});

it.each([
  ["an anti-affinity on hosts after it", apart(ZONE, HOST)],
  ["an anti-affinity on hosts before it", apart(HOST, ZONE)],
  ["a spread over hosts", { ...apart(ZONE), ...spread(HOST) }],
])("allows one pod in a zone under an anti-affinity on zones, with %s", (_, spec) => {
  expect(whyHeld(["a1", "b1", "b2"], { pods: podsOn(["a1", "b1"], spec) })).toEqual([
    `its anti-affinity on ${ZONE} lets only 1 of its 2 pods run`,
  ]);
});

it("sees that spreads over zones and hosts stop each other, where either alone would place every pod", () => {
  // Zone b cannot have its third pod before a2 has a second, and a2 cannot before b3 has its first.
  const held = (spec) => whyHeld(["a1", "a2", "b1", "b2", "b3"], { pods: podsOn(["a1", "a2", "b1", "b2"], spec) });
  expect([held(spread(ZONE)), held(spread(HOST))]).toEqual([[], []]);
  expect(held(spread(ZONE, HOST))).toEqual([`its spread over ${HOST} lets only 3 of its 4 pods run`]);
});

it("counts the free local volumes of an ephemeral volume's class", () => {
  const disk = (host, user) => ({
    spec: {
      storageClassName: "local",
      claimRef: user && { namespace: "shop", name: user },
      nodeAffinity: {
        required: { nodeSelectorTerms: [{ matchExpressions: [{ key: HOST, operator: "In", values: [host] }] }] },
      },
    },
  });
  const volumes = [{ name: "tmp", ephemeral: { volumeClaimTemplate: { spec: { storageClassName: "local" } } } }];
  const metadata = { name: "local" };
  const held = (spare) =>
    whyHeld(["a1", "b1"], {
      pods: podsOn(["a1", "b1"], { volumes }),
      persistentVolumes: [disk("a1", "web-0-tmp"), disk("b1", "web-1-tmp"), spare].map((one, index) => ({
        metadata: { name: `disk-${index}` },
        ...one,
      })),
      objects: [
        {
          apiVersion: "storage.k8s.io/v1",
          kind: "StorageClass",
          metadata,
          provisioner: "kubernetes.io/no-provisioner",
        },
      ],
    });
  expect(held(disk("b1"))).toEqual([]);
  expect(held(disk("b1", "another"))).toEqual([
    "the room on the 1 Node that would fit, counting free volumes, lets only 1 of its 2 pods run",
  ]);
});

const object = (kind, name, spec, status) => ({
  apiVersion: DRA,
  kind,
  metadata: { name, namespace: "shop" },
  spec,
  status,
});
const asking = (count) => ({ devices: { requests: [{ name: "gpu", exactly: { deviceClassName: "gpu", count } }] } });
const GPUS = object("DeviceClass", "gpu", { selectors: [{ cel: { expression: 'device.driver == "gpu"' } }] });
const slice = (nodeName, ...devices) =>
  object("ResourceSlice", nodeName, { driver: "gpu", pool: { name: nodeName }, nodeName, devices });
const allocated = (name, pool, users = []) =>
  object("ResourceClaim", name, asking(1), {
    reservedFor: users.map((uid) => ({ uid })),
    allocation: {
      devices: { results: [{ driver: "gpu", pool, device: "x" }] },
      nodeSelector: {
        nodeSelectorTerms: [{ matchFields: [{ key: "metadata.name", operator: "In", values: [pool] }] }],
      },
    },
  });

it.each([
  ["is free", 1, [{ name: "x" }, { name: "y" }], false],
  ["is taken", 1, [{ name: "x" }], true],
  ["is taken and can be shared", 1, [{ name: "x", allowMultipleAllocations: true }], false],
  ["is free, and the pod asks for two", 2, [{ name: "x" }, { name: "y" }], true],
])("judges a displaced pod when the other Node's last device %s", (_, count, devices, isHeld) => {
  const objects = [
    GPUS,
    object("ResourceClaimTemplate", "gpu", { spec: asking(count) }),
    slice("a1", { name: "x" }, { name: "y" }),
    slice("b1", ...devices),
    allocated("another", "b1"),
  ];
  const pods = podsOn(["a1"], { resourceClaims: [{ name: "gpu", resourceClaimTemplateName: "gpu" }] });
  expect(whyHeld(["a1", "b1"], { pods, objects })).toEqual(isHeld ? [expect.stringContaining("free devices")] : []);
});

it("lets a named claim move with its only pod, and not while another pod uses it", () => {
  const pods = podsOn(["a1"], { resourceClaims: [{ name: "gpu", resourceClaimName: "shared" }] });
  const offered = [GPUS, slice("a1", { name: "x" }), slice("b1", { name: "x" })];
  const held = (...users) => whyHeld(["a1", "b1"], { pods, objects: [...offered, allocated("shared", "a1", users)] });
  expect([held("web-0"), held("web-0", "other")]).toEqual([[], ["it does not tolerate new:NoSchedule"]]);
});
