/** A stand-in for Karpenter with one NodePool, after what 1.13 was seen to do on its kwok provider. */

import { CPUS } from "./cloud.ts";
import {
  fits,
  hasTaint,
  isAnnotated,
  isReady,
  labelsOf,
  nameOf,
  roomOn,
  seat,
  taintsOn,
  tenantsOf,
  tolerates,
  unschedulableAmong,
  without,
} from "./room.ts";

export const POOL_LABEL = "karpenter.sh/nodepool";
export const DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";
const UNREGISTERED = { key: "karpenter.sh/unregistered", effect: "NoExecute" };
const DISRUPTED = { key: "karpenter.sh/disrupted", effect: "NoSchedule" };

const isSame = (a, b) => a.key === b.key && a.effect === b.effect;
const isInitialized = (node) => labelsOf(node)["karpenter.sh/initialized"] === "true";

export function nodePool(name, { labels = {}, taints = [], startupTaints = [], requirements = [], maxNodes } = {}) {
  const template = { metadata: { labels }, spec: { taints, startupTaints, requirements } };
  const limits = maxNodes === undefined ? {} : { cpu: `${maxNodes * CPUS}` };
  return { apiVersion: "karpenter.sh/v1", kind: "NodePool", metadata: { name }, spec: { template, limits } };
}

/** Times are in seconds. A test edits the NodePool by setting `pool`. */
export function createKarpenter(cloud, pool, timers = {}) {
  const { registersIn = 5, consolidateAfter = 30, expireAfter = Infinity, stopsIn = 20, givesUpAfter = 600 } = timers;
  /** By Node, what the NodePool said at the launch, and how far the Node's removal has come. */
  const claims = new Map();
  const karpenter = { cloud, pool, timers: { consolidateAfter, expireAfter }, step, objects, expireOldest };

  /** For a test that cannot count on the time that its steps take. */
  function expireOldest() {
    [...claims.values()].find(({ isDeleted }) => !isDeleted).expiresAt = 0;
  }

  function objects() {
    const resources = { cpu: `${claims.size * CPUS}`, nodes: `${claims.size}` };
    return [{ ...karpenter.pool, status: { resources, conditions: [{ type: "Ready", status: "True" }] } }];
  }

  /** The Node that the NodePool alone promises this pod. */
  function shapeFor(pod) {
    const { metadata, spec } = karpenter.pool.spec.template;
    const open = spec.requirements.flatMap(({ key, operator, values }) => {
      const wanted = pod.spec.nodeSelector?.[key];
      if (operator === "In") return [[key, values.includes(wanted) ? wanted : values[0]]];
      return wanted === undefined ? [] : [[key, wanted]];
    });
    const labels = { ...Object.fromEntries(open), ...metadata.labels, [POOL_LABEL]: nameOf(karpenter.pool) };
    return { labels, taints: spec.taints };
  }

  /** Seats the pods, on new Nodes where it must. */
  function* provide(pods, rooms, now) {
    const { template, limits } = karpenter.pool.spec;
    for (const pod of pods) {
      const shape = shapeFor(pod);
      if (seat(pod, rooms) || !fits(pod, shape) || (claims.size + 1) * CPUS > Number(limits.cpu ?? Infinity)) continue;
      // A kubelet may not give itself a role, so that label comes with the registration.
      const own = Object.entries(shape.labels).filter(([key]) => !key.startsWith("node-role.kubernetes.io/"));
      const launch = cloud.launch({ labels: Object.fromEntries(own), taints: [UNREGISTERED] }, now);
      claims.set(launch.node, { shape, template, launchedAt: now, expiresAt: now + karpenter.timers.expireAfter });
      rooms.push({ name: launch.node, ...shape, free: cloud.podsPerNode - 1, isPromised: true });
      yield { ...launch, pod: nameOf(pod) };
    }
  }

  function* start(found, { shape, template, launchedAt }, now) {
    const [node, { startupTaints }] = [nameOf(found), template.spec];
    if (hasTaint(found, UNREGISTERED.key)) {
      if (now < launchedAt + registersIn) return;
      const addTaints = [...shape.taints, ...startupTaints].filter((a) => !taintsOn(found).some((b) => isSame(a, b)));
      const labels = { ...shape.labels, ...labelsOf(found), "karpenter.sh/registered": "true" };
      const added = Object.fromEntries(Object.entries(labels).filter(([key]) => !(key in labelsOf(found))));
      yield { do: "update", node, labels: added, addTaints, removeTaints: [UNREGISTERED], why: "registered" };
      return;
    }
    const isStarting = (taint) =>
      /^(readiness\.k8s\.io\/|node\.kubernetes\.io\/not-ready$)/.test(taint.key) ||
      startupTaints.some((listed) => isSame(listed, taint));
    if (isReady(found) && !taintsOn(found).some(isStarting))
      yield { do: "update", node, labels: { "karpenter.sh/initialized": "true" }, why: "initialized" };
  }

  function* terminate(found, claim, { pods, now }) {
    const node = nameOf(found);
    if (!hasTaint(found, DISRUPTED.key)) yield { do: "update", node, addTaints: [DISRUPTED] };
    const tenants = tenantsOf(found, pods).filter((pod) => !tolerates(pod, DISRUPTED));
    for (const pod of tenants) if (!pod.metadata.deletionTimestamp) yield { do: "evict", node, pod };
    if (tenants.length > 0) return;
    claim.emptiedAt ??= now;
    if (now >= claim.emptiedAt + stopsIn) yield { do: "remove", node };
  }

  function* awaitReplacements(found, claim, { nodes, now }) {
    const [node, { why, since, replacements }] = [nameOf(found), claim.disruption];
    if (replacements.every((name) => nodes.some((one) => nameOf(one) === name && isInitialized(one)))) {
      claim.isDeleted = true;
      yield { do: "delete", node, why };
    } else if (now >= since + givesUpAfter) {
      claim.disruption = undefined;
      yield { do: "update", node, removeTaints: [DISRUPTED], why: "given up" };
    }
  }

  /** The budget is the default, a tenth of the pool. It counts no cordon. */
  function* disrupt(own, rooms, { pods, now }) {
    const leaving = [...claims.values()].filter((claim) => claim.isDeleted || claim.disruption);
    if (leaving.length >= Math.ceil(claims.size / 10)) return;
    const load = (node) => tenantsOf(node, pods).length;
    for (const found of own.toSorted((a, b) => load(a) - load(b))) {
      const [node, claim] = [nameOf(found), claims.get(nameOf(found))];
      if (leaving.includes(claim) || !isInitialized(found) || isAnnotated(found, DO_NOT_DISRUPT)) continue;
      if (rooms.some(({ name, isPromised }) => name === node && isPromised)) continue;
      const { others, homeless } = without(found, pods, rooms);
      const hasDrifted = JSON.stringify(claim.template) !== JSON.stringify(karpenter.pool.spec.template);
      const isSpare = homeless.length === 0 && now >= claim.quietSince + karpenter.timers.consolidateAfter;
      if (hasDrifted ? !homeless.every((pod) => fits(pod, shapeFor(pod))) : !isSpare) continue;
      const launches = [...provide(homeless, others, now)];
      if (homeless.length > 0 && launches.length === 0) continue;
      const why = hasDrifted ? "drifted" : "consolidated";
      claim.disruption = { why, since: now, replacements: launches.map((launch) => launch.node) };
      yield { do: "update", node, addTaints: [DISRUPTED] };
      yield* launches;
      return;
    }
  }

  function* step(world) {
    const { nodes, pods, now } = world;
    const own = nodes.filter((node) => claims.has(nameOf(node)));
    for (const name of claims.keys()) if (!own.some((node) => nameOf(node) === name)) claims.delete(name);

    for (const found of own) {
      const claim = claims.get(nameOf(found));
      const tenants = isInitialized(found) ? tenantsOf(found, pods).map(nameOf).join() : undefined;
      if (tenants !== claim.tenants) Object.assign(claim, { tenants, quietSince: now });
      if (claim.isDeleted) yield* terminate(found, claim, world);
      else if (now >= claim.expiresAt) {
        claim.isDeleted = true;
        yield { do: "delete", node: nameOf(found), why: "expired" };
      } else if (claim.disruption) yield* awaitReplacements(found, claim, world);
      else if (!isInitialized(found)) yield* start(found, claim, now);
    }

    const rooms = nodes.flatMap((node) => {
      const claim = claims.get(nameOf(node));
      if (claim?.isDeleted || claim?.disruption) return [];
      return roomOn(node, pods, claim && !isInitialized(node) ? claim.shape : undefined);
    });
    // The pods of a Node that is leaving keep their places, or their replacement would look empty.
    const moving = own.filter((node) => !rooms.some(({ name }) => name === nameOf(node)));
    const displaced = moving.flatMap((node) => tenantsOf(node, pods)).filter((pod) => !pod.metadata.deletionTimestamp);
    yield* provide([...unschedulableAmong(pods), ...displaced], rooms, now);
    yield* disrupt(own, rooms, world);
  }

  return karpenter;
}
