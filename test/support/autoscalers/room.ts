/** Where pods would fit, as an autoscaler works it out. It knows `nodeSelector`, tolerations and a number of pods. */

export const nameOf = ({ metadata }) => metadata.name;
export const labelsOf = ({ metadata }) => metadata.labels ?? {};
export const taintsOn = ({ spec }) => spec?.taints ?? [];
export const hasTaint = (node, key) => taintsOn(node).some((taint) => taint.key === key);
export const isAnnotated = ({ metadata }, key) => metadata.annotations?.[key] === "true";
export const readinessOf = ({ status }) => status?.conditions?.find(({ type }) => type === "Ready");
export const isReady = (node) => readinessOf(node)?.status === "True";

export function tolerates({ spec: { tolerations = [] } }, { key, value = "", effect }) {
  return tolerations.some(
    (one) =>
      (one.key ?? key) === key &&
      (one.effect ?? effect) === effect &&
      (one.operator === "Exists" || (one.value ?? "") === value),
  );
}

export function fits(pod, { labels, taints }) {
  return (
    Object.entries(pod.spec.nodeSelector ?? {}).every(([key, value]) => labels[key] === value) &&
    taints.every((taint) => taint.effect === "PreferNoSchedule" || tolerates(pod, taint))
  );
}

/** The pods that need another Node if this one goes. */
export function tenantsOf(node, pods) {
  const isDaemon = ({ metadata }) => metadata.ownerReferences?.some(({ kind }) => kind === "DaemonSet");
  return pods.filter((pod) => pod.spec.nodeName === nameOf(node) && !isDaemon(pod));
}

export function unschedulableAmong(pods) {
  const isRefused = ({ status }) => status?.conditions?.some(({ reason }) => reason === "Unschedulable");
  return pods.filter((pod) => !pod.spec.nodeName && !pod.metadata.deletionTimestamp && isRefused(pod));
}

/** The room on a Node as it stands, or under the `shape` that it is expected to have once it has started. */
export function roomOn(node, pods, shape) {
  const isOpen = shape || (isReady(node) && !node.spec?.unschedulable);
  const free = isOpen ? Number(node.status?.allocatable?.pods ?? 110) - tenantsOf(node, pods).length : 0;
  return { name: nameOf(node), labels: labelsOf(node), taints: taintsOn(node), ...shape, free };
}

/** Takes a place for the pod in the first room that has one, and returns that room. */
export function seat(pod, rooms) {
  const room = rooms.find((one) => one.free > 0 && fits(pod, one));
  if (room) Object.assign(room, { free: room.free - 1, isPromised: true });
  return room;
}

/** The rooms as they would be without this Node, and those of its pods that would find no place in them. */
export function without(node, pods, rooms) {
  const others = rooms.filter(({ name }) => name !== nameOf(node)).map((room) => ({ ...room }));
  return { others, homeless: tenantsOf(node, pods).filter((pod) => !seat(pod, others)) };
}
