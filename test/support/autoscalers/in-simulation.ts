/** Runs a stand-in beside a Simulation. */

import { createLog } from "./log.ts";

const STEPS_PER_MINUTE = 6;

/** With `isSeen: false`, Drover is shown no NodePool or status. */
export function runInSimulation(sim, autoscaler, { isSeen = true } = {}) {
  const { decide, ...log } = createLog(autoscaler);
  const deeds = {
    launch: ({ node, labels, taints, resources }) =>
      sim.join({ name: node, labels, taints, capacity: resources, allocatable: resources }, { becomesReady: false }),
    report: ({ node, ready }) => sim.setConditions(node, [{ type: "Ready", status: ready }]),
    update({ node, labels, addTaints, removeTaints = [], unschedulable }) {
      const ids = removeTaints.map(({ key, effect }) => `${key}:${effect}`);
      sim.edit(node, { labels, addTaints, removeTaints: ids, unschedulable });
    },
    evict: ({ pod: { metadata } }) => sim.evictPod(`${metadata.namespace}/${metadata.name}`),
    delete: ({ node }) => sim.beginDeletion(node),
    remove: ({ node }) => sim.deleteNode(node),
  };
  const publish = () => isSeen && sim.setObjects(autoscaler.objects());
  publish();

  return {
    ...log,
    /** Lets this many minutes pass, for the stand-in and for Drover. */
    pass(minutes) {
      for (let step = 0; step < minutes * STEPS_PER_MINUTE; step++) {
        for (const action of decide({ nodes: [...sim.fleet.values()], pods: sim.pods, now: sim.now / 1000 }))
          if (action.do === "launch" || sim.fleet.has(action.node)) deeds[action.do](action);
        publish();
        sim.wait(`${60 / STEPS_PER_MINUTE}s`);
      }
    },
  };
}
