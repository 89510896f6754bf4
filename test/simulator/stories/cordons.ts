import { pod, policy, report, simulate } from "../support.ts";

function onDeadlock(rule = {}, section = {}) {
  const rules = [{ name: "deadlock", when: { conditions: [{ type: "Deadlock" }] }, ...rule }];
  return policy({ w: { cordon: { rules, ...section } } });
}

export const stories = {
  "a rule cordons within the budget, which counts Nodes that are down"() {
    const sim = simulate({}, {}, {});
    sim.setPolicy(onDeadlock({ when: { conditions: [{ type: "Deadlock", for: "3m" }] } }));
    report(sim, "n3", "Ready", "False");
    for (const name of ["n1", "n2"]) report(sim, name, "Deadlock");
    sim.wait("6m");
    report(sim, "n3", "Ready");
    sim.wait("5m");
    report(sim, "n1", "Deadlock", "False");
    sim.wait("5m");
    return sim;
  },

  "a drained Node is handed over, and returns when uncordonWhen holds"() {
    const sim = simulate({});
    sim.startPod(pod("shop/web", "n1"));
    sim.startPod(pod("batch/job", "n1"));
    sim.startPod(pod("storage/disk", "n1"));
    const pods = [
      { namespaces: ["batch"], action: "Wait" },
      { namespaces: ["storage"], order: 10 },
    ];
    const section = {
      drain: { delay: "90s", pods },
      whileCordoned: { labels: { "out-of-service": "true" } },
      uncordonWhen: { conditions: [{ type: "Ready", for: "4m" }] },
    };
    sim.setPolicy(onDeadlock({ drain: true, whileDrained: { labels: { reboot: "now" } } }, section));
    report(sim, "n1", "Deadlock");
    sim.wait("6m");
    sim.finishPod("batch/job");
    sim.wait("3m");
    report(sim, "n1", "Ready", "False");
    sim.wait("2m");
    report(sim, "n1", "Deadlock", "False");
    report(sim, "n1", "Ready");
    sim.wait("10m");
    return sim;
  },

  "a blocked drain times out, and deletes the pod if it may"() {
    const sim = simulate({});
    sim.startPod(pod("shop/db", "n1"));
    sim.holdPod("shop/db", "2h");
    sim.setPolicy(onDeadlock({ drain: true }, { drain: { timeout: "5m" } }));
    report(sim, "n1", "Deadlock");
    sim.wait("10m");
    sim.setPolicy(onDeadlock({ drain: true }, { drain: { timeout: "5m", onTimeout: "Delete" } }));
    sim.wait("5m");
    return sim;
  },

  "a pause stops a drain, but not an interruption"() {
    const sim = simulate({}, {});
    sim.startPod(pod("shop/db", "n1"));
    sim.startPod(pod("shop/scratch", "n2", { bare: true }));
    sim.holdPod("shop/db", "4m");
    sim.setPolicy(onDeadlock({ drain: true }));
    report(sim, "n1", "Deadlock");
    sim.wait("2m");
    sim.pause();
    sim.wait("5m");
    const times = { deadline: "2026-06-03T12:09:00Z", until: "2026-06-03T13:07:00Z" };
    sim.ask("n2", { type: "cloud", event: "interruption", note: "Spot", ...times });
    sim.wait("2m");
    sim.deleteNode("n2");
    sim.resume();
    sim.wait("5m");
    return sim;
  },

  "a cordon by a person stays, and an uncordon by a person stands"() {
    const sim = simulate({}, {});
    sim.setPolicy(onDeadlock({}, { maxUnavailable: 2 }));
    sim.edit("n1", { unschedulable: true });
    for (const name of ["n1", "n2"]) report(sim, name, "Deadlock");
    sim.wait("3m");
    sim.edit("n2", { unschedulable: false });
    sim.wait("3m");
    for (const name of ["n1", "n2"]) report(sim, name, "Deadlock", "False");
    sim.wait("3m");
    return sim;
  },

  "a rule starts nothing while too many Nodes match"() {
    const sim = simulate({}, {}, {});
    sim.setPolicy(onDeadlock({ maxMatching: 2 }, { maxUnavailable: 3 }));
    for (const name of ["n1", "n2", "n3"]) report(sim, name, "Deadlock");
    sim.wait("5m");
    report(sim, "n3", "Deadlock", "False");
    sim.wait("3m");
    return sim;
  },

  "cordons wait for their window, and go zone by zone"() {
    const sim = simulate({ zone: "a" }, { zone: "b" }, { zone: "a" });
    const windows = [{ start: "12:10", end: "13:00" }];
    sim.setPolicy(onDeadlock({ minDuration: "5m" }, { maxUnavailable: 3, topologyKey: "zone", windows }));
    for (const name of ["n1", "n2", "n3"]) report(sim, name, "Deadlock");
    sim.wait("11m");
    for (const name of ["n1", "n3"]) report(sim, name, "Deadlock", "False");
    sim.wait("10m");
    return sim;
  },
};
