/** The machines under an autoscaler: their kubelets, their mishaps, and the controller that deletes a dead one's Node. */

import { diceOf } from "../sites/dice.ts";
import { nameOf, readinessOf } from "./room.ts";

export const CPUS = 4;

/**
 * `neverReady` is the share of joins that hang, and `spotLife` the mean time until a machine is taken away. `taints` are
 * those that every kubelet registers with. Times are in seconds.
 */
export function createCloud({
  seed = 1,
  prefix = "m",
  podsPerNode = 2,
  taints = [],
  bootsIn = 40,
  neverReady = 0,
  spotLife = Infinity,
  deletesAfter = 90,
} = {}) {
  const { chance, random } = diceOf(`cloud ${seed}`);
  const machines = new Map();
  let made = 0;

  return {
    podsPerNode,
    /** A test may change these while it runs. They bear on the machines that are launched from then on. */
    odds: { neverReady, spotLife },

    launch(shape, now) {
      const node = `${prefix}${++made}`;
      const readyAt = chance(this.odds.neverReady) ? Infinity : now + bootsIn;
      machines.set(node, { readyAt, lostAt: now + bootsIn + this.odds.spotLife * -Math.log(random() || 0.5) });
      const resources = { cpu: `${CPUS}`, memory: "16Gi", pods: `${podsPerNode}` };
      const why = readyAt === Infinity ? "never Ready" : undefined;
      return { do: "launch", node, labels: shape.labels, taints: [...shape.taints, ...taints], resources, why };
    },

    /** The machine stops with no notice. */
    lose(node, now) {
      machines.get(node).lostAt = now;
    },

    /** From now on no machine is lost or hangs, but for those that are so already. */
    calm(now) {
      this.odds = { neverReady: 0, spotLife: Infinity };
      for (const machine of machines.values()) if (machine.lostAt > now) machine.lostAt = Infinity;
    },

    *step({ nodes, now }) {
      for (const found of nodes) {
        const [node, { status } = {}] = [nameOf(found), readinessOf(found)];
        const { readyAt, lostAt } = machines.get(node) ?? {};
        if (now >= lostAt && status !== "Unknown") yield { do: "report", node, ready: "Unknown", why: "lost" };
        else if (now >= lostAt + deletesAfter) yield { do: "remove", node };
        else if (now >= readyAt && now < lostAt && status !== "True") yield { do: "report", node, ready: "True" };
      }
    },
  };
}
