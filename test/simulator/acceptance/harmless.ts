/** Judges which edits are harmless. An edit is harmless only if it is so against every spec that may be in force. */
import { setOf } from "./candidates.ts";
import { idOf, isEnforced, isMisspelt, keysOf, selects, shapeUnder, writes } from "./model.ts";
import { canRun, fitsOnceStarted, fitsUnder, tolerates } from "./scheduler.ts";

/** Compares the Nodes that the pools would make. A pool with no Node is no refuge for a workload that has a Node. */
function harmsReplacements({ nodes, slots, registrations }, { spec, isDaemonSet }, before, after) {
  const housed = (registration) => fitsOnceStarted(spec, shapeUnder(before, registration));
  const houses = (registration) => fitsUnder(spec, after, registration);
  const keeps = (registration) => fitsOnceStarted(spec, shapeUnder(after, registration));
  const loses = (registration) => housed(registration) && !keeps(registration);
  // A workload that no pool houses may be waiting for one that a group selects, and that has yet to get a Node.
  const awaited = Object.values(before).flatMap((group) => group?.nodes.matchLabels?.pool ?? []);
  if (!registrations.some(housed)) return awaited.some((pool) => loses({ pool, zone: "z1" }));
  if (!registrations.some(loses)) return false;
  if (isDaemonSet) return true;
  if (nodes.some(({ own }) => housed(own))) return !nodes.some((node) => !node.isCordoned && houses(node.own));
  const isEmpty = (slot) => !nodes.some(({ own }) => idOf(own) === idOf(slot));
  return !slots.some((slot) => isEmpty(slot) && housed(slot) && houses(slot));
}

/** Compares the Nodes as they stand, which may have keys from any earlier spec, or lack some that are due. */
function harmsRunningNodes({ nodes, known, written }, workload, groups, afters) {
  const { spec, isDaemonSet } = workload;
  const matters = (name) =>
    known.versions[name].flatMap(keysOf).some((key) => key in (spec.nodeSelector ?? {})) ||
    [...known.possible[name], written[name]].some((group) => group?.taints?.some(({ key }) => !tolerates(spec, key)));
  if (!groups.some(matters)) return false;
  // An invalid group writes to no running Node, so it cannot take over a label that another gives up.
  const whileInvalid = (specs) =>
    Object.fromEntries(
      Object.entries(specs).map(([name, group]) => {
        const isFrozen = group && written[name]?.isInvalid;
        const givenUp = groups.flatMap((edited) => known.accepted[edited].flatMap(keysOf));
        const labels = Object.entries(group?.labels ?? {}).filter(([key]) => !givenUp.includes(key));
        return [name, isFrozen ? { ...group, labels: Object.fromEntries(labels) } : group];
      }),
    );
  const policies = afters.map(whileInvalid);
  const stays = ({ own }) => policies.every((specs) => fitsUnder(spec, specs, own));
  // A pod may still run where it no longer fits, and then a NoExecute taint takes what the workload has left.
  const evictsFrom = (own) => (name) =>
    written[name]?.taints?.some(({ key, effect }) => effect === "NoExecute" && !tolerates(spec, key)) &&
    selects(written[name], own);
  const isEvicted = ({ pods, own }) =>
    pods.some((pod) => pod.startsWith(`${workload.key}-`)) && groups.some(evictsFrom(own));
  if (!nodes.some((node) => isEvicted(node) || (fitsOnceStarted(spec, node) && !stays(node)))) return false;
  return isDaemonSet || !nodes.some((node) => canRun(workload, node) && stays(node));
}

/** Whether it does harm to take these groups, all at once, to what is written. */
function harms(scene, groups) {
  const { known, written, workloads } = scene;
  if (groups.some((name) => isMisspelt(written[name]) || written[name]?.isInvalid)) return true;
  // Only its group lifts a startup taint, so a Node that leaves the group with one keeps it.
  const isLeftStarting = ({ taints, own }) =>
    taints.includes("starting") && groups.some((name) => !isEnforced(written[name]) || !selects(written[name], own));
  if (scene.nodes.some(isLeftStarting)) return true;
  const edit = Object.fromEntries(groups.map((name) => [name, written[name]]));
  const befores = known.possiblePolicies.filter(
    (specs) => groups.length === 1 || groups.every((name) => specs[name] === known.accepted[name][0]),
  );
  const afters = befores.map((specs) => ({ ...specs, ...edit }));
  return Object.values(workloads).some(
    (workload) =>
      harmsRunningNodes(scene, workload, groups, afters) ||
      befores.some((before, index) => harmsReplacements(scene, workload, before, afters[index])),
  );
}

/** Whether a key passes between two groups on a running Node, as in a rename, so that they are surely judged as one. */
function passesAKey({ known, written, nodes }, pair) {
  if (pair.length !== 2 || pair.some((name) => known.accepted[name].length > 1)) return false;
  const passes = (giver, taker) => {
    const [before] = known.accepted[giver];
    const isPassed = (key, { own }) =>
      writes(before, key, own) && !writes(written[giver], key, own) && writes(written[taker], key, own);
    const keys = keysOf(before && { ...before, startupTaints: undefined });
    return (
      isEnforced(before) && isEnforced(written[taker]) && keys.some((key) => nodes.some((node) => isPassed(key, node)))
    );
  };
  return passes(pair[0], pair[1]) || passes(pair[1], pair[0]);
}

function isHarmless(scene, group) {
  const set = setOf(scene, group);
  return passesAKey(scene, set) ? !harms(scene, set) : set.every((name) => !harms(scene, [name]));
}

/**
 * Yields each sweep outside a pause that meets an edit which has been harmless at every sweep since it was written.
 * A change to Observe is left out, because Drover can report it and cannot hold it.
 */
export function* harmlessEditsIn(scenes) {
  const edits = new Map();
  for (const [index, scene] of scenes.entries()) {
    if (scene.type === "undo") edits.delete(scene.group);
    for (const group of scene.changed ?? []) {
      if (scene.written[group]?.mode === "Observe") edits.delete(group);
      else edits.set(group, scene);
    }
    // What waits on a relabelled Node is the relabel, and no edit that its groups have had accepted before.
    for (const group of scene.type === "relabel" ? edits.keys() : []) {
      const selectsIt = ({ slot, own }) => scene.relabelled.includes(slot) && selects(scene.written[group], own);
      const isConcerned = scene.written[group] && [...scenes[index - 1].nodes, ...scene.nodes].some(selectsIt);
      if (isConcerned && !scene.known.open.includes(group)) edits.delete(group);
    }
    if (scene.type !== "sweep") continue;
    const before = scenes[index - 1];
    for (const [group, commit] of edits) {
      const isHeld = scene.stalled.get(group) === "WorkloadStranded";
      // The sweep's own writes may be what leaves a workload with a last home.
      const isStillHarmless =
        isHarmless(before, group) && (!isHeld || isHarmless({ ...before, nodes: scene.nodes }, group));
      if (isStillHarmless && !scene.isPaused) yield { minute: scene.minute, group, commit, isHeld };
      if (!isStillHarmless || (isHeld && !scene.isPaused)) edits.delete(group);
    }
  }
}
