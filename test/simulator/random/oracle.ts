/** What the docs promise, worked out apart from the engine. It knows only the clauses that random stories use. */
import { FIELDS, fieldsOf } from "../../../shared/api/fields.ts";
import { conditionOf, isCordoned } from "../../../shared/api/node.ts";
import { storedRecordOf } from "../../../shared/simulator/index.ts";
import { JOIN } from "../../support/builders.ts";

export const SCALE_DOWN = "ToBeDeletedByClusterAutoscaler";
const NEW_IN_PAUSE_MS = 10 * 60_000;

export function selects({ nodes: { matchLabels = {} } }, { metadata: { labels } }) {
  return Object.entries(matchLabels).every(([key, value]) => labels[key] === value);
}

export function limitOf(limit, members) {
  return typeof limit === "number" ? limit : Math.ceil((Number.parseInt(limit, 10) * members) / 100);
}

export function entryOf(node, group) {
  return storedRecordOf(node).groups?.[group];
}

/** What the record lists for a key, topmost first. */
export function layersOf(node, field, key) {
  const layers = [];
  for (let layer = storedRecordOf(node)[field]?.[key]; layer; layer = layer.under) layers.push(layer);
  return layers;
}

export function mentions(node, group) {
  const record = storedRecordOf(node);
  const layers = FIELDS.flatMap((field) =>
    Object.keys(record[field] ?? {}).flatMap((key) => layersOf(node, field, key)),
  );
  return !!entryOf(node, group) || [...layers, ...(record.cordon?.reasons ?? [])].some((item) => item.group === group);
}

/** The members of a group, and the Nodes that are still to leave it. */
export function countMembers({ policy, before, after }, group) {
  const spec = policy.group(group)?.spec;
  const counts = ([name, node]) =>
    (spec && selects(spec, node)) || mentions(node, group) || mentions(before.get(name), group);
  return [...after].filter(counts).length;
}

/** A deleted group has the pace that the Node remembers. */
export function paceOf({ policy, before }, name, group) {
  return policy.group(group) ? policy.group(group).spec.rollout : entryOf(before.get(name), group)?.pace;
}

/** A group with no `rollout` gives turns too, for an edit that displaces pods. */
export function turnPaceOf(moment, name, group) {
  return paceOf(moment, name, group) ?? { maxNodes: "10%", soak: "5m" };
}

export function stateOf({ policy }, group) {
  return policy.rollouts.states.get(group) ?? {};
}

export function isLeaving(node) {
  const isMarked = node.spec.taints?.some(({ key }) => key === SCALE_DOWN || key === "karpenter.sh/disrupted");
  return isCordoned(node) || !!isMarked || !!node.metadata.deletionTimestamp;
}

/** The Node's labels and its taints, as `key:effect`, in one map. */
export function shapeOf(node) {
  const { labels, taints } = fieldsOf(node);
  return new Map([...labels, ...taints]);
}

export function fits({ spec: { nodeSelector = {}, tolerations = [] } }, shape) {
  const isTolerated = ([id, value]) =>
    tolerations.some((one) => (one.key ? id.startsWith(`${one.key}:`) : true) && (one.operator || one.value === value));
  return (
    Object.entries(nodeSelector).every(([key, value]) => shape.get(key) === value) &&
    [...shape].filter(([id]) => id.includes(":No") && !id.startsWith(SCALE_DOWN)).every(isTolerated)
  );
}

export function holds({ not, conditions = [], taints = [], daemonSets }, seen) {
  return (
    !(not && holds(not, seen)) &&
    conditions.every(({ type, status = "True" }) => conditionOf(seen.node, type)?.status === status) &&
    taints.every(({ key }) => seen.taints.includes(key)) &&
    (!daemonSets || seen.hasNetwork)
  );
}

/**
 * Lists every event with its moment, and with what the laws need to know of the past: whether the Node's network pod
 * is Ready, and for a key that Drover changed, the `cause` and the `owners` that wrote it before and after.
 */
export function annotate(history) {
  const offline = new Set();
  const changes = new Map();
  return history.flatMap((moment, index) =>
    moment.events.map((event) => {
      const { type, node } = event;
      if (type === "registered") changes.set(node, []);
      if (type === "registered" || type === "pod-not-ready") offline.add(node);
      if (type === "pod-ready") offline.delete(node);
      const annotated = { ...event, moment, hasNetwork: !offline.has(node) };
      if (type !== "key-changed") return annotated;
      const earlier = changes.get(node) ?? [];
      if (moment.by !== "others") Object.assign(annotated, explain(event, moment, history[index - 1], earlier));
      changes.set(node, [...earlier, annotated]);
      return annotated;
    }),
  );
}

/** The cause is `edit` unless it is one of the exceptions under "What waits" in docs/rollouts.md. */
function explain({ node, field, key, to }, moment, previous, earlier) {
  const { policy, by, at } = moment;
  const [before, after] = [moment.before.get(node), moment.after.get(node)];
  const [was, is] = [before, after].map((version) => layersOf(version, field, key));
  const tops = [was[0], is[0]].filter(Boolean);
  const owners = [...new Set(tops.map(({ group }) => group))];
  const createdAt = Date.parse(before.metadata.creationTimestamp);

  const hasSwitched = ({ mark, group, part }) => {
    const [from, until] = [before, after].map((version) => entryOf(version, group)?.conditions?.[part]);
    return mark === "conditional" && from?.on !== until?.on && !!from?.revision && from.revision === until?.revision;
  };
  const staysOn = ({ mark, group, part }) =>
    mark === "conditional" && [before, after].every((version) => entryOf(version, group)?.conditions?.[part]?.on);
  const isRegrouped = (group) => {
    const spec = policy.group(group)?.spec;
    return spec && selects(spec, previous.before.get(node)) !== selects(spec, before);
  };
  // While joins get an earlier revision, the first sweep makes up for a webhook that a new Node has missed.
  const hasMissedJoin = () =>
    !!policy.rollouts.forJoins &&
    !before.metadata.annotations?.["drover.dev/state"] &&
    at - createdAt < NEW_IN_PAUSE_MS &&
    [policy.pause, ...policy.rollouts.states.values()].some((start) => createdAt > Date.parse(start?.since));
  const causes = {
    join: () =>
      hasMissedJoin() ||
      key.startsWith("starting:") ||
      fieldsOf(before).taints.has(`${JOIN}:NoSchedule`) ||
      (by === "webhook" && previous.events.some(({ type }) => type === "registered")),
    // Without the webhook, a Node that is created in a pause still gets the keys of unpaced groups.
    newInPause: () =>
      createdAt > Date.parse(policy.pause?.since) &&
      at - createdAt < NEW_IN_PAUSE_MS &&
      !owners.some((group) => paceOf(moment, node, group)),
    handOver: () => key.startsWith("drover.dev/") || tops.some(({ mark }) => mark && mark !== "conditional"),
    drift: () =>
      was[0]
        ? was[0].value === to ||
          (fieldsOf(before)[field].get(key) !== was[0].value && was.some((layer) => layer.value === to))
        : earlier.some((change) => change.moment.by === "others" && change.key === key && change.from === to),
    release: () => previous.events.some(({ intent }) => intent?.type === "release"),
    regrouping: () => by === "webhook" && owners.some(isRegrouped),
    switch: () =>
      (is[0] && hasSwitched(is[0])) ||
      (was[0] &&
        hasSwitched(was[0]) &&
        (was.some((layer) => layer.value === to || layer.was === to) || (is[0] && staysOn(is[0])))),
    // The taint needed no turn when it landed as NoSchedule, and has waited for the pods since.
    evicted() {
      if (!key.endsWith(":NoExecute") || to === undefined || !storedRecordOf(before).eviction) return false;
      const staged = earlier.findLast(
        (change) => change.key === key.replace("NoExecute", "NoSchedule") && change.to === to,
      );
      if (!staged || staged.cause === "edit") return false;
      const isOn = (group) => Object.values(entryOf(after, group)?.conditions ?? {}).some(({ on }) => on);
      const switchedOn = staged.moment.events.filter((event) => event.node === node && event.type === "conditional-on");
      return switchedOn.length === 0 || switchedOn.some(({ group }) => isOn(group)) || is[0]?.mark === "conditional";
    },
  };
  const cause = Object.keys(causes).find((name) => causes[name]()) ?? "edit";
  // Of the groups that write one value, the record may go on naming another than the one that has outranked a mark.
  const winner = policy.groups.find(({ spec, writes }) => selects(spec, after) && writes[field].get(key) === to);
  const isUncovered = was[0]?.mark && !is[0]?.mark && was.some((layer) => layer.group === is[0]?.group && !layer.mark);
  const heir = isUncovered && winner && !winner.spec.rollout ? { group: winner.name } : is[0];
  // A template that switches off by itself asks for no turn, whatever edit lands beneath it in the same write.
  const editors = [was.find((layer) => !hasSwitched(layer)), heir].filter(Boolean).map(({ group }) => group);
  return { cause, owners: [...new Set(editors)], isConditional: tops.some(({ mark }) => mark === "conditional") };
}

/** The labels and taints that the policy gives a healthy Node, over those that others gave it. */
export function shapeUnder(policy, node, theirs) {
  const shape = new Map(theirs);
  const members = policy.groups.filter(({ spec }) => selects(spec, node));
  const lowestFirst = members.toSorted((a, b) => a.priority - b.priority || b.name.localeCompare(a.name));
  const healthy = { node, taints: [], hasNetwork: true };
  for (const { spec } of lowestFirst) {
    const on = (spec.conditionalTemplates ?? []).filter(({ when }) => holds(when, healthy));
    for (const { template: { labels = {}, taints = [], labelsFrom = [] } = {} } of [spec, ...on]) {
      for (const [key, value] of Object.entries(labels)) shape.set(key, value);
      for (const { key } of labelsFrom) shape.set(key, node.metadata.labels.place);
      for (const { key, effect, value = "" } of taints) shape.set(`${key}:${effect}`, value);
    }
  }
  return shape;
}
