/** Where features meet. */
import { pod, policy, report, simulate } from "../support.ts";

const paced = (config, more) => policy({ w: { rollout: { soak: "3m" }, template: { labels: { config } }, ...more } });

function rolledOut(...nodes) {
  const sim = simulate(...nodes);
  sim.setPolicy(policy({ w: { template: { labels: { config: "v1" } } } }));
  sim.wait("1m");
  return sim;
}

export const stories = {
  "an undo during a pause changes no Node until the resume, and a join gets the old revision meanwhile"() {
    const sim = rolledOut({}, {}, {});
    sim.setPolicy(paced("v2"));
    sim.wait("5m");
    sim.pause();
    sim.undo("w");
    sim.join({ name: "n4" });
    sim.wait("10m");
    sim.resume();
    sim.wait("10m");
    return sim;
  },

  "a request takes a Node in flight, whose reboot is no failure of the edit"() {
    const sim = rolledOut({}, {});
    sim.startPod(pod("shop/web", "n1"));
    sim.setPolicy(paced("v2", { cordon: { uncordonWhen: { conditions: [{ type: "Ready" }] } } }));
    sim.wait("1m");
    sim.request("bios", { nodes: { names: ["n1"] }, doneWhen: { rebooted: true } });
    sim.wait("90s");
    report(sim, "n1", "Ready", "False");
    sim.wait("4m");
    sim.reboot("n1");
    report(sim, "n1", "Ready");
    sim.wait("5m");
    return sim;
  },

  "a request does not clear a Node in flight that the edit has harmed"() {
    const sim = rolledOut({}, {});
    sim.setPolicy(paced("v2"));
    sim.wait("70s");
    report(sim, "n1", "Ready", "False");
    sim.request("look", { nodes: { names: ["n1"] } });
    sim.wait("15m");
    return sim;
  },

  "an edit stays held while its workload is between Nodes"() {
    const sim = rolledOut({});
    sim.deploy("shop/cart", 1, { nodeSelector: { config: "v1" } });
    sim.setPolicy(policy({ w: { template: { labels: { config: "v2" } } } }));
    sim.wait("1m");
    sim.deleteNode("n1");
    sim.join({ name: "n2" }, { becomesReady: false });
    sim.wait("3m");
    report(sim, "n2", "Ready");
    sim.wait("2m");
    return sim;
  },

  "continue frees a Node that is stalled in a turn of an earlier revision"() {
    const sim = rolledOut({ pool: "a" }, { pool: "b" });
    sim.setPolicy(paced("v2"));
    sim.wait("1m");
    report(sim, "n1", "Ready", "False");
    sim.setPolicy(paced("v2", { priority: 1 }));
    sim.wait("5m");
    sim.continue("w");
    sim.wait("5m");
    return sim;
  },

  "a Node that is relabelled into the old selector keeps the edit that it has taken"() {
    const sim = simulate({ pool: "a" }, { pool: "a" });
    sim.setPolicy(policy({ w: { nodes: { matchLabels: { pool: "b" } } } }));
    sim.wait("1m");
    sim.setPolicy(paced("v2"));
    sim.wait("1m");
    sim.edit("n1", { labels: { pool: "b" } });
    sim.wait("3m");
    return sim;
  },

  "a workload that someone has let be stranded keeps no Node in flight"() {
    const sim = simulate({}, {});
    sim.deploy("shop/cart", 2);
    sim.setPolicy(policy({ w: { template: { taints: [{ key: "dedicated", effect: "NoExecute" }] } } }));
    sim.wait("1m");
    sim.continue("w");
    sim.wait("15m");
    return sim;
  },
};
