/** NodeMaintenances over time. What the API server and the commands add is in test/cluster/maintenance.test.ts. */
import { describe, expect, it } from "vitest";
import { cordonedIn, eventsOf, having, pod, policy, report, simulate } from "./support.ts";

const FLASH = { nodes: {}, whileDrained: { labels: { flash: "now" } }, doneWhen: { rebooted: true } };
const cordonsOf = (sim) => eventsOf(sim, "cordoned").map(({ node, minute }) => `${node}@${minute}`);
const endsOf = (sim) => eventsOf(sim, "request-ended").map(({ how, message }) => `${how}: ${message}`);

it("keeps to its own maxNodes and to its groups' budgets, whichever is less", () => {
  const under = (maxUnavailable, maxNodes) => {
    const sim = simulate({}, {}, {}, {});
    sim.setPolicy(policy({ w: { cordon: { maxUnavailable } } }));
    sim.request("r", { nodes: {}, maxNodes });
    sim.wait("5m");
    return cordonedIn(sim).length;
  };
  expect([under(3, undefined), under(3, 2), under(2, 3), under(4, "75%"), under(0, 1)]).toEqual([1, 2, 2, 3, 0]);
});

it("goes by its own times, and not by its groups' windows", () => {
  const sim = simulate({}, {});
  sim.setPolicy(policy({ w: { cordon: { windows: [{ start: "01:00", end: "02:00" }] } } }));
  const at = (minutes) => new Date(+sim.start + minutes * 60_000).toISOString();
  sim.request("r", { ...FLASH, notBefore: at(5), notAfter: at(10) });
  sim.wait("12m");
  sim.reboot("n1");
  sim.wait("5m");
  expect([cordonsOf(sim), cordonedIn(sim)]).toEqual([["n1@5"], []]);
  expect(endsOf(sim)).toEqual([expect.stringMatching(/^Stalled: notAfter passed at .*, before n2 could start/)]);
});

it("takes the Nodes that match when it begins, and no later one", () => {
  const sim = simulate({ pool: "a" }, { pool: "b" });
  sim.request("r", { nodes: { matchLabels: { pool: "a" } }, doneWhen: {} });
  sim.wait("1m");
  sim.edit("n2", { labels: { pool: "a" } });
  sim.wait("10m");
  expect([cordonsOf(sim), endsOf(sim)]).toEqual([["n1@1"], ["Complete: 1 done"]]);
});

it("asks doneWhen only after the drain", () => {
  const sim = simulate({});
  sim.startPod(pod("shop/db", "n1"));
  sim.holdPod("shop/db", "5m");
  sim.request("r", FLASH);
  sim.wait("2m");
  sim.reboot("n1");
  sim.wait("10m");
  expect(having(sim, "flash=now")).toEqual(["n1"]);
});

it("with drain: false only cordons", () => {
  const sim = simulate({});
  sim.startPod(pod("shop/db", "n1"));
  sim.request("r", { nodes: {}, drain: false, doneWhen: { rebooted: true } });
  sim.wait("3m");
  const before = cordonedIn(sim);
  sim.reboot("n1");
  sim.wait("1m");
  expect([before, cordonedIn(sim), sim.podsOn("n1").length]).toEqual([["n1"], [], 1]);
});

describe("a Node that registers again", () => {
  it("is not taken twice", () => {
    const sim = simulate({}, {});
    sim.request("r", FLASH);
    sim.wait("1m");
    sim.reboot("n1");
    sim.wait("2m");
    sim.join({ name: "n1" });
    sim.reboot("n2");
    sim.wait("10m");
    expect([cordonsOf(sim), endsOf(sim)]).toEqual([["n1@1", "n2@3"], ["Complete: 2 done"]]);
  });

  it("keeps its place while it is gone, and is done if it has rebooted", () => {
    const sim = simulate({}, {});
    sim.request("r", FLASH);
    sim.wait("1m");
    sim.deleteNode("n1");
    sim.wait("10m");
    expect([cordonedIn(sim), endsOf(sim)]).toEqual([[], [expect.stringMatching(/^Stalled: n1: the Node is gone/)]]);
    sim.join({ name: "n1" });
    sim.reboot("n1");
    sim.wait("3m");
    expect(cordonsOf(sim)).toEqual(["n1@1", "n2@13"]);
  });

  it("is taken out again before any other if its work is not done", () => {
    const sim = simulate({}, {});
    sim.request("r", { nodes: {} });
    sim.wait("1m");
    sim.markDone("r", "n1");
    sim.wait("2m");
    sim.join({ name: "n2" });
    sim.wait("1m");
    expect(cordonedIn(sim)).toEqual(["n2"]);
  });
});

it("stops at a Node that its work has left not Ready, even in no group", () => {
  const sim = simulate({}, {});
  sim.request("r", FLASH);
  sim.wait("1m");
  sim.reboot("n1");
  report(sim, "n1", "Ready", "False");
  sim.wait("30m");
  expect(cordonsOf(sim)).toEqual(["n1@1"]);
});

it("drops a waiting Node that is deleted, unless it was named", () => {
  const endsFor = (nodes) => {
    const sim = simulate({}, {});
    sim.request("r", { nodes });
    sim.wait("1m");
    sim.deleteNode("n2");
    sim.markDone("r", "n1");
    sim.wait("3m");
    return endsOf(sim);
  };
  expect([endsFor({}), endsFor({ names: ["n1", "n2"] })]).toEqual([
    ["Complete: 2 done"],
    [expect.stringContaining("Stalled: n2: the Node is gone")],
  ]);
});

it("is held by the pause, which ends nothing", () => {
  const sim = simulate({}, {});
  sim.request("r", FLASH);
  sim.wait("1m");
  sim.pause();
  sim.wait("3m");
  expect(having(sim, "flash=now")).toEqual(["n1"]);
  sim.reboot("n1");
  sim.wait("6m");
  expect([cordonedIn(sim), having(sim, "flash=now")]).toEqual([[], []]);
  sim.resume();
  sim.wait("1m");
  expect(cordonsOf(sim)).toEqual(["n1@1", "n2@11"]);
});

it("ends its cordons when it is deleted, but never a person's", () => {
  const sim = simulate({}, {});
  sim.edit("n2", { unschedulable: true });
  sim.request("r", { ...FLASH, maxNodes: 2 });
  sim.wait("2m");
  expect(having(sim, "flash=now")).toEqual(["n1", "n2"]);
  sim.deleteRequest("r");
  sim.wait("1m");
  expect([cordonedIn(sim), having(sim, "flash=now"), sim.node("n1").metadata.annotations ?? {}]).toEqual([
    ["n2"],
    [],
    {},
  ]);
});

it("does not take an earlier request's work for its own", () => {
  const sim = simulate({});
  sim.request("r", FLASH);
  sim.wait("2m");
  sim.reboot("n1");
  sim.request("r", FLASH);
  sim.wait("5m");
  expect([having(sim, "flash=now"), endsOf(sim)]).toEqual([["n1"], []]);
});

it("yields to a person's uncordon, and does not call the Node done", () => {
  const sim = simulate({}, {});
  sim.request("r", FLASH);
  sim.wait("1m");
  sim.edit("n1", { unschedulable: false });
  sim.wait("3m");
  expect([cordonedIn(sim), having(sim, "flash=now")]).toEqual([["n2"], ["n2"]]);
  expect(endsOf(sim)).toEqual([expect.stringMatching(/^Stalled: n1: someone uncordoned it/)]);
});

it("keeps its keys through the webhook, which knows no request, and takes none from a group", () => {
  const sim = simulate({});
  sim.setPolicy(policy({ w: { template: { labels: { team: "ml" } } } }));
  sim.request("r", { nodes: {}, whileDrained: { labels: { flash: "now", team: "other" } } });
  sim.wait("2m");
  sim.edit("n1", { labels: { any: "thing" } });
  expect(sim.node("n1").metadata.labels).toEqual({ any: "thing", flash: "now", team: "ml" });
});

it("keeps to its groups' windows if it has no notBefore", () => {
  const sim = simulate({});
  const clock = (minutes) => new Date(+sim.start + minutes * 60_000).toISOString().slice(11, 16);
  sim.setPolicy(policy({ w: { cordon: { windows: [{ start: clock(10), end: clock(20) }] } } }));
  sim.request("r", FLASH);
  sim.wait("15m");
  expect(cordonsOf(sim)).toEqual(["n1@10"]);
});

it("has a Node handed over only after the request before it, so that each job gets its own reboot", () => {
  const sim = simulate({});
  sim.request("bios", FLASH);
  sim.request("disk", { ...FLASH, whileDrained: { labels: { swap: "now" } } });
  const seen = [1, 2, 3].map(() => {
    sim.wait("3m");
    const labels = Object.keys(sim.node("n1").metadata.labels ?? {});
    sim.reboot("n1");
    return labels;
  });
  expect([seen, cordonedIn(sim)]).toEqual([[["flash"], ["swap"], []], []]);
});

describe("a Node that is out for work", () => {
  const KEYS = ["karpenter.sh/do-not-disrupt", "cluster-autoscaler.kubernetes.io/scale-down-disabled"];
  const valuesOn = (sim) => KEYS.map((key) => sim.node("n1").metadata.annotations?.[key]);

  it("is kept from both autoscalers, through a pause and the webhook, and gets its earlier values back", () => {
    const sim = simulate({});
    sim.edit("n1", { annotations: { [KEYS[1]]: "false" } });
    sim.request("r", FLASH);
    sim.wait("2m");
    sim.pause();
    sim.wait("2m");
    sim.edit("n1", { labels: { any: "thing" } });
    expect(valuesOn(sim)).toEqual(["true", "true"]);
    sim.resume();
    sim.reboot("n1");
    sim.wait("2m");
    expect(valuesOn(sim)).toEqual([undefined, "false"]);
  });

  it("is kept for a rule only if that hands it over", () => {
    const under = (whileDrained) => {
      const sim = simulate({});
      const rules = [{ name: "due", when: { conditions: [{ type: "Due" }] }, drain: true, whileDrained }];
      sim.setPolicy(policy({ w: { cordon: { rules } } }));
      report(sim, "n1", "Due");
      sim.wait("2m");
      return valuesOn(sim);
    };
    expect([...under(FLASH.whileDrained), ...under(undefined)]).toEqual(["true", "true", undefined, undefined]);
  });
});

const DUE = { name: "due", when: { conditions: [{ type: "Due" }] } };

it.each([
  [false, ["n1"]],
  [true, ["n1", "n2"]],
])("with allowStranding: %s, a request for a workload's two homes takes %j", (allowStranding, taken) => {
  const sim = simulate({ pool: "a" }, { pool: "a" }, { pool: "b" });
  sim.deploy("shop/web", 4, { nodeSelector: { pool: "a" } });
  sim.wait("1m");
  sim.request("r", { nodes: { matchLabels: { pool: "a" } }, maxNodes: 2, allowStranding });
  sim.wait("5m");
  expect(cordonedIn(sim)).toEqual(taken);
});

it("takes a workload's last home if only a person's cordon holds the other", () => {
  const sim = simulate({}, {});
  sim.edit("n2", { unschedulable: true });
  sim.deploy("shop/web", 2);
  sim.wait("1m");
  sim.request("r", { nodes: { names: ["n1"] } });
  sim.wait("2m");
  expect(cordonedIn(sim)).toEqual(["n1", "n2"]);
});

it("takes control-plane Nodes one at a time, unless a group gives them another budget", () => {
  const under = (groups) => {
    const role = { "node-role.kubernetes.io/control-plane": "" };
    const sim = simulate({}, {}, {});
    for (const name of ["n1", "n2", "n3"]) sim.edit(name, { labels: role });
    sim.setPolicy(policy(groups));
    for (const name of ["n1", "n2"]) sim.request(name, { nodes: { names: [name] } });
    sim.wait("3m");
    return cordonedIn(sim).length;
  };
  expect([under({}), under({ w: { cordon: { maxUnavailable: 2 } } })]).toEqual([1, 2]);
});

it("is stalled behind a dead Node, but not behind one that may be rebooting", () => {
  const sim = simulate({}, {});
  sim.setPolicy(policy({ w: { cordon: {} } }));
  report(sim, "n2", "Ready", "False");
  sim.request("r", { nodes: { names: ["n1"] } });
  sim.wait("10m");
  expect(endsOf(sim)).toEqual([]);
  sim.wait("10m");
  expect(endsOf(sim)).toEqual([expect.stringMatching(/^Stalled: n1: .*not Ready: n2; raise that limit/)]);
});

it("is stalled by a podsReady that matches no pod", () => {
  const sim = simulate({});
  sim.setPolicy(policy({ w: { cordon: { startWhen: { podsReady: [{ namespaces: ["rok"] }] } } } }));
  sim.request("r", FLASH);
  sim.wait("2m");
  expect(endsOf(sim)).toEqual([expect.stringMatching(/^Stalled: n1: .*no pod matches/)]);
});

it("lets a critical pod go first once only a budget has held the drain for five minutes", () => {
  const sim = simulate({});
  const critical = pod("kube-system/metrics", "n1");
  sim.startPod({
    ...critical,
    spec: { ...critical.spec, priorityClassName: "system-cluster-critical", priority: 2e9 },
  });
  sim.startPod(pod("storage/engine", "n1"));
  sim.holdPod("storage/engine", "1h");
  sim.request("r", FLASH);
  const left = ["4m", "4m"].map((time) => {
    sim.wait(time);
    return sim
      .podsOn("n1")
      .map(({ metadata }) => metadata.name)
      .sort();
  });
  expect(left).toEqual([["engine", "metrics"], ["engine"]]);
});

describe("under cluster-autoscaler's scale-down", () => {
  const TAINT = { key: "ToBeDeletedByClusterAutoscaler", value: "1", effect: "NoSchedule" };

  it("a Node that is removed is done, and the next starts", () => {
    const sim = simulate({}, {});
    sim.request("r", FLASH);
    sim.wait("2m");
    sim.edit("n1", { addTaints: [TAINT] });
    sim.wait("1m");
    sim.deleteNode("n1");
    sim.wait("3m");
    expect([cordonedIn(sim), endsOf(sim)]).toEqual([["n2"], []]);
  });

  it.each(["up", "down"])("a cordon outlasts its end while the webhook is %s, and then ends as usual", (state) => {
    const sim = simulate({});
    sim.setPolicy(policy({ w: { cordon: { rules: [DUE] } } }));
    sim.setWebhook(state);
    report(sim, "n1", "Due");
    sim.wait("2m");
    sim.edit("n1", { addTaints: [TAINT] });
    sim.wait("1m");
    sim.edit("n1", { removeTaints: [`${TAINT.key}:NoSchedule`], unschedulable: false });
    sim.wait("2m");
    expect(cordonedIn(sim)).toEqual(["n1"]);
    report(sim, "n1", "Due", "False");
    sim.wait("2m");
    expect(cordonedIn(sim)).toEqual([]);
  });
});
