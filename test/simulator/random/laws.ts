/** Each law takes a run and yields what breaks it. `run.events` are those of `annotate`. */
import { fieldsOf } from "../../../shared/api/fields.ts";
import { isCordoned, isReady } from "../../../shared/api/node.ts";
import { durationMs } from "../../../shared/api/syntax.ts";
import { storedRecordOf } from "../../../shared/simulator/index.ts";
import { BAD, HARMLESS, READY } from "./arbitraries.ts";
import {
  countMembers,
  entryOf,
  fits,
  holds,
  isLeaving,
  limitOf,
  mentions,
  paceOf,
  selects,
  shapeOf,
  shapeUnder,
  stateOf,
  turnPaceOf,
} from "./oracle.ts";

/** The keys that groups write in random stories. */
const SHAPED = [
  "tier",
  "team",
  "rack",
  "out",
  "config",
  "t:NoSchedule",
  "sick:NoSchedule",
  "e:NoSchedule",
  "e:NoExecute",
];

export const ofType = ({ events }, ...types) => events.filter(({ type }) => types.includes(type));
const byDrover = ({ moment }) => moment.by !== "others";
const breach = ({ moment, node }, what) => `at ${new Date(moment.at).toISOString().slice(11, 19)}, ${node}: ${what}`;
const namesOf = (nodes) => nodes.map(({ metadata }) => metadata.name).join(", ");
export const inFlight = ({ after }, group) => [...after.values()].filter((node) => entryOf(node, group)?.turn);

function* maxNodesHolds(run) {
  for (const event of ofType(run, "turn-began")) {
    const { moment, node, group } = event;
    const flying = inFlight(moment, group);
    const limit = limitOf(turnPaceOf(moment, node, group).maxNodes, countMembers(moment, group));
    if (flying.length > limit) yield breach(event, `${namesOf(flying)} are in flight for ${group}, over ${limit}`);
  }
}

function* topologyKeyHolds(run) {
  for (const event of ofType(run, "turn-began")) {
    const { topologyKey } = turnPaceOf(event.moment, event.node, event.group);
    const values = new Set(inFlight(event.moment, event.group).map(({ metadata }) => metadata.labels[topologyKey]));
    // A Node whose computed label is yet to come, or has just gone, may well be in the same rack.
    if (topologyKey === "rack") values.delete(undefined);
    if (values.size > 1) yield breach(event, `${event.group} has Nodes in flight in ${[...values].join(" and ")}`);
  }
}

export const editsOf = (run) => ofType(run, "key-changed").filter(({ cause }) => cause === "edit");

/** A Node that the webhook missed in mid-rollout gets what its join would have got. */
function isLateJoin({ moment, node: name }, group) {
  const { since, passed, halted } = stateOf(moment, group);
  const node = moment.before.get(name);
  return passed && !halted && node.metadata.creationTimestamp > since && !mentions(node, group);
}

function* aPacedKeyChangesOnlyInFlight(run) {
  for (const event of editsOf(run)) {
    const { moment, node, key, owners } = event;
    for (const group of owners) {
      if (paceOf(moment, node, group) && !entryOf(moment.after.get(node), group)?.turn && !isLateJoin(event, group))
        yield breach(event, `${key} changes with no turn in ${group}`);
    }
  }
}

/** The pods that fitted the Node, and would not if this one key changed. */
export function displacedBy({ moment, node, key, to }) {
  const [before, after] = [moment.before, moment.after].map((fleet) => shapeOf(fleet.get(node)));
  const changed = new Map(before);
  changed[to === undefined ? "delete" : "set"](key, to);
  return moment.pods.filter(
    (pod) => pod.spec.nodeName === node && fits(pod, before) && !fits(pod, changed) && !fits(pod, after),
  );
}

/** The pod that has to find a Node is the next one, which is made from the Deployment's present template. */
function successorOf(pod, { templates, history }, moment) {
  const workload = pod.metadata.ownerReferences?.[0].uid;
  return templates.findLast(({ key, from }) => key === workload && from <= history.indexOf(moment));
}

function* anEditDisplacesPodsOnlyInFlight(run) {
  for (const event of editsOf(run)) {
    const { moment, node, key, owners } = event;
    // Kubernetes looks at a NoSchedule taint only to place a pod, so it bears on the next pod alone.
    const [before, after] = [moment.before, moment.after].map((fleet) => shapeOf(fleet.get(node)));
    const isSpared = (next) => !!next && key.endsWith(":NoSchedule") && (fits(next, after) || !fits(next, before));
    const pod = displacedBy(event).find((one) => !isSpared(successorOf(one, run, moment)));
    if (pod && !owners.some((group) => entryOf(moment.after.get(node), group)?.turn))
      yield breach(event, `${key} displaces ${pod.metadata.name} with no turn`);
  }
}

/** Someone has let the workload go, for this group or for one that was held with it. */
function wasContinued({ events }, event, workload) {
  const earlier = events.slice(0, events.indexOf(event));
  return earlier.some(
    ({ type, workloads }) => type === "rollout-continued" && workloads.includes(`Deployment ${workload}`),
  );
}

/** Only stories with plain templates have Deployments. One group's hold may keep a home that the policy would take. */
function* noEditStrandsAWorkload(run) {
  for (const event of editsOf(run)) {
    const { moment, key, owners } = event;
    const homesOf = (node) => {
      const { pool, zone } = node.metadata.labels;
      const theirs = Object.entries({ pool, zone });
      const { groups } = moment.policy;
      return [
        shapeUnder(moment.policy, node, theirs),
        ...(groups.some(({ name }) => !owners.includes(name)) ? [shapeOf(node)] : []),
      ];
    };
    const homes = [...moment.after.values()].filter(isReady).flatMap(homesOf);
    for (const pod of displacedBy(event).filter(({ metadata }) => metadata.labels)) {
      const workload = pod.metadata.ownerReferences[0].uid;
      const isAllowed = (group) =>
        wasContinued(run, event, workload) ||
        paceOf(moment, event.node, group)?.allowStranding?.[0].namespaces.includes(pod.metadata.namespace);
      const next = successorOf(pod, run, moment);
      // An undo is not reviewed as a whole, so it answers only for the next pods that this very Node would have housed.
      const isUndo = owners.some((group) => stateOf(moment, group).undone);
      const earlier = isUndo ? [moment.before.get(event.node)] : [...moment.before.values()];
      const hadHome = earlier.some((node) => fits(next, shapeOf(node)));
      if (!owners.some(isAllowed) && hadHome && !homes.some((home) => fits(next, home)))
        yield breach(event, `${key} strands ${workload}`);
    }
  }
}

function* theWebhookLandsNoEdit(run) {
  for (const event of editsOf(run).filter(({ moment }) => moment.by === "webhook"))
    yield breach(event, `the webhook changes ${event.key}`);
}

/**
 * A Node is harmed from the first sweep that can see it, and takes a place for as long as it exists. No one can know of
 * harm that has not shown yet, so only where it comes within the soak is there a bound on the Nodes that get the edit.
 */
function* harmedNodesStayWithinMaxNodes(run) {
  const [taken, harmed] = [new Map(), new Set()];
  let shown = [];
  for (const event of run.events) {
    const { type, moment, node, to, cause, condition } = event;
    if (moment.at > run.calmAt) return;
    const { uid } = moment.after.get(node)?.metadata ?? {};
    for (const entry of shown) if (entry.seenAt <= moment.at) harmed.add(entry.uid);
    if (type === "node-deleted") {
      shown = shown.filter((entry) => entry.node !== node);
      harmed.delete(moment.before.get(node).metadata.uid);
    }
    if (condition?.status === "False" && taken.has(uid))
      shown.push({ node, uid, seenAt: Math.max(moment.at + 60_000, taken.get(uid)) });
    if (to !== BAD) continue;
    const { maxNodes, soak } = moment.policy.group("a").spec.rollout;
    // A join has its soak in which to become healthy.
    taken.set(uid, cause === "join" ? moment.at + durationMs(soak) : moment.at);
    const limit = limitOf(maxNodes, Math.max(moment.after.size, run.fleet.size));
    const atRisk = new Set([...harmed, ...inFlight(moment, "a").map(({ metadata }) => metadata.uid)]);
    const { isStopped, isInDoubt, undone, finished, accepted } = stateOf(moment, "a");
    if (cause === "edit" && atRisk.size > limit)
      yield breach(event, `it gets the edit, and ${[...atRisk].join(", ")} are harmed or in flight, over ${limit}`);
    if (cause === "join" && (isStopped || isInDoubt || undone))
      yield breach(event, "it joins with an edit that is in doubt");

    // No Node is lost by chance in these stories, so the docs allow for one among the Nodes without the edit.
    const expected = limit / (run.history[0].before.size - limit);
    const most = Math.max(3, limit) + Math.floor(expected + 3 * Math.sqrt(expected)) + limit - 1;
    if (run.harm.after < durationMs(soak) / 60_000 && taken.size > most && finished !== accepted)
      yield breach(event, `${taken.size} Nodes have got the edit, over ${most}`);
  }
}

/** A turn on a Node that was down or leaving proves nothing, and so keeps no place. */
function* aTurnOutlastsItsNode(run) {
  let gone = [];
  for (const event of ofType(run, "node-deleted", "turn-began", "policy-changed", "rollout-undone")) {
    const { type, moment, node, group } = event;
    if (type === "policy-changed" || type === "rollout-undone") gone = [];
    if (type === "node-deleted") {
      const { turn } = entryOf(moment.before.get(node), "a") ?? {};
      const { finished, accepted, since } = stateOf(moment, "a");
      if (
        turn &&
        !turn.soakOnly &&
        finished !== accepted &&
        turn.since >= since &&
        moment.policy.group("a")?.spec.mode === "Enforce"
      )
        gone = [...gone.filter((one) => one.node !== node), { node, since: Date.parse(turn.since) }];
    }
    if (type !== "turn-began" || group !== "a") continue;
    const { soak, maxNodes } = turnPaceOf(moment, node, group);
    const soaking = gone.filter(({ since }) => moment.at - since < durationMs(soak)).map((one) => one.node);
    const places = new Set([...soaking, ...inFlight(moment, group).map(({ metadata }) => metadata.name)]);
    if (places.size > limitOf(maxNodes, countMembers(moment, group)))
      yield breach(event, `it gets a turn while ${soaking.join(", ")} would still soak`);
  }
}

function* aHarmlessEditFinishesWithNoHelp(run) {
  const start = ofType(run, "policy-changed").find(
    ({ to }) => to.group("a")?.spec.template?.labels?.config === HARMLESS,
  );
  if (!start) return;
  const later = run.events.slice(run.events.indexOf(start));
  for (const { type, why } of later)
    if (["rollout-halted", "rollout-undone", "rollout-continued"].includes(type)) yield `${type}: ${why}`;
  if (!later.some(({ type, moment }) => type === "rollout-finished" && moment.at <= run.calmAt))
    yield "the rollout does not finish while Nodes come and go";
}

/** A turn that ends because its group is gone, or is released, proves nothing. */
function pacedEnds(run) {
  const released = ofType(run, "asked");
  return ofType(run, "turn-ended").filter(
    ({ moment, node, group }) =>
      (moment.policy.group(group) || entryOf(moment.before.get(node), group).withdraw) &&
      !released.some((asked) => asked.node === node && asked.intent.groups.includes(group)),
  );
}

function* aTurnLastsItsSoak(run) {
  for (const event of pacedEnds(run)) {
    const { moment, node, group } = event;
    const since = Date.parse(entryOf(moment.before.get(node), group).turn.since);
    if (moment.at - since < durationMs(turnPaceOf(moment, node, group).soak))
      yield breach(event, `the turn in ${group} ends before its soak`);
  }
}

function isHealthy({ moment, node: name, group, hasNetwork }, node, taints = node.spec.taints ?? []) {
  const { healthy = READY } = turnPaceOf(moment, name, group);
  return holds(healthy, { node, hasNetwork, taints: taints.map(({ key }) => key) });
}

/** A taint that an edit brings in the very write that ends the turn comes after the turn. */
function* aTurnEndsOnlyOnAHealthyNode(run) {
  for (const event of pacedEnds(run).filter(({ soakOnly }) => !soakOnly)) {
    const { moment, node, group } = event;
    const edits = run.events.filter(
      (other) => other.moment === moment && other.node === node && other.cause === "edit",
    );
    const after = moment.after.get(node);
    const taints = after.spec.taints?.filter(
      ({ key, effect }) => !edits.some((edit) => edit.key === `${key}:${effect}`),
    );
    const isExcused = isLeaving(after) || stateOf(moment, group).waived?.nodes.includes(after.metadata.uid);
    if (!isExcused && !isHealthy(event, after, taints))
      yield breach(event, `the turn in ${group} ends on an unhealthy Node`);
  }
}

/** Besides, a Node that is not healthy does not hold up the return to a revision that it was well under. */
function* onlyANodeThatWasDownOrLeavingIsExcused(run) {
  for (const event of ofType(run, "turn-began").filter(({ soakOnly }) => soakOnly)) {
    const { moment, node, group } = event;
    const [before, after] = [moment.before.get(node), moment.after.get(node)];
    const { finished, accepted } = stateOf(moment, group);
    // A shape's id is the revision that a Node records, and then a digest of any startup taints.
    const isReturn = finished === accepted || entryOf(before, group)?.lastGood === accepted?.split("-")[0];
    const isHarmed = isReturn && ![before, after].every((version) => isHealthy(event, version));
    if (isReady(before) && !isLeaving(before) && !isHarmed)
      yield breach(event, `the turn in ${group} is for the soak only, though the Node was in service`);
  }
}

function isEmptiedForTaint(node) {
  const { eviction } = storedRecordOf(node);
  return !!eviction && !eviction.progress.awaitsStart;
}

function* theCordonBudgetHolds(run) {
  for (const event of ofType(run, "cordoned").filter(byDrover)) {
    const { policy, after } = event.moment;
    const node = after.get(event.node);
    for (const { name, spec } of policy.groups.filter(({ spec }) => spec.cordon && selects(spec, node))) {
      const members = [...after.values()].filter((member) => selects(spec, member));
      const out = members.filter(
        (member) => isCordoned(member) || isEmptiedForTaint(member) || (isReady(node) && !isReady(member)),
      );
      if (out.length > limitOf(spec.cordon.maxUnavailable, members.length))
        yield breach(event, `${namesOf(out)} are out of service, over the budget of ${name}`);
      const voluntary = members.filter((member) => isCordoned(member) && hasActiveReason(member));
      if (new Set(voluntary.map(({ metadata }) => metadata.labels[spec.cordon.topologyKey])).size > 1)
        yield breach(event, `${namesOf(voluntary)} are cordoned in several zones of ${name}`);
    }
  }
}

function hasActiveReason(node) {
  return storedRecordOf(node).cordon?.reasons.some(({ state }) => !state);
}

/** A Node that waits for an edit of the entry has another template under the same name, and does not count. */
function* theConditionalBudgetHolds(run) {
  for (const event of ofType(run, "conditional-on")) {
    const { moment, group, name } = event;
    const { maxNodes } = [moment.policy, ...(moment.policy.rollouts.forJoins ?? [])]
      .flatMap((policy) => policy.group(group)?.spec.conditionalTemplates ?? [])
      .find((entry) => entry.name === name);
    const stateOf = (node) => entryOf(node, group)?.conditions?.[name];
    const { revision } = stateOf(moment.after.get(event.node));
    const on = [...moment.after.values()].filter((node) => stateOf(node)?.on && stateOf(node).revision === revision);
    if (maxNodes !== undefined && on.length > limitOf(maxNodes, countMembers(moment, group)))
      yield breach(event, `${namesOf(on)} have ${group}/${name}, over ${maxNodes}`);
  }
}

function* aPauseStopsEditsCordonsAndEvictions(run) {
  for (const event of run.events.filter((event) => event.moment.policy.pause && byDrover(event))) {
    if (event.cause === "edit" || event.cause === "evicted") yield breach(event, `${event.key} changes in a pause`);
    if (event.cause === "switch" && event.field === "taints" && event.from === undefined)
      yield breach(event, `${event.key} comes on in a pause`);
    if (["cordoned", "pod-evicted", "pod-deleted"].includes(event.type))
      yield breach(event, `${event.type} in a pause`);
  }
}

/** A group may give the taint another value for a time, but never takes it off. */
function* whatOthersPutOnIsNeverLifted(run) {
  const theirs = new Map();
  for (const event of run.events) {
    const { type, node, field, key = "the cordon", to } = event;
    if (type === "registered") theirs.delete(node);
    if (type !== "cordoned" && type !== "uncordoned" && field !== "taints") continue;
    if (key.startsWith("startup-taint.")) continue;
    const own = theirs.get(node) ?? new Set();
    theirs.set(node, own);
    const isLifted = type !== "cordoned" && to === undefined;
    if (byDrover(event) && isLifted && own.has(key)) yield breach(event, `${key} is someone else's, and is lifted`);
    if (!byDrover(event)) own[isLifted ? "delete" : "add"](key);
  }
}

/** A released group leaves no record in which an eviction could go on. */
function* noTaintOfDroversRemovesAPodPastEviction(run) {
  for (const [index, event] of run.events.entries()) {
    if (event.type !== "pod-removed-by-taint") continue;
    const isLanding = ({ node, key }) => node === event.node && key === event.taint;
    const landing = run.events.slice(0, index).findLast(isLanding);
    // Kubernetes does not evict a DaemonSet's pod, which would only come back.
    if (byDrover(landing) && landing.cause !== "release" && event.pod.metadata.ownerReferences[0].kind !== "DaemonSet")
      yield breach(event, `${event.taint} removes ${event.pod.metadata.name}`);
  }
}

function* thingsEnd({ fleet, stalled, isQuiet }) {
  for (const [group, reason] of stalled) if (reason !== "Undone") yield `${group} stays ${reason}`;
  if (!isQuiet) yield "Drover still writes three hours after the last trouble";
  for (const [name, node] of fleet) {
    const { groups = {}, eviction, cordon } = storedRecordOf(node);
    for (const [group, { turn }] of Object.entries(groups)) if (turn) yield `${name} stays in flight for ${group}`;
    if (eviction) yield `the eviction on ${name} never ends`;
    if (cordon) yield `${name} keeps Drover's cordon`;
  }
}

function* theFleetEndsInTheShapeOfItsPolicy(run) {
  const { policy } = run;
  for (const [name, node] of run.fleet) {
    const own = run.events.filter((event) => event.node === name);
    const life = own.slice(own.findLastIndex(({ type }) => type === "registered") + 1);
    const theirs = life.filter((event) => event.type === "key-changed" && !byDrover(event));
    const wanted = shapeUnder(
      policy,
      node,
      theirs.map(({ key, to }) => [key, to]),
    );
    const { labels, taints } = fieldsOf(node);
    for (const key of SHAPED) {
      const value = labels.get(key) ?? taints.get(key);
      if (value !== wanted.get(key)) yield `${name} ends with ${key}=${value}, and not ${wanted.get(key)}`;
    }
  }
}

export const LAWS = {
  maxNodesHolds,
  topologyKeyHolds,
  aPacedKeyChangesOnlyInFlight,
  aTurnLastsItsSoak,
  aTurnOutlastsItsNode,
  aTurnEndsOnlyOnAHealthyNode,
  onlyANodeThatWasDownOrLeavingIsExcused,
  anEditDisplacesPodsOnlyInFlight,
  noEditStrandsAWorkload,
  theWebhookLandsNoEdit,
  harmedNodesStayWithinMaxNodes,
  aHarmlessEditFinishesWithNoHelp,
  theCordonBudgetHolds,
  theConditionalBudgetHolds,
  aPauseStopsEditsCordonsAndEvictions,
  whatOthersPutOnIsNeverLifted,
  noTaintOfDroversRemovesAPodPastEviction,
  thingsEnd,
  theFleetEndsInTheShapeOfItsPolicy,
};
