/** Pools in the midst of an edit: one that a workload holds, and one that is paced. */
import { expect } from "vitest";
import { CNI, having, policy, simulate } from "./support.ts";

export const WEB = { pool: "web" };
export const TAINT = { key: "dedicated", value: "x", effect: "NoSchedule" };
export const good = { nodes: { matchLabels: WEB }, template: { labels: { tier: "web" } } };
export const bad = { ...good, template: { ...good.template, taints: [TAINT] } };
export const API = { ...good, template: { labels: { tier: "api" } } };
export const elsewhere = { ...bad, nodes: { matchLabels: { pool: "gpu" } } };

export function held(before, after, { nodes = [WEB, WEB, WEB], spec = { nodeSelector: WEB } } = {}) {
  const sim = simulate(...nodes);
  sim.createDaemonSet(CNI);
  sim.setPolicy(policy(before));
  sim.wait("20m");
  sim.deploy("shop/cart", 3, spec);
  sim.setPolicy(policy(after));
  sim.wait("2m");
  expect(sim.stalled.get("g")).toBe("WorkloadStranded");
  return sim;
}

export function replaceAll(sim, registration = { labels: WEB }) {
  for (const name of [...sim.fleet.keys()]) {
    sim.join({ name: `new-${name}`, ...registration });
    sim.wait("1m");
    sim.deleteNode(name);
    sim.wait("2m");
  }
}

export function expectStillHeld(sim) {
  const pods = sim.pods.filter(({ metadata }) => metadata.namespace === "shop");
  expect(pods.map(({ spec }) => !!spec.nodeName)).toEqual([true, true, true]);
  expect([having(sim, "dedicated=x:NoSchedule"), sim.stalled.get("g")]).toEqual([[], "WorkloadStranded"]);
}

export const paced = (config, rollout, more) => policy({ g: { rollout, template: { labels: { config } }, ...more } });

/** Three Nodes that have finished `config=v1`, at the moment that the group is edited to `v2`. */
export function editedToV2(rollout = {}) {
  const sim = simulate({}, {}, {});
  sim.setPolicy(paced("v1", rollout));
  sim.wait("30m");
  sim.setPolicy(paced("v2", rollout));
  return sim;
}
