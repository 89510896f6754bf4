/** Stories in which two features, or two groups, meet. */
import { taint } from "../../support/builders.ts";
import { pod, policy, report, simulate } from "../support.ts";

const labels = (values, more) => ({ template: { labels: values }, ...more });
const tainting = (text, more) => ({ template: { taints: [taint(text)] }, ...more });
const rollout = { soak: "2m" };
/** These stories have one Node, so a pod that leaves it has nowhere to go. */
const evicting = { ...rollout, allowStranding: [{ namespaces: ["shop", "batch"] }] };

export const stories = {
  "healthy sees the taint of a conditional template"() {
    const sim = simulate({}, {}, {});
    const sick = { name: "sick", when: { conditions: [{ type: "Sick" }] }, template: { taints: [taint("sick")] } };
    const w = labels({ config: "bad" }, { rollout: { ...rollout, healthy: { not: { taints: [{ key: "sick" }] } } } });
    sim.setPolicy(policy({ monitor: { conditionalTemplates: [sick] }, w }));
    for (let minute = 0; minute < 15; minute++) {
      sim.wait("1m");
      for (const [name, { metadata }] of sim.fleet) if (metadata.labels.config) report(sim, name, "Sick");
    }
    return sim;
  },

  "a turn does not end while a conditional template is about to switch on"() {
    const sim = simulate({}, {});
    const when = { conditions: [{ type: "Sick" }] };
    const sick = { name: "sick", when, maxNodes: 1, template: { taints: [taint("sick")] } };
    const w = labels({ config: "bad" }, { rollout: { ...rollout, healthy: { not: { taints: [{ key: "sick" }] } } } });
    sim.setPolicy(policy({ monitor: { conditionalTemplates: [sick] }, w }));
    // The sweep that first sees the condition is the one at which the soak ends.
    sim.wait("2m30s");
    report(sim, "n1", "Sick");
    sim.wait("10m");
    return sim;
  },

  "two groups that evict together spare what either spares"() {
    const sim = simulate({});
    sim.startPod(pod("shop/precious", "n1", { annotations: { "karpenter.sh/do-not-disrupt": "true" } }));
    const forcing = tainting("a:NoExecute", { rollout: evicting, cordon: { drain: { force: true } } });
    const sparing = tainting("b:NoExecute", { rollout: evicting, cordon: { drain: { doNotEvict: "Wait" } } });
    sim.setPolicy(policy({ forcing, sparing }));
    sim.wait("10m");
    sim.finishPod("shop/precious");
    sim.wait("10m");
    return sim;
  },

  "an eviction waits for the jobs that another group waits for"() {
    const sim = simulate({});
    sim.startPod(pod("batch/job", "n1"));
    sim.startPod(pod("shop/web", "n1"));
    const base = { cordon: { drain: { pods: [{ namespaces: ["batch"], action: "Wait" }] } } };
    sim.setPolicy(policy({ base, w: tainting("dedicated:NoExecute", { rollout: evicting }) }));
    sim.wait("10m");
    sim.finishPod("batch/job");
    sim.wait("10m");
    return sim;
  },

  "the earlier value of a NoExecute taint returns through eviction"() {
    const sim = simulate({});
    sim.edit("n1", { addTaints: [taint("dedicated=old:NoExecute")] });
    sim.setPolicy(policy({ w: tainting("dedicated=new:NoExecute", { rollout: evicting }) }));
    sim.wait("5m");
    sim.startPod(pod("shop/db", "n1", { tolerations: [{ key: "dedicated", value: "new" }] }));
    sim.holdPod("shop/db", "5m");
    sim.setPolicy(policy({ w: { rollout: evicting } }));
    sim.wait("15m");
    return sim;
  },

  "a topology key that the edit computes keeps to one rack at a time"() {
    const sim = simulate(...["r1", "r2", "r3", "r1", "r2", "r3"].map((rack) => ({ place: `${rack}.dc` })));
    const labelsFrom = [{ key: "rack", fieldPath: "metadata.labels['place']", pattern: "*.dc" }];
    const w = { template: { labelsFrom }, rollout: { ...rollout, maxNodes: 3, topologyKey: "rack" } };
    sim.setPolicy(policy({ w }));
    sim.wait("20m");
    return sim;
  },

  "a kubelet that registers not Ready switches no template on"() {
    const sim = simulate();
    const when = { conditions: [{ type: "Ready", status: "False" }] };
    const flaky = { name: "flaky", when, holdFor: "30m", template: { taints: [taint("flaky")] } };
    sim.setPolicy(policy({ w: { conditionalTemplates: [flaky] } }));
    sim.join({ name: "n1" }, { becomesReady: false });
    sim.wait("20s");
    report(sim, "n1", "Ready");
    sim.wait("40m");
    return sim;
  },

  "cleanup spares the label that uncordonWhen waits for"() {
    const sim = simulate({});
    const cordon = {
      rules: [{ name: "deadlock", when: { conditions: [{ type: "Deadlock" }] } }],
      uncordonWhen: { matchLabels: { "example.com/ok": "true" } },
    };
    sim.setPolicy(policy({ w: { removeLabels: [{ key: "example.com/*" }], cordon } }));
    report(sim, "n1", "Deadlock");
    sim.wait("3m");
    report(sim, "n1", "Deadlock", "False");
    sim.wait("3m");
    sim.edit("n1", { labels: { "example.com/ok": "true" } });
    sim.wait("30m");
    return sim;
  },

  "a group that outranks a conditional template takes one turn on each Node"() {
    const sim = simulate({}, {}, {});
    const template = { labels: { tier: "degraded" } };
    const conditionalTemplates = [{ name: "degraded", when: { conditions: [{ type: "Ready" }] }, template }];
    const before = { base: labels({ tier: "normal" }), w: { priority: 1, rollout, conditionalTemplates } };
    sim.setPolicy(policy(before));
    sim.wait("15m");
    sim.setPolicy(policy({ ...before, pin: labels({ tier: "normal" }, { priority: 2 }) }));
    sim.wait("20m");
    return sim;
  },

  "a key that a paced group has taken over leaves at its pace"() {
    const sim = simulate({}, {}, {});
    sim.setPolicy(policy({ old: labels({ tier: "x" }), w: { rollout } }));
    sim.wait("2m");
    sim.setPolicy(policy({ old: {}, w: labels({ tier: "x", other: "y" }, { rollout }) }));
    sim.wait("1m");
    sim.pause();
    sim.setPolicy(policy({ old: {}, w: { rollout } }));
    sim.wait("5m");
    sim.resume();
    sim.wait("15m");
    return sim;
  },

  "a value that was uncovered during Observe lands at its pace"() {
    const sim = simulate({}, {}, {});
    const w = labels({ tier: "low" }, { rollout });
    const top = labels({ tier: "high" }, { priority: 1, deletionPolicy: "Withdraw" });
    sim.setPolicy(policy({ w, top }));
    sim.wait("15m");
    sim.setPolicy(policy({ w: { ...w, mode: "Observe" }, top }));
    sim.wait("2m");
    sim.setPolicy(policy({ w: { ...w, mode: "Observe" } }));
    sim.wait("2m");
    sim.setPolicy(policy({ w }));
    sim.wait("15m");
    return sim;
  },
};
