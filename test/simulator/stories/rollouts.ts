import { taint } from "../../support/builders.ts";
import { CNI, pod, policy, report, simulate } from "../support.ts";

const version = (config, rollout = {}, more = {}) => ({ template: { labels: { config } }, rollout, ...more });

/** Nodes that have joined under this policy, and so have taken all of it. */
function joined(specs, count) {
  const sim = simulate();
  sim.setPolicy(policy(specs));
  for (let index = 1; index <= count; index++) sim.join({ name: `n${index}` });
  sim.wait("1m");
  return sim;
}

export const stories = {
  "a paced edit goes zone by zone"() {
    const sim = simulate({ zone: "b" }, { zone: "a" }, { zone: "a" }, { zone: "a" }, { zone: "b" });
    sim.setPolicy(policy({ w: version("v1", { maxNodes: 2, soak: "3m", topologyKey: "zone" }) }));
    sim.wait("30m");
    return sim;
  },

  "a harmful edit stalls, and its revert reaches the harmed Node first"() {
    const sim = joined({ w: version("v1") }, 3);
    sim.setPolicy(policy({ w: version("v2") }));
    sim.wait("9m");
    report(sim, "n2", "Ready", "False");
    sim.wait("20m");
    sim.setPolicy(policy({ w: version("v1") }));
    sim.wait("2m");
    report(sim, "n2", "Ready");
    sim.wait("30m");
    return sim;
  },

  "a turn waits for a DaemonSet, unless the Node was not Ready before"() {
    const sim = simulate({}, {}, {});
    report(sim, "n2", "Ready", "False");
    for (const name of ["n1", "n3"]) sim.setDaemonPod(name, CNI, true);
    sim.setPolicy(policy({ w: version("v1", { soak: "2m", healthy: { daemonSets: [CNI] } }) }));
    sim.wait("2m");
    sim.setDaemonPod("n1", CNI, false);
    sim.wait("10m");
    sim.setDaemonPod("n1", CNI, true);
    sim.wait("15m");
    return sim;
  },

  "a paced NoExecute taint lands after its evictions"() {
    const sim = simulate({}, {});
    sim.startPod(pod("shop/cart", "n1"));
    sim.startPod(pod("shop/db", "n1"));
    sim.startPod(pod("shop/agent", "n1", { tolerations: [{ key: "dedicated", operator: "Exists" }] }));
    sim.startPod(pod("shop/web", "n2"));
    sim.holdPod("shop/db", "8m");
    const rollout = { allowStranding: [{ namespaces: ["shop"] }] };
    sim.setPolicy(policy({ w: { template: { taints: [taint("dedicated=ml:NoExecute")] }, rollout } }));
    sim.wait("30m");
    return sim;
  },

  "a deleted group is withdrawn at its pace, or leaves orphans"() {
    const kept = { template: { labels: { orphan: "true" } } };
    const sim = joined({ w: version("v1", {}, { deletionPolicy: "Withdraw" }), kept }, 2);
    sim.setPolicy(policy({}));
    sim.wait("20m");
    sim.ask("n1", { type: "release", groups: ["kept"] });
    sim.wait("2m");
    return sim;
  },

  "a pause holds edits, but not joins or repairs"() {
    const sim = joined({ w: version("v1") }, 2);
    sim.setPolicy(policy({ w: version("v2") }));
    sim.wait("2m");
    sim.pause();
    sim.setPolicy(policy({ w: version("v2"), unpaced: { template: { labels: { team: "ml" } } } }));
    sim.wait("10m");
    sim.join({ name: "n3" });
    sim.edit("n2", { labels: { config: null } });
    sim.wait("10m");
    sim.resume();
    sim.wait("15m");
    return sim;
  },

  "Observe freezes a rollout where it stands"() {
    const sim = joined({ w: version("v1") }, 2);
    sim.setPolicy(policy({ w: version("v2") }));
    sim.wait("2m");
    sim.setPolicy(policy({ w: version("v2", {}, { mode: "Observe" }) }));
    sim.wait("20m");
    sim.setPolicy(policy({ w: version("v2") }));
    sim.wait("20m");
    return sim;
  },

  "a key that passes between two paced groups takes a turn from each"() {
    const low = version("low", { maxNodes: 2 });
    const sim = joined({ low }, 2);
    sim.setPolicy(policy({ low, high: version("high", { soak: "2m" }, { priority: 1 }) }));
    sim.wait("20m");
    return sim;
  },
};
