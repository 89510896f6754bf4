/** The shape that specs give a new Node, as the docs describe it. It knows only the clauses that these stories use. */

/** A startup taint that waits for this DaemonSet is never lifted. */
export const ABSENT_DAEMON_SET = "kube-system/cnj";

export const roleLabel = (role) => `node-role.kubernetes.io/${role}`;
export const isEnforced = (spec) => !!spec && spec.mode !== "Observe";
export const isMisspelt = (spec) =>
  !!spec?.startupTaints?.some(({ until }) => until.daemonSets?.[0] === ABSENT_DAEMON_SET);
export const isSame = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

/** A registration is the labels that a Node has of its own. */
export const idOf = ({ pool, zone }) => `${pool}/${zone}`;

export function selects({ nodes: { matchLabels = {}, matchExpressions = [] } }, registration) {
  return (
    Object.entries(matchLabels).every(([key, value]) => registration[key] === value) &&
    matchExpressions.every(({ key, values }) => values.includes(registration[key]))
  );
}

/** Every conditional template in a story holds on a Ready Node. */
export function labelsOf({ role, labels, conditionalTemplates = [] }) {
  const conditional = conditionalTemplates.map(({ template }) => template.labels);
  return Object.assign(role ? { [roleLabel(role)]: "" } : {}, labels, ...conditional);
}

/** No label in a story has the key of a taint, so one list can hold both. */
export function keysOf(spec) {
  if (!spec) return [];
  const { note, taints = [], startupTaints = [] } = spec;
  return [
    ...Object.keys(labelsOf(spec)),
    ...[...taints, ...startupTaints].map(({ key }) => key),
    ...(note ? ["note"] : []),
  ];
}

export const writes = (spec, key, registration) => !!spec && selects(spec, registration) && keysOf(spec).includes(key);

const shapes = new WeakMap();

/** The labels, and the keys of the taints, that a Node keeps if it joins under these specs, which are by group. */
export function shapeUnder(specs, registration) {
  if (!shapes.has(specs)) shapes.set(specs, new Map());
  const [known, id] = [shapes.get(specs), idOf(registration)];
  if (!known.has(id)) known.set(id, join(specs, registration));
  return known.get(id);
}

function join(specs, registration) {
  const weakestFirst = Object.entries(specs)
    .filter(([, spec]) => isEnforced(spec) && selects(spec, registration))
    .sort(([name, spec], [otherName, other]) => spec.priority - other.priority || otherName.localeCompare(name))
    .map(([, spec]) => spec);
  return {
    labels: Object.assign({ ...registration }, ...weakestFirst.map(labelsOf)),
    taints: weakestFirst
      .flatMap((spec) => [...(spec.taints ?? []), ...(isMisspelt(spec) ? spec.startupTaints : [])])
      .map(({ key }) => key),
  };
}
