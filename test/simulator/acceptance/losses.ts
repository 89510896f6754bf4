/**
 * Follows each workload that could run, and finds the settled scenes in which it no longer can.
 *
 * A workload could run once it has had a lasting home: a Node that it fits, and whose replacement it would fit under
 * every spec that may have been accepted. From then on it has a claim, which only the events in `endsClaim` take away.
 */
import { JOIN } from "../../support/builders.ts";
import { setOf } from "./candidates.ts";
import { idOf, selects, shapeUnder, writes } from "./model.ts";
import { canRun, fits, fitsUnder, obstaclesTo, tolerates } from "./scheduler.ts";

const TAINTS = ["t", "e"];

/** A Deployment needs one of all the slots. A critical DaemonSet has a need of its own for each slot. */
function needsOf({ workloads, slots }) {
  return Object.values(workloads).flatMap((workload) =>
    workload.isDaemonSet
      ? slots.map((slot) => ({ ...workload, id: `${workload.key} in ${idOf(slot)}`, slots: [slot] }))
      : { ...workload, id: workload.key, slots },
  );
}

const nodeIn = ({ nodes }, slot) => nodes.find((node) => node.slot === slot);
const nodesFor = ({ nodes }, need) => nodes.filter(({ slot }) => need.slots.includes(slot));
const mayHouse = ({ known }, { spec }, registration) =>
  known.possiblePolicies.some((specs) => fitsUnder(spec, specs, registration));

function lastingHomes(scene, need, policies = scene.known.acceptedPolicies) {
  return nodesFor(scene, need)
    .filter((node) => !node.isRelabelled && canRun(need, node))
    .map(({ slot }) => slot)
    .filter((slot) => policies.every((specs) => fitsUnder(need.spec, specs, slot)));
}

/** The groups that write, or once wrote, a key that keeps the workload from a slot that was or might be its home. */
function groupsWithAPart(scene, need, claim) {
  const { known, written } = scene;
  const slots = need.slots.filter((slot) => claim.homes.includes(slot) || mayHouse(scene, need, slot));
  const hasPart = (name, slot) => {
    const node = nodeIn(scene, slot);
    // A relabelled Node is to take the shape of its own labels, and its replacement that of the slot.
    const registrations = [slot, node?.own ?? slot];
    const due = known.possiblePolicies.flatMap((specs) => registrations.map((one) => shapeUnder(specs, one)));
    const shapes = [...(node ? [node] : []), ...due];
    const keys = new Set(shapes.flatMap((shape) => obstaclesTo(need.spec, shape)));
    if (keys.has(JOIN) && written[name]?.isInvalid && selects(written[name], slot)) return true;
    return registrations.some((registration) =>
      known.versions[name].some((spec) => [...keys].some((key) => writes(spec, key, registration))),
    );
  };
  return Object.keys(known.versions).filter((name) => slots.some((slot) => hasPart(name, slot)));
}

/** Whether people are keeping the slot from the workload: by leaving it empty, by a request's cordon, or by a relabel. */
function isKeptAway(scene, need, claim, slot, keysByRelabel) {
  const node = nodeIn(scene, slot);
  if (node && fits(need.spec, node)) return true;
  if (!mayHouse(scene, need, slot)) return !node && need.isDaemonSet;
  if (!node) return true;
  if (!node.isRelabelled) return false;
  // The manual says that a relabel takes a role away at once, since a role may be a privilege.
  const isTheirs = (key) =>
    key === "pool" || key.startsWith("node-role.kubernetes.io/") || keysByRelabel.get(node.name).includes(key);
  // A taint that an earlier relabel brought has taken the home, whatever has become of the Node's labels since.
  const wasTainted = keysByRelabel.get(node.name).some((key) => TAINTS.includes(key) && !tolerates(need.spec, key));
  return (
    wasTainted ||
    !claim.homes.includes(slot) ||
    claim.spared.has(node.name) ||
    obstaclesTo(need.spec, node).some(isTheirs)
  );
}

/**
 * Nothing tells Drover that a relabelled Node's replacement will register otherwise. So a review may count on the
 * relabelled Node, or on the memory of it while the workload has no Node.
 */
function mayBeMisled(scene, need) {
  const isForeign = (registration) => !scene.slots.some((slot) => idOf(slot) === idOf(registration));
  const hasNode = scene.nodes.some((node) => !node.isRelabelled && canRun(need, node));
  const running = scene.nodes.filter((node) => idOf(node.own) !== idOf(node.slot)).map(({ own }) => own);
  const remembered = hasNode ? [] : scene.registrations.filter(isForeign);
  return [...running, ...remembered].some((registration) => mayHouse(scene, need, registration));
}

/** A DaemonSet that runs elsewhere has no claim on a slot that is empty, or that a relabel has disguised. */
function isOutOfSight(scene, need) {
  const node = nodeIn(scene, need.slots[0]);
  if (node && !node.isRelabelled) return false;
  const isAtStake = scene.known.possiblePolicies.some((specs) => !fitsUnder(need.spec, specs, need.slots[0]));
  return isAtStake && scene.nodes.some((other) => canRun(need, other) || mayHouse(scene, need, other.own));
}

function endsClaim(scene, before, need, claim) {
  switch (scene.type) {
    case "deploy":
      return scene.key === need.key;
    case "continue": {
      const set = setOf(scene, scene.group);
      return groupsWithAPart(scene, need, claim).some((name) => set.includes(name));
    }
    // Drover can only report what Observe and an undo take. Whoever edits on after that report has been told.
    case "commit": {
      const isReport = (name) => before.stalled.get(name) === "Undone" || before.written[name]?.mode === "Observe";
      const reporting = [...before.stalled.keys()].filter(isReport);
      return claim.isReported || groupsWithAPart(before, need, claim).some((name) => reporting.includes(name));
    }
    case "sweep":
      if (before.known.open.length === 0) return false;
      if (need.isDaemonSet) return isOutOfSight(before, need);
      return lastingHomes(before, need, before.known.possiblePolicies).length === 0 && mayBeMisled(before, need);
    default:
      return false;
  }
}

/** A claim remembers its last homes, and the groups that have since had `allowStranding` for its namespace. */
function renewed(claim, homes, { known }) {
  if (!claim || known.open.length === 0) return { homes, allowing: new Set(), spared: new Set() };
  return { homes: [...new Set([...claim.homes, ...homes])], allowing: claim.allowing, spared: new Set() };
}

function update(claim, scene, need) {
  const [namespace] = need.key.split("/");
  for (const [name, specs] of Object.entries(scene.known.possible))
    if (specs.some((spec) => spec?.rollout?.allowStranding?.[0].namespaces.includes(namespace)))
      claim.allowing.add(name);
  // A relabelled Node may rightly lose its labels while the workload has another.
  const nodes = nodesFor(scene, need);
  if (nodes.some((node) => canRun(need, node)))
    for (const node of nodes) if (node.isRelabelled && !fits(need.spec, node)) claim.spared.add(node.name);
}

/** A relabelled Node gets its new groups' taints at once. One that still joins has run no pod, and loses its labels too. */
function noteRelabel(scene, before, keysByRelabel) {
  for (const slot of scene.relabelled) {
    const { name, own, taints } = nodeIn(scene, slot);
    const seen = taints.filter((key) => !nodeIn(before, slot).taints.includes(key));
    const due = scene.known.acceptedPolicies.flatMap((specs) => shapeUnder(specs, own).taints);
    const earlier = nodeIn(before, slot);
    const lost = earlier.taints.includes(JOIN) ? Object.keys(earlier.labels) : [];
    keysByRelabel.set(name, [...(keysByRelabel.get(name) ?? []), ...seen, ...due, ...lost]);
  }
}

/** A group in Observe may give the reason of a hold for what it can only report. */
function isHeld({ stalled, known }, name) {
  return stalled.get(name) === "WorkloadStranded" && known.possible[name].every((spec) => spec?.mode !== "Observe");
}

/** Yields the losses that no one accepted, each with the `groups` that have a part in it and those that are `stalled`. */
export function* lossesIn(scenes) {
  const claims = new Map();
  const keysByRelabel = new Map();
  for (const [index, scene] of scenes.entries()) {
    const before = scenes[index - 1];
    if (scene.type === "relabel") noteRelabel(scene, before, keysByRelabel);
    for (const need of needsOf(scene)) {
      if (claims.has(need.id) && endsClaim(scene, before, need, claims.get(need.id))) claims.delete(need.id);
      const homes = lastingHomes(scene, need);
      if (homes.length > 0) claims.set(need.id, renewed(claims.get(need.id), homes, scene));
      const claim = claims.get(need.id);
      if (!claim) continue;
      update(claim, scene, need);

      if (scene.type !== "settled" || nodesFor(scene, need).some((node) => canRun(need, node))) continue;
      if (need.slots.some((slot) => isKeptAway(scene, need, claim, slot, keysByRelabel))) continue;
      const groups = groupsWithAPart(scene, need, claim);
      const isAllowed = groups.some((name) => claim.allowing.has(name));
      const obstacles = nodesFor(scene, need)
        .filter(({ slot }) => claim.homes.includes(slot))
        .map((node) => `${node.name} by ${obstaclesTo(need.spec, node).join(" and ")}`);
      const stalled = groups.filter((name) => scene.stalled.has(name));
      claim.isReported = stalled.length > 0;
      const isOnlyHeld = stalled.length > 0 && stalled.every((name) => isHeld(scene, name));
      if (!isAllowed) yield { minute: scene.minute, workload: need.id, obstacles, groups, stalled, isOnlyHeld };
    }
  }
}
