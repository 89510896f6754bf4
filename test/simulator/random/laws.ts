/** Each law takes a run and yields what breaks it. `run.events` are those of `annotate`. */
import { fieldsOf } from "../../../shared/api/fields.ts";
import { isCordoned, isReady } from "../../../shared/api/node.ts";
import { durationMs } from "../../../shared/api/syntax.ts";
import { storedRecordOf } from "../../../shared/simulator/index.ts";
import { READY } from "./arbitraries.ts";
import { countMembers, entryOf, holds, limitOf, paceOf, selects, shapeUnder } from "./oracle.ts";

/** The keys that groups write in random stories. */
const SHAPED = ["tier", "team", "rack", "out", "t:NoSchedule", "sick:NoSchedule", "e:NoSchedule", "e:NoExecute"];

export const ofType = ({ events }, ...types) => events.filter(({ type }) => types.includes(type));
const byDrover = ({ moment }) => moment.by !== "others";
const breach = ({ moment, node }, what) => `at ${new Date(moment.at).toISOString().slice(11, 19)}, ${node}: ${what}`;
const namesOf = (nodes) => nodes.map(({ metadata }) => metadata.name).join(", ");
export const inFlight = ({ after }, group) => [...after.values()].filter((node) => entryOf(node, group)?.turn);

function* maxNodesHolds(run) {
  for (const event of ofType(run, "turn-began")) {
    const { moment, node, group } = event;
    const flying = inFlight(moment, group);
    const limit = limitOf(paceOf(moment, node, group).maxNodes, countMembers(moment, group));
    if (flying.length > limit) yield breach(event, `${namesOf(flying)} are in flight for ${group}, over ${limit}`);
  }
}

function* topologyKeyHolds(run) {
  for (const event of ofType(run, "turn-began")) {
    const { topologyKey } = paceOf(event.moment, event.node, event.group);
    const values = new Set(inFlight(event.moment, event.group).map(({ metadata }) => metadata.labels[topologyKey]));
    // A Node whose computed label is yet to come, or has just gone, may well be in the same rack.
    if (topologyKey === "rack") values.delete(undefined);
    if (values.size > 1) yield breach(event, `${event.group} has Nodes in flight in ${[...values].join(" and ")}`);
  }
}

function* aPacedKeyChangesOnlyInFlight(run) {
  for (const event of ofType(run, "key-changed").filter(({ cause }) => cause === "edit")) {
    const { moment, node, key, owners } = event;
    for (const group of owners) {
      if (paceOf(moment, node, group) && !entryOf(moment.after.get(node), group)?.turn)
        yield breach(event, `${key} changes with no turn in ${group}`);
    }
  }
}

/** A turn that ends because its group is no longer paced, or is released, proves nothing. */
function pacedEnds(run) {
  const released = ofType(run, "asked");
  return ofType(run, "turn-ended").filter(
    ({ moment, node, group }) =>
      paceOf(moment, node, group) &&
      !released.some((asked) => asked.node === node && asked.intent.groups.includes(group)),
  );
}

function* aTurnLastsItsSoak(run) {
  for (const event of pacedEnds(run)) {
    const { moment, node, group } = event;
    const since = Date.parse(entryOf(moment.before.get(node), group).turn.since);
    if (moment.at - since < durationMs(paceOf(moment, node, group).soak))
      yield breach(event, `the turn in ${group} ends before its soak`);
  }
}

function isHealthy({ moment, node: name, group, hasNetwork }, node, taints = node.spec.taints ?? []) {
  const { healthy = READY } = paceOf(moment, name, group);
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
    if (!isHealthy(event, after, taints)) yield breach(event, `the turn in ${group} ends on an unhealthy Node`);
  }
}

function* onlyAnUnhealthyNodeIsExcusedFromHealth(run) {
  for (const event of ofType(run, "turn-began").filter(({ soakOnly }) => soakOnly)) {
    const { moment, node, group } = event;
    if ([moment.before, moment.after].every((fleet) => isHealthy(event, fleet.get(node))))
      yield breach(event, `the turn in ${group} is for the soak only, though the Node is healthy`);
  }
}

function* theCordonBudgetHolds(run) {
  for (const event of ofType(run, "cordoned").filter(byDrover)) {
    const { policy, after } = event.moment;
    const node = after.get(event.node);
    for (const { name, spec } of policy.groups.filter(({ spec }) => spec.cordon && selects(spec, node))) {
      const members = [...after.values()].filter((member) => selects(spec, member));
      const out = members.filter((member) => isCordoned(member) || (isReady(node) && !isReady(member)));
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
    const { maxNodes } = moment.policy.group(group).spec.conditionalTemplates.find((entry) => entry.name === name);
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

function* aPacedOrConditionalTaintRemovesNoPodPastEviction(run) {
  for (const [index, event] of run.events.entries()) {
    if (event.type !== "pod-removed-by-taint") continue;
    const isLanding = ({ node, key }) => node === event.node && key === event.taint;
    const { moment, cause, owners = [], isConditional } = run.events.slice(0, index).findLast(isLanding);
    const isPaced = cause === "edit" && owners.some((group) => paceOf(moment, event.node, group));
    if (isPaced || (isConditional && ["edit", "switch", "evicted"].includes(cause)))
      yield breach(event, `${event.taint} removes ${event.pod.metadata.name}`);
  }
}

function* thingsEnd({ fleet, isQuiet }) {
  if (!isQuiet) yield "Drover still writes two hours after the last trouble";
  for (const [name, node] of fleet) {
    const { groups = {}, eviction, cordon } = storedRecordOf(node);
    for (const [group, { turn }] of Object.entries(groups)) if (turn) yield `${name} stays in flight for ${group}`;
    if (eviction) yield `the eviction on ${name} never ends`;
    if (cordon) yield `${name} keeps Drover's cordon`;
  }
}

function* theFleetEndsInTheShapeOfItsPolicy(run) {
  const { policy } = run.history.at(-1);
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
  aTurnEndsOnlyOnAHealthyNode,
  onlyAnUnhealthyNodeIsExcusedFromHealth,
  theCordonBudgetHolds,
  theConditionalBudgetHolds,
  aPauseStopsEditsCordonsAndEvictions,
  whatOthersPutOnIsNeverLifted,
  aPacedOrConditionalTaintRemovesNoPodPastEviction,
  thingsEnd,
  theFleetEndsInTheShapeOfItsPolicy,
};
