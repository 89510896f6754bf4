/**
 * What a workload can ask of its Nodes. Each constraint adds to the workload's `pod`, and to the `objects` that it needs.
 * `near` is a Node that the constraint tends to allow, so that most workloads can run before the edit.
 */
import { BETA_ZONE, GPU, HOST, rackOf, ZONE, ZONES } from "./nodes.ts";

const STORAGE = { storage: "1Gi" };
const CLAIM = { accessModes: ["ReadWriteMany"], resources: { requests: STORAGE } };
const PROVISIONER = "disks.example.com";

const clause = (key, operator, ...values) => ({ key, operator, values });
const termsFor = (key, value) => ({ nodeSelectorTerms: [{ matchExpressions: [clause(key, "In", value)] }] });
const labelOf = (node, key) => node.labels[key] ?? "a";
const object = (kind, name, fields, metadata) => ({ kind, metadata: { name, ...metadata }, ...fields });

export function volume(name, { on, labels, ...spec }) {
  const source = {
    csi: { driver: PROVISIONER, volumeHandle: name },
    nodeAffinity: on && { required: termsFor(...on) },
  };
  const { accessModes } = CLAIM;
  return object("PersistentVolume", name, { spec: { accessModes, capacity: STORAGE, ...source, ...spec } }, { labels });
}

function bind({ site, objects }, name, place) {
  objects.push(
    volume(name, { ...place, claimRef: { namespace: site, name } }),
    object("PersistentVolumeClaim", name, { spec: { ...CLAIM, volumeName: name } }),
  );
}

function mountBound(workload, suffix, place) {
  const claimName = `${workload.name}-${suffix}`;
  bind(workload, claimName, place);
  workload.pod.volumes.push({ name: suffix, persistentVolumeClaim: { claimName } });
}

function mountEphemeral({ name, pod, objects }, storageClass) {
  objects.push(object("StorageClass", name, { volumeBindingMode: "WaitForFirstConsumer", ...storageClass }));
  const spec = { ...CLAIM, storageClassName: name };
  pod.volumes.push({ name: "scratch", ephemeral: { volumeClaimTemplate: { spec } } });
}

/** `near`, and each other Node now and then. */
const someNodes = ({ nodes, near }, { chance }) => nodes.filter((node) => node === near || chance(0.3));

/** Publishes devices of a driver that no other workload uses, and returns the spec of a claim for one of them. */
function offerDevices(workload, dice) {
  const { name, near, objects } = workload;
  const driver = `${name}.example.com`;
  const slice = (pool, count, place) => {
    const devices = Array.from({ length: count }, (_, index) => ({ name: `device-${index}` }));
    const spec = { driver, pool: { name: pool, generation: 1, resourceSliceCount: 1 }, devices, ...place };
    return object("ResourceSlice", `${name}-${pool}`, { spec });
  };
  const selectors = [{ cel: { expression: `device.driver == "${driver}"` } }];
  objects.push(object("DeviceClass", name, { spec: { selectors } }));
  // Devices that several Nodes can reach are plentiful, or else it would matter which Node took them first.
  if (dice.chance(0.3)) objects.push(slice("fabric", 8, { nodeSelector: termsFor(ZONE, labelOf(near, ZONE)) }));
  else
    for (const node of someNodes(workload, dice))
      objects.push(slice(node.name, dice.between(1, 3), { nodeName: node.name }));
  return { devices: { requests: [{ name: "one", exactly: { deviceClassName: name } }] } };
}

function spread({ name, pod }, { between, chance, pick }, topologyKey) {
  pod.topologySpreadConstraints.push({
    topologyKey,
    maxSkew: chance(0.7) ? 1 : 2,
    whenUnsatisfiable: "DoNotSchedule",
    labelSelector: { matchLabels: { app: name } },
    minDomains: chance(0.3) ? between(2, 4) : undefined,
    nodeTaintsPolicy: pick([undefined, undefined, "Ignore", "Honor"]),
    // All sites have the key of the zone, so with Ignore one site's edit would reach another's workloads.
    nodeAffinityPolicy: pick([undefined, "Honor", topologyKey === ZONE ? undefined : "Ignore"]),
  });
}

function keepApart({ name, pod }, topologyKey) {
  pod.affinity.podAntiAffinity ??= { requiredDuringSchedulingIgnoredDuringExecution: [] };
  const term = { topologyKey, labelSelector: { matchLabels: { app: name } } };
  pod.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.push(term);
}

function ask({ pod }, { pick }, resource, amount) {
  const { resources } = pod.containers[0];
  const fields = pick([["limits"], ["limits", "requests"], resource === GPU ? ["limits"] : ["requests"]]);
  for (const field of fields) resources[field] = { ...resources[field], [resource]: amount };
}

export function tolerate({ pod }, { pick }) {
  const toleration = pick([
    { key: "new", operator: "Exists" },
    { key: "new", value: "yes", effect: "NoSchedule" },
    { key: "new", value: "yes", effect: "NoExecute" },
    { key: "new", value: "no" },
    { key: "new", operator: "Exists", effect: "PreferNoSchedule" },
    { key: "old", operator: "Exists" },
    { key: "old", value: "yes" },
    { operator: "Exists" },
  ]);
  pod.tolerations.push(toleration);
}

export const CONSTRAINTS = {
  nodeSelector({ pod, near }, { pick }) {
    const key = pick(["pool", "generation", ZONE]);
    pod.nodeSelector[key] = labelOf(near, key);
  },
  nodeAffinity({ pod, near }, { chance, pick }) {
    const generation = Number(near.labels.generation);
    const clauses = [
      clause("pool", "In", near.labels.pool),
      clause(ZONE, "In", labelOf(near, ZONE)),
      clause(ZONE, "NotIn", "9", ...ZONES.filter((zone) => zone !== near.labels[ZONE])),
      clause("sandbox", near.labels.sandbox ? "Exists" : "DoesNotExist"),
      clause("generation", "Gt", `${generation - 1}`),
      clause("generation", "Lt", `${generation + 1}`),
    ];
    const nodeSelectorTerms = [{ matchExpressions: [pick(clauses), pick(clauses)] }];
    if (chance(0.3)) nodeSelectorTerms.push({ matchFields: [clause("metadata.name", "In", near.name)] });
    pod.affinity.nodeAffinity = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } };
  },
  toleration(workload, dice) {
    workload.pod.nodeSelector[HOST] = workload.near.name;
    tolerate(workload, dice);
  },
  runtimeClass({ name, pod, near, objects }, { chance }) {
    const tolerations = chance(0.2) ? [{ key: "new", operator: "Exists" }] : [];
    const scheduling = { nodeSelector: { sandbox: near.labels.sandbox ?? "kata" }, tolerations };
    objects.push(object("RuntimeClass", name, { handler: "sandbox", scheduling }));
    pod.runtimeClassName = name;
  },
  cpu: (workload, dice) => ask(workload, dice, "cpu", `${workload.near.size.cpu * dice.pick([500, 600, 1000])}m`),
  memory: (workload, dice) => ask(workload, dice, "memory", `${workload.near.size.memory * dice.pick([512, 1024])}Mi`),
  gpu(workload, dice) {
    const { size } = workload.near;
    size.gpus ||= 2;
    ask(workload, dice, GPU, `${dice.between(1, size.gpus)}`);
  },
  volumeAffinity(workload, { pick }) {
    const key = pick([ZONE, ZONE, HOST, "pool"]);
    mountBound(workload, "pinned", { on: [key, labelOf(workload.near, key)] });
  },
  volumeZoneLabel(workload, { chance, pick }) {
    const zones = new Set([labelOf(workload.near, ZONE), ...(chance(0.35) ? [pick(ZONES)] : [])]);
    mountBound(workload, "zonal", { labels: { [pick([ZONE, BETA_ZONE])]: [...zones].join("__") } });
  },
  volumePerReplica(workload, { pick }) {
    const key = pick([ZONE, ZONE, HOST]);
    workload.claimTemplates = [{ metadata: { name: "own" }, spec: CLAIM }];
    for (let index = 0; index < workload.replicas; index++)
      bind(workload, `own-${workload.name}-${index}`, { on: [key, labelOf(pick(workload.nodes), key)] });
  },
  allowedTopologies(workload, { chance, pick }) {
    const values = [...new Set([labelOf(workload.near, ZONE), ...(chance(0.35) ? [pick(ZONES)] : [])])];
    const allowedTopologies = [{ matchLabelExpressions: [{ key: ZONE, values }] }];
    mountEphemeral(workload, { provisioner: PROVISIONER, allowedTopologies });
  },
  localVolumes(workload, dice) {
    const { name, objects } = workload;
    mountEphemeral(workload, { provisioner: "kubernetes.io/no-provisioner" });
    const local = { storageClassName: name, csi: undefined, local: { path: "/mnt/disk" } };
    for (const node of someNodes(workload, dice))
      for (let left = dice.between(1, 3); left > 0; left--)
        objects.push(volume(`${name}-${node.name}-${left}`, { ...local, on: [HOST, node.name] }));
  },
  claimTemplate(workload, dice) {
    const { name, pod, objects } = workload;
    objects.push(object("ResourceClaimTemplate", name, { spec: { spec: offerDevices(workload, dice) } }));
    pod.resourceClaims = [{ name: "device", resourceClaimTemplateName: name }];
  },
  namedClaim(workload, dice) {
    const { name, pod, objects } = workload;
    objects.push(object("ResourceClaim", name, { spec: offerDevices(workload, dice) }));
    pod.resourceClaims = [{ name: "device", resourceClaimName: name }];
  },
  zoneSpread: (workload, dice) => spread(workload, dice, ZONE),
  rackSpread: (workload, dice) => spread(workload, dice, rackOf(workload.site)),
  hostSpread: (workload, dice) => spread(workload, dice, HOST),
  zoneAntiAffinity: (workload) => keepApart(workload, ZONE),
  hostAntiAffinity: (workload) => keepApart(workload, HOST),
  hostPort({ pod, index }) {
    pod.containers[0].ports = [{ containerPort: 80, hostPort: 8000 + index }];
  },
};
