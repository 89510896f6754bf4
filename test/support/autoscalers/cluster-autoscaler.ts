/** A stand-in for cluster-autoscaler with one node group, after what it was seen to do on its kwok provider. */

import { diceOf } from "../sites/dice.ts";
import {
  fits,
  isAnnotated,
  isReady,
  labelsOf,
  nameOf,
  readinessOf,
  roomOn,
  seat,
  taintsOn,
  tenantsOf,
  unschedulableAmong,
  without,
} from "./room.ts";

export const SCALE_DOWN_DISABLED = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
export const TO_BE_DELETED = { key: "ToBeDeletedByClusterAutoscaler", effect: "NoSchedule" };
const STARTUP = /^startup-taint\.cluster-autoscaler\.kubernetes\.io\//;
const NOT_COPIED = /^((startup|status)-taint\.cluster-autoscaler\.kubernetes\.io\/|node\.kubernetes\.io\/)/;

/**
 * `labels` and `taints` are the node group's own, which its kubelets register with. `givesUp` is the share of
 * scale-downs that are given up, and `forgets` the share that leave their taint on a Node that stays. Times are in seconds.
 */
export function createClusterAutoscaler(cloud, { labels, taints = [], minSize = 0, maxSize = 20 }, options = {}) {
  const { seed = 1, givesUp = 0, forgets = 0, copiesAfter = 60, startsWithin = 900 } = options;
  const { unneededFor = 600, unreadyFor = 1200, drainsAfter = 20, givesUpAfter = 120 } = options;
  const { random } = diceOf(`cluster-autoscaler ${seed}`);
  const members = new Map();
  /** A copy of a Node outlasts the Node, and so beats the group's own keys at zero too. */
  let template = { labels, taints };
  const autoscaler = { cloud, timers: { unneededFor }, step, objects };

  function objects() {
    const health = `cloudProviderTarget: ${members.size}\n    minSize: ${minSize}\n    maxSize: ${maxSize}`;
    const data = { status: `nodeGroups:\n- name: stand-in\n  health:\n    ${health}\n` };
    const metadata = { namespace: "kube-system", name: "cluster-autoscaler-status" };
    return [{ apiVersion: "v1", kind: "ConfigMap", metadata, data }];
  }

  const hasStarted = (node) => isReady(node) && !taintsOn(node).some(({ key }) => STARTUP.test(key));

  function copyTemplate(own, now) {
    const isSettled = (node) => Date.parse(readinessOf(node).lastTransitionTime) / 1000 + copiesAfter <= now;
    const model = own.find((node) => hasStarted(node) && !node.spec?.unschedulable && isSettled(node));
    const isCopied = ({ key }) => !NOT_COPIED.test(key) && key !== TO_BE_DELETED.key;
    if (model) template = { labels: labelsOf(model), taints: taintsOn(model).filter(isCopied) };
  }

  function* scaleUp(rooms, { pods, now }) {
    for (const pod of unschedulableAmong(pods)) {
      if (seat(pod, rooms) || !fits(pod, template) || members.size >= maxSize) continue;
      const launch = cloud.launch({ labels, taints }, now);
      members.set(launch.node, { launchedAt: now });
      rooms.push({ name: launch.node, ...template, free: cloud.podsPerNode - 1, isPromised: true });
      yield { ...launch, pod: nameOf(pod) };
    }
  }

  function* goOn(found, member, { pods, now }) {
    const [node, { since, luck }, tenants] = [nameOf(found), member.removal, tenantsOf(found, pods)];
    if (now < since + drainsAfter) return;
    if (luck < givesUp || (tenants.length > 0 && now >= since + drainsAfter + givesUpAfter)) {
      Object.assign(member, { removal: undefined, unneededSince: undefined });
      // It uncordons without asking who had cordoned.
      yield { do: "update", node, removeTaints: [TO_BE_DELETED], unschedulable: false, why: "given up" };
    } else if (luck < givesUp + forgets) Object.assign(member, { removal: undefined, isForgotten: true });
    else if (tenants.length === 0) yield { do: "remove", node, why: "consolidated" };
    else for (const pod of tenants) if (!pod.metadata.deletionTimestamp) yield { do: "evict", node, pod };
  }

  /** One Node goes at a time. */
  function* scaleDown(own, rooms, { pods, now }) {
    let isBusy = members.size <= minSize || [...members.values()].some(({ removal }) => removal);
    for (const found of own) {
      const [node, member] = [nameOf(found), members.get(nameOf(found))];
      const room = rooms.find(({ name }) => name === node);
      const isKept = !room || room.isPromised || member.isForgotten || isAnnotated(found, SCALE_DOWN_DISABLED);
      const isUnneeded = !isKept && without(found, pods, rooms).homeless.length === 0;
      member.unneededSince = isUnneeded ? (member.unneededSince ?? now) : undefined;
      const wait = hasStarted(found) ? autoscaler.timers.unneededFor : unreadyFor;
      if (isBusy || !isUnneeded || now < member.unneededSince + wait) continue;
      isBusy = true;
      member.removal = { since: now, luck: random() };
      const addTaints = [{ ...TO_BE_DELETED, value: `${Math.floor(now)}` }];
      yield { do: "update", node, addTaints, unschedulable: true };
    }
  }

  function* step(world) {
    const { nodes, pods, now } = world;
    const own = nodes.filter((node) => members.has(nameOf(node)));
    for (const name of members.keys()) if (!own.some((node) => nameOf(node) === name)) members.delete(name);
    copyTemplate(own, now);

    const rooms = [];
    for (const node of nodes) {
      const member = members.get(nameOf(node));
      if (member)
        member.hasStarted ||= hasStarted(node) && !taintsOn(node).some(({ key }) => key.endsWith("/not-ready"));
      const isUpcoming = member && !member.hasStarted && now < member.launchedAt + startsWithin;
      if (member?.removal) yield* goOn(node, member, world);
      else rooms.push(roomOn(node, pods, isUpcoming ? template : undefined));
    }
    yield* scaleUp(rooms, world);
    yield* scaleDown(own, rooms, world);
  }

  return autoscaler;
}
