/** Plays a random story, and then lets every trouble end, so that the fleet can settle. */
import { keyOf } from "../../../shared/api/node.ts";
import { daemonPod, Simulation, storedRecordOf } from "../../../shared/simulator/index.ts";
import { JOIN_TAINT } from "../../support/builders.ts";
import { NOW } from "../../support/engine.ts";
import { CNI, pod, policy, report, running } from "../support.ts";
import { mentions } from "./oracle.ts";

/** Longer than any soak, `holdFor` or `for` in a story. */
const QUIET_MINUTES = 5;
/** Enough for five Nodes to take three groups' turns one after the other, twice. */
const MOST_MINUTES = 120;

const plain = (value) => JSON.parse(JSON.stringify(value));

const PROBLEMS = {
  NotReady: (sim, node, has) => report(sim, node, "Ready", has ? "False" : "True"),
  Hot: (sim, node, has) => report(sim, node, "Hot", has ? "True" : "False"),
  Deadlock: (sim, node, has) => report(sim, node, "Deadlock", has ? "True" : "False"),
  NoNetwork: (sim, node, has) => sim.setDaemonPod(node, CNI, !has),
};

export function play({ nodes, prelude, groups, wait, steps }) {
  const names = nodes.map((_, index) => `n${index + 1}`);
  const sim = new Simulation({
    start: NOW,
    nodes: nodes.map((labels, index) => running(names[index], plain(labels))),
    pods: names.flatMap((name) => [daemonPod(CNI, name, true, NOW), pod(`shop/on-${name}`, name)]),
  });
  const versions = [];
  const problems = new Map();
  let pods = 0;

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

  prelude.forEach(take);
  commit(groups);
  sim.wait(`${wait}m`);
  for (const step of steps) {
    take(step);
    sim.wait(`${step.wait}m`);
  }

  sim.resume();
  everywhere((node) => actions.recover({ node }));
  for (const held of [...sim.fleet.keys()].flatMap((node) => sim.podsOn(node)))
    if (held.metadata.name.startsWith("pod-")) sim.holdPod(keyOf(held), "0s");
  // A group in Observe, and an orphan, keep for good whatever they had reached.
  for (const [group, { mode }] of Object.entries(versions.at(-1)))
    if (mode === "Observe") actions.edit({ group, set: { mode: "Enforce" } });
  everywhere((node) => releaseOrphans(sim, node, versions.at(-1)));
  return { start: sim.start, history: sim.history, ...settle(sim) };
}

function releaseOrphans(sim, name, specs) {
  const node = sim.node(name);
  const isOrphan = (group) => !specs[group] && mentions(node, group) && !storedRecordOf(node).groups?.[group]?.withdraw;
  const groups = ["a", "b", "c"].filter(isOrphan);
  if (groups.length > 0) sim.ask(name, { type: "release", groups });
}

function settle(sim) {
  let quiet = 0;
  for (let minute = 0; minute < MOST_MINUTES && quiet < QUIET_MINUTES; minute++) {
    const moments = sim.history.length;
    sim.wait("1m");
    quiet = sim.history.length === moments ? quiet + 1 : 0;
  }
  return { fleet: sim.fleet, isQuiet: quiet === QUIET_MINUTES };
}
