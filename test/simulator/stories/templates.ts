import { taint } from "../../support/builders.ts";
import { pod, policy, report, simulate } from "../support.ts";

const whenHot = (template, more) => ({ name: "hot", when: { conditions: [{ type: "Hot" }] }, template, ...more });

export const stories = {
  "holdFor rides out a condition that flaps"() {
    const sim = simulate({});
    const hot = whenHot({ labels: { tier: "degraded" } }, { holdFor: "5m" });
    sim.setPolicy(policy({ w: { template: { labels: { tier: "normal" } }, conditionalTemplates: [hot] } }));
    for (const status of ["True", "False", "True", "False"]) {
      sim.wait("2m");
      report(sim, "n1", "Hot", status);
    }
    sim.wait("15m");
    return sim;
  },

  "an edited template that is on only through holdFor keeps its old keys"() {
    const sim = simulate({});
    const giving = (tier) =>
      policy({ w: { conditionalTemplates: [whenHot({ labels: { tier } }, { holdFor: "10m" })] } });
    sim.setPolicy(giving("old"));
    report(sim, "n1", "Hot");
    sim.wait("2m");
    report(sim, "n1", "Hot", "False");
    sim.wait("2m");
    sim.setPolicy(giving("new"));
    sim.wait("15m");
    report(sim, "n1", "Hot");
    sim.wait("2m");
    return sim;
  },

  "an edited template whose when is unknown keeps its old keys"() {
    const sim = simulate();
    const giving = (tier, when) =>
      policy({ w: { conditionalTemplates: [{ name: "c", when, template: { labels: { tier } } }] } });
    sim.setPolicy(giving("old", { names: ["n1"] }));
    sim.join({ name: "n1" }, { becomesReady: false });
    sim.wait("1m");
    sim.setPolicy(giving("new", { conditions: [{ type: "Ready" }] }));
    sim.wait("2m");
    report(sim, "n1", "Ready");
    sim.wait("2m");
    return sim;
  },

  "a conditional NoExecute taint keeps to maxNodes, and evicts first"() {
    const sim = simulate({}, {});
    sim.startPod(pod("shop/cart", "n1"));
    sim.startPod(pod("shop/web", "n2"));
    sim.holdPod("shop/cart", "4m");
    const hot = whenHot({ taints: [taint("hot:NoExecute")] }, { maxNodes: 1 });
    sim.setPolicy(policy({ w: { conditionalTemplates: [hot] } }));
    sim.wait("1m");
    for (const name of ["n1", "n2"]) report(sim, name, "Hot");
    sim.wait("10m");
    report(sim, "n1", "Hot", "False");
    sim.wait("5m");
    return sim;
  },

  "a computed label follows its source with no turn"() {
    const sim = simulate({ type: "m5.large" });
    const labelsFrom = [{ key: "family", fieldPath: "metadata.labels['type']", pattern: "*.*" }];
    sim.setPolicy(policy({ w: { template: { labelsFrom }, rollout: {} } }));
    sim.wait("10m");
    sim.edit("n1", { labels: { type: "c7.large" } });
    sim.wait("10m");
    return sim;
  },

  "new cleanup is paced, and then removes what comes back at once"() {
    const legacy = { "legacy.example.com/a": "1" };
    const sim = simulate(legacy, legacy);
    sim.edit("n2", { addTaints: [taint("legacy.example.com/t"), taint("theirs")] });
    const cleanup = [{ key: "legacy.example.com/*" }];
    sim.setPolicy(policy({ w: { removeLabels: cleanup, removeTaints: cleanup, rollout: {} } }));
    sim.wait("20m");
    sim.edit("n1", { labels: legacy });
    sim.wait("5m");
    return sim;
  },
};
