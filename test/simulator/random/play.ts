/** Plays a random story, and then lets every trouble end, so that the fleet can settle. */
import { isReady, keyOf } from "../../../shared/api/node.ts";
import { daemonPod, Simulation, storedRecordOf } from "../../../shared/simulator/index.ts";
import { createCloud } from "../../support/autoscalers/cloud.ts";
import { createClusterAutoscaler } from "../../support/autoscalers/cluster-autoscaler.ts";
import { runInSimulation } from "../../support/autoscalers/in-simulation.ts";
import { createKarpenter, nodePool } from "../../support/autoscalers/karpenter.ts";
import { JOIN_TAINT } from "../../support/builders.ts";
import { NOW } from "../../support/engine.ts";
import { CNI, isFinished, pod, policy, report, running } from "../support.ts";
import { BAD } from "./arbitraries.ts";
import { mentions, SCALE_DOWN } from "./oracle.ts";

/** Longer than any soak, `holdFor` or `for` in a story. */
const QUIET_MINUTES = 6;
/** Enough for five Nodes to take three groups' turns one after the other, twice. */
const MAX_MINUTES = 180;
/** Twice what the slowest rollout over the largest fleet would take if no Node came or went. */
const CHURN_MINUTES = 60;
const MAX_NODES = 8;

const plain = (value) => JSON.parse(JSON.stringify(value));

const PROBLEMS = {
  NotReady: (sim, node, has) => report(sim, node, "Ready", has ? "False" : "True"),
  Hot: (sim, node, has) => report(sim, node, "Hot", has ? "True" : "False"),
  Deadlock: (sim, node, has) => report(sim, node, "Deadlock", has ? "True" : "False"),
  NoNetwork: (sim, node, has) => sim.setDaemonPod(node, CNI, !has),
};

/** Three times what one turn after another would take, since a failed Node delays the turns for as long as it exists. */
const SCALED_MINUTES = 150;

function standInFor({ kind, seed, cloud: odds, withJoinTaint, expireAfter, givesUp }) {
  const taints = withJoinTaint ? [JOIN_TAINT] : [];
  const cloud = createCloud({ seed, taints, ...odds });
  const labels = { pool: "scaled" };
  return kind === "Karpenter"
    ? createKarpenter(cloud, nodePool("scaled", { labels, startupTaints: taints, maxNodes: 8 }), { expireAfter })
    : createClusterAutoscaler(cloud, { labels, maxSize: 8 }, { seed, givesUp, unneededFor: 120 });
}

export function play({ nodes, hasPods = true, isBold, harm, autoscaler, prelude = [], groups, wait, steps }) {
  const names = nodes.map((_, index) => `n${index + 1}`);
  const sim = new Simulation({
    start: NOW,
    nodes: nodes.map((labels, index) => running(names[index], plain(labels))),
    workloads: {
      pods: names.flatMap((name) => [
        daemonPod(CNI, name, true, NOW),
        ...(hasPods ? [pod(`shop/on-${name}`, name)] : []),
      ]),
    },
  });
  const scaling = autoscaler && runInSimulation(sim, standInFor(autoscaler));
  const versions = [];
  /** What each Deployment makes its pods from, as of this place in the history. */
  const templates = [];
  const problems = new Map();
  /** For how many minutes each Node has had the bad edit, by uid. */
  const exposure = new Map();
  let [pods, added, isCalm] = [0, 0, false];

  function commit(specs) {
    versions.push(plain(specs));
    sim.setPolicy(policy(versions.at(-1)));
  }
  function setProblem(node, problem, has) {
    const own = problems.get(node) ?? new Set();
    if (own.has(problem) === has) return;
    problems.set(node, has ? own.add(problem) : new Set([...own].filter((other) => other !== problem)));
    PROBLEMS[problem](sim, node, has);
  }
  const change = (group, spec) => commit({ ...versions.at(-1), [group]: spec });
  const everywhere = (action) => [...sim.fleet.keys()].forEach(action);

  const actions = {
    apply: ({ group, spec }) => change(group, spec),
    edit: ({ group, set }) => change(group, { ...versions.at(-1)[group], ...set }),
    delete: ({ group }) => change(group, undefined),
    revert: () => commit(versions.at(-2) ?? {}),
    undo: ({ group }) => versions.at(-1)[group] && sim.undo(group),
    continue: ({ group }) => versions.at(-1)[group] && sim.continue(group),
    idle() {},
    deploy({ key, replicas, spec }) {
      templates.push({ key, spec: plain(spec ?? {}), from: sim.history.length });
      sim.deploy(key, replicas, spec && plain(spec));
    },
    scale: ({ key, replicas }) => sim.scale(key, replicas),
    /** The Node takes a minute to become Ready. */
    scaleUp({ labels, withJoinTaint }) {
      if (sim.fleet.size >= MAX_NODES) return;
      const name = `m${++added}`;
      sim.join({ name, labels: plain(labels), taints: withJoinTaint ? [JOIN_TAINT] : [] }, { becomesReady: false });
      pass(1);
      if (sim.fleet.has(name) && !problems.get(name)?.has("NotReady")) report(sim, name, "Ready");
    },
    /** As cluster-autoscaler does it: a taint, then the machine stops, and then the Node goes. */
    scaleDown({ index, isAbrupt }) {
      if (sim.fleet.size <= 2) return;
      const node = [...sim.fleet.keys()][index % sim.fleet.size];
      if (!isAbrupt) {
        sim.edit(node, { addTaints: [{ key: SCALE_DOWN, value: `${sim.now / 1000}`, effect: "NoSchedule" }] });
        pass(1);
        setProblem(node, "NotReady", true);
        pass(2);
      }
      sim.deleteNode(node);
    },
    /** Repeats the cycle until the group's rollout has finished. */
    churn({ group, cycle }) {
      const end = sim.now.getTime() + (scaling ? SCALED_MINUTES : CHURN_MINUTES) * 60_000;
      for (let index = 0; sim.now < end && !isFinished(sim, group); index++) {
        take(cycle[index % cycle.length]);
        pass(Math.max(1, cycle[index % cycle.length].wait));
      }
    },
    pause: () => sim.pause(),
    resume: () => sim.resume(),
    webhook: ({ state }) => sim.setWebhook(state),
    join({ node, labels, withJoinTaint }) {
      problems.delete(node);
      sim.join({ name: node, labels: plain(labels), taints: withJoinTaint ? [JOIN_TAINT] : [] });
      sim.setDaemonPod(node, CNI, true);
    },
    leave: ({ node }) => sim.deleteNode(node),
    fail: ({ node, problem }) => setProblem(node, problem, true),
    failEverywhere: ({ problem }) => everywhere((node) => setProblem(node, problem, true)),
    recoverEverywhere: ({ problem }) => everywhere((node) => setProblem(node, problem, false)),
    recover({ node }) {
      for (const problem of Object.keys(PROBLEMS)) setProblem(node, problem, false);
    },
    /** The pod tolerates the NoExecute taint that the Node has now, and no other value of it. */
    run({ node, heldFor }) {
      const key = `shop/pod-${++pods}`;
      const taints = sim.node(node).spec.taints?.filter(({ effect }) => effect === "NoExecute");
      sim.startPod(pod(key, node, { tolerations: taints?.map(({ key, value }) => ({ key, value })) }));
      if (heldFor) sim.holdPod(key, heldFor);
    },
    update: ({ node, edit }) => sim.edit(node, edit),
  };

  function take(step) {
    if (!step.node || step.do === "join" || sim.fleet.has(step.node)) actions[step.do](step);
  }

  function spreadHarm(name) {
    const node = sim.node(name);
    const { uid, labels } = node.metadata;
    // On a Node that is still starting, harm cannot show yet.
    if (labels.config !== BAD || (!exposure.has(uid) && !isReady(node))) return;
    const minutes = exposure.get(uid) ?? 0;
    exposure.set(uid, minutes + 1);
    if (minutes >= harm.after && isReady(node)) setProblem(name, "NotReady", true);
    if (minutes === harm.after + harm.replacedAfter) actions.join({ node: name, labels: { zone: labels.zone } });
  }

  /** In the end someone also accepts failed Nodes that are gone, since they can never recover. */
  function needsHelp(group) {
    const [reason, { failed = [], halted }] = [sim.stalled.get(group), sim.rolloutOf(group)];
    const uids = [...sim.fleet.values()].map(({ metadata }) => metadata.uid);
    if ([reason, halted].includes("WorkloadStranded")) return isBold || isCalm;
    if (reason === "Undone" && !halted) return false;
    return isCalm && (failed.some(({ uid }) => !uids.includes(uid)) || sim.podsOn("").length > 0);
  }

  /** An eviction needs room in the cordon budget, so in the end people lift the cordons that use it up. */
  function makeRoom() {
    const nodes = [...sim.fleet.values()];
    if (!nodes.some((node) => storedRecordOf(node).eviction?.progress.awaitsStart)) return;
    for (const node of nodes)
      if (node.spec.unschedulable && !storedRecordOf(node).cordon)
        sim.edit(node.metadata.name, { unschedulable: false });
  }

  function pass(minutes) {
    for (let minute = 0; minute < minutes; minute++) {
      if (scaling && !isCalm) scaling.pass(1);
      else sim.wait("1m");
      if (harm && !isCalm) everywhere(spreadHarm);
      for (const group of [...sim.stalled.keys()]) if (needsHelp(group)) sim.continue(group);
      if (isCalm) makeRoom();
    }
  }

  prelude.forEach(take);
  commit(groups);
  pass(wait);
  for (const step of steps) {
    take(step);
    pass(step.wait);
  }

  const calmAt = sim.now.getTime();
  isCalm = true;
  sim.resume();
  // The stand-in has stopped, so the Nodes that it would still have started or removed go now.
  if (scaling) everywhere((name) => isInService(sim.node(name)) || sim.deleteNode(name));
  everywhere((node) => actions.recover({ node }));
  for (const held of [...sim.fleet.keys()].flatMap((node) => sim.podsOn(node)))
    if (held.metadata.name.startsWith("pod-")) sim.holdPod(keyOf(held), "0s");
  // A group in Observe, and an orphan, keep for good whatever they had reached.
  for (const [group, { mode }] of Object.entries(versions.at(-1)))
    if (mode === "Observe") actions.edit({ group, set: { mode: "Enforce" } });
  // Releasing one group may give a Node the keys of another, whose deletion is held until that is released too.
  for (let round = 0; round < 2; round++) everywhere((node) => releaseOrphans(sim, node, versions.at(-1)));
  return { start: sim.start, history: sim.history, templates, harm, calmAt, scaling, ...settle(sim, pass) };
}

const isInService = (node) => isReady(node) && !node.spec.taints?.length && !node.metadata.deletionTimestamp;

function releaseOrphans(sim, name, specs) {
  const node = sim.node(name);
  const isOrphan = (group) => !specs[group] && mentions(node, group) && !storedRecordOf(node).groups?.[group]?.withdraw;
  const groups = ["a", "b", "c"].filter(isOrphan);
  if (groups.length > 0) sim.ask(name, { type: "release", groups });
}

function settle(sim, pass) {
  let quiet = 0;
  for (let minute = 0; minute < MAX_MINUTES && quiet < QUIET_MINUTES; minute++) {
    const moments = sim.history.length;
    pass(1);
    quiet = sim.history.length === moments ? quiet + 1 : 0;
  }
  return { fleet: sim.fleet, policy: sim.policy, stalled: sim.stalled, isQuiet: quiet === QUIET_MINUTES };
}
