import { JOIN_TAINT, taint } from "../../support/builders.ts";
import { CNI, policy, report, simulate } from "../support.ts";

const template = { labels: { team: "ml" } };

export const stories = {
  "a join gets its role, and loses its startup taint once the network is up"() {
    const sim = simulate();
    const startupTaints = [{ ...taint("no-network"), until: { daemonSets: [CNI] } }];
    sim.createDaemonSet(CNI);
    sim.setPolicy(policy({ gpu: { role: "gpu", template, startupTaints } }));
    sim.join({ name: "n1" });
    sim.wait("3m");
    sim.setDaemonPod("n1", CNI, true);
    sim.wait("3m");
    sim.setDaemonPod("n1", CNI, false);
    sim.wait("3m");
    return sim;
  },

  "without the webhook only the join taint makes a join"() {
    const sim = simulate();
    sim.setPolicy(policy({ w: { template, rollout: { maxNodes: 1 } } }));
    sim.setWebhook("down");
    sim.join({ name: "n1" });
    sim.join({ name: "n2" });
    sim.join({ name: "n3", taints: [JOIN_TAINT] });
    sim.wait("20m");
    return sim;
  },

  "a replacement joins without a first revision that has stalled, and frees the failed Node's place"() {
    const sim = simulate({}, {}, {});
    sim.setPolicy(policy({ w: { template, rollout: {} } }));
    sim.wait("2m");
    report(sim, "n1", "Ready", "False");
    sim.wait("15m");
    sim.join({ name: "n1" });
    sim.wait("20m");
    return sim;
  },

  "drift is undone by the webhook, or else by the next sweep"() {
    const sim = simulate({ team: "old" });
    sim.setPolicy(policy({ w: { template } }));
    sim.wait("2m");
    sim.edit("n1", { labels: { team: null } });
    sim.setWebhook("down");
    sim.edit("n1", { labels: { team: "mine" } });
    sim.wait("2m");
    sim.setPolicy(policy({ w: {} }));
    sim.wait("2m");
    return sim;
  },

  "a Node that is relabelled keeps its values until its turn"() {
    const sim = simulate({ pool: "a" });
    const pool = (name) => ({
      nodes: { matchLabels: { pool: name } },
      template: { labels: { team: name } },
      rollout: {},
    });
    sim.setPolicy(policy({ a: pool("a"), b: pool("b") }));
    sim.wait("10m");
    sim.edit("n1", { labels: { pool: "b" } });
    sim.wait("10m");
    return sim;
  },
};
