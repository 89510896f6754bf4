/** Where a rollout meets a cordon, a relabel or an undo. */
import { describe, expect, it } from "vitest";
import { taint } from "../support/builders.ts";
import { having, isFinished, policy, report, simulate } from "./support.ts";

const [WEB, GPU] = [{ pool: "web" }, { pool: "gpu" }];
const pool = (matchLabels, labels, more, taints) => ({ nodes: { matchLabels }, template: { labels, taints }, ...more });

function settled(specs, ...nodes) {
  const sim = simulate(...nodes);
  sim.setPolicy(policy(specs));
  sim.wait("60m");
  return sim;
}

describe("a cordon in a Node's soak", () => {
  function afterHarm(rule) {
    const cordon = { maxUnavailable: 4, rules: [{ name: "sick", when: { conditions: [{ type: "Sick" }] }, ...rule }] };
    const web = (config) => ({ web: pool(WEB, { config }, { rollout: {}, cordon }) });
    const sim = settled(web("v1"), WEB, WEB, WEB, WEB);
    sim.setPolicy(policy(web("v2")));
    for (let round = 0; round < 20; round++) {
      sim.wait("1m");
      const edited = having(sim, "config=v2");
      for (const name of edited) report(sim, name, "Sick");
      sim.wait("2m");
      for (const name of edited) report(sim, name, "Ready", "False");
    }
    return [having(sim, "config=v2").length, sim.stalled.get("web")];
  }

  it("is no excuse if a rule has seen the first sign of the edit's harm", () => {
    expect(afterHarm({})).toEqual([1, "NodeStalled"]);
  });

  it("is one if the rule hands the Node over for work", () => {
    expect(afterHarm({ drain: true, whileDrained: { labels: { reboot: "now" } } })[0]).toBe(4);
  });

  it("is one if the rule reads nothing of the Node's health", () => {
    expect(afterHarm({ when: { matchLabels: { config: "v2" } } })[0]).toBe(4);
  });

  it("keeps a Node that goes down for maintenance from vouching for the edit", () => {
    const web = (config) => ({ web: pool(WEB, { config }, { rollout: {} }) });
    const sim = settled(web("v1"), WEB, WEB, WEB);
    sim.setPolicy(policy(web("v2")));
    sim.wait("1m");
    sim.request("r", { nodes: { names: ["n1"] }, doneWhen: { rebooted: true } });
    sim.wait("2m");
    report(sim, "n1", "Ready", "False");
    sim.wait("5m");
    sim.join({ name: "new", labels: WEB });
    expect(having(sim, "config=v2")).toEqual(["n1", "n2"]);
  });
});

describe("a relabel", () => {
  function intoTaint(text, nodeSelector) {
    const specs = { web: pool(WEB, { tier: "web" }), gpu: pool(GPU, undefined, {}, [taint(text)]) };
    const sim = settled(specs, { ...WEB, ssd: "yes" }, GPU);
    sim.deploy("shop/cart", 2, { nodeSelector });
    sim.edit("n1", { labels: GPU });
    sim.wait("20m");
    return sim;
  }

  it("into a tainted group keeps the label that a workload needs, and says so", () => {
    const sim = intoTaint("gpu", { tier: "web" });
    expect([having(sim, "tier=web"), sim.stalled.get("web")]).toEqual([["n1"], "WorkloadStranded"]);
  });

  it("of a Node in flight fails no rollout, though the Node loses a pod that `healthy` asks for", () => {
    const rollout = { healthy: { daemonSets: ["kube-system/agent"] }, onFailure: "Undo" };
    const sim = settled({ web: pool(WEB, { config: "v1" }) }, WEB, WEB, WEB);
    sim.createDaemonSet("kube-system/agent", { nodeSelector: WEB });
    sim.setPolicy(policy({ web: pool(WEB, { config: "v2" }, { rollout }) }));
    sim.wait("2m");
    sim.edit("n1", { labels: GPU });
    sim.wait("60m");
    expect([having(sim, "config=v2"), [...sim.stalled]]).toEqual([["n2", "n3"], []]);
  });

  it("that is held keeps the group's next edit from no other Node", () => {
    const web = (config) => ({ web: pool(WEB, { config, tier: "web" }, { rollout: {} }) });
    const sim = settled(web("v1"), { ...WEB, ssd: "yes" }, WEB, WEB);
    sim.deploy("shop/cart", 1, { nodeSelector: { tier: "web", ssd: "yes" } });
    sim.edit("n1", { labels: GPU });
    sim.wait("10m");
    sim.setPolicy(policy(web("v2")));
    sim.wait("1h");
    sim.join({ name: "new", labels: WEB });
    expect([having(sim, "config=v2"), isFinished(sim, "web")]).toEqual([["n2", "n3", "new"], true]);
    expect([having(sim, "tier=web"), sim.stalled.get("web")]).toEqual([["n1", "n2", "n3", "new"], "WorkloadStranded"]);
  });
});

describe("an undo that is followed by the revert", () => {
  function undoneAndReverted(meanwhile) {
    const web = (labels) => ({ web: pool(WEB, { team: "shop", ...labels }) });
    const sim = settled(web({}), WEB, GPU);
    sim.setPolicy(policy(web({ tier: "front" })));
    sim.wait("30m");
    meanwhile?.(sim);
    sim.undo("web");
    sim.wait("10m");
    sim.setPolicy(policy(web({})));
    sim.wait("10m");
    return sim;
  }

  it("answers for the pods that it blocks, also on a pool that was at zero", () => {
    const sim = undoneAndReverted((one) => {
      one.deploy("shop/report", 0, { nodeSelector: { tier: "front" } });
      one.deleteNode("n1");
      one.wait("10m");
    });
    sim.scale("shop/report", 2);
    sim.join({ name: "new", labels: WEB });
    sim.wait("10m");
    expect(sim.reportOn("web")?.reason).toBe("PodsBlocked");
  });

  it("can be undone as a plain revert can, and does not pass for the group's first revision", () => {
    const sim = undoneAndReverted();
    sim.undo("web");
    sim.wait("10m");
    expect([having(sim, "team=shop"), having(sim, "tier=front")]).toEqual([["n1"], ["n1"]]);
  });
});
