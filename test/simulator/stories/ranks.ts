/** Stories in which several templates want one key. */
import { taint } from "../../support/builders.ts";
import { policy, report, simulate } from "../support.ts";

const tier = (value, more) => ({ template: { labels: { tier: value } }, ...more });
const rollout = { soak: "2m" };
const degraded = { name: "degraded", when: { conditions: [{ type: "Ready" }] }, ...tier("degraded") };

/** Makes the edit in a pause, so that the trace shows both what holds it and its pace. */
function editInPause(before, after) {
  const sim = simulate({}, {}, {});
  sim.setPolicy(policy(before));
  sim.wait("15m");
  sim.pause();
  sim.setPolicy(policy(after));
  sim.wait("5m");
  sim.resume();
  sim.wait("15m");
  return sim;
}

export const stories = {
  "a conditional value that a dropped key uncovers is an edit"() {
    const w = { rollout, conditionalTemplates: [degraded] };
    return editInPause({ w, top: tier("high", { priority: 1 }) }, { w, top: { priority: 1 } });
  },

  "a conditional value that a deleted group uncovers is an edit"() {
    const w = { rollout, conditionalTemplates: [degraded] };
    return editInPause({ w, top: tier("high", { priority: 1, deletionPolicy: "Withdraw" }) }, { w });
  },

  "a Node that waits keeps a conditional value that its edit would outrank"() {
    const other = { priority: 1, conditionalTemplates: [degraded] };
    return editInPause({ other, w: tier("normal", { rollout }) }, { other, w: { priority: 2, rollout } });
  },

  "a Node that waits keeps a value that its edit ranks below a conditional one"() {
    const other = { priority: 1, conditionalTemplates: [degraded] };
    return editInPause({ other, w: tier("normal", { priority: 2, rollout }) }, { other, w: { rollout } });
  },

  "a paced group in Observe keeps its keys before any Node has its revision"() {
    const sim = simulate({}, {}, {});
    sim.setPolicy(policy({ w: tier("low") }));
    sim.wait("2m");
    const top = tier("high", { priority: 1 });
    sim.setPolicy(policy({ w: tier("low", { rollout, mode: "Observe" }), top }));
    sim.wait("5m");
    sim.setPolicy(policy({ w: tier("low", { rollout }), top }));
    sim.wait("15m");
    return sim;
  },

  "maxNodes holds for a NoExecute taint that another template sets too"() {
    const sim = simulate({}, {});
    const entry = (type, maxNodes) => ({
      name: type.toLowerCase(),
      when: { conditions: [{ type }] },
      maxNodes,
      template: { labels: { [type.toLowerCase()]: "true" }, taints: [taint("out:NoExecute")] },
    });
    sim.setPolicy(policy({ w: { conditionalTemplates: [entry("Hot", 2), entry("Sick", 1)] } }));
    for (const type of ["Hot", "Sick"]) {
      for (const name of ["n1", "n2"]) report(sim, name, type);
      sim.wait("5m");
    }
    for (const name of ["n1", "n2"]) report(sim, name, "Hot", "False");
    sim.wait("5m");
    return sim;
  },
};
