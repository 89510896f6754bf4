import { pod, policy, report, simulate } from "../support.ts";

const FLASH = { nodes: {}, whileDrained: { labels: { flash: "now" } }, doneWhen: { rebooted: true } };
const RETURN = { uncordonWhen: { conditions: [{ type: "Ready", for: "2m" }] } };

function reboot(sim, name) {
  report(sim, name, "Ready", "False");
  sim.reboot(name);
  report(sim, name, "Ready");
}

export const stories = {
  "a request takes Nodes zone by zone, and waits for the storage pods"() {
    const sim = simulate({ zone: "b" }, { zone: "a" });
    const startWhen = { podsReady: [{ namespaces: ["rook"] }] };
    sim.setPolicy(policy({ w: { cordon: { topologyKey: "zone", startWhen, ...RETURN } } }));
    for (const name of ["n1", "n2"]) sim.setDaemonPod(name, "rook/osd", true);
    sim.startPod(pod("shop/web", "n2"));
    sim.request("bios", FLASH);
    sim.wait("2m");
    reboot(sim, "n2");
    sim.setDaemonPod("n2", "rook/osd", false);
    sim.wait("8m");
    sim.setDaemonPod("n2", "rook/osd", true);
    sim.wait("2m");
    reboot(sim, "n1");
    sim.wait("5m");
    return sim;
  },

  "two requests each get their say, and the Node returns after the last"() {
    const sim = simulate({});
    sim.request("bios", FLASH);
    sim.wait("2m");
    sim.request("disk", { nodes: {}, whileDrained: { annotations: { swap: "now" } } });
    sim.wait("2m");
    reboot(sim, "n1");
    sim.wait("2m");
    sim.markDone("disk", "n1");
    sim.wait("2m");
    return sim;
  },

  "a drain that is given up frees its place, and its Node asks again last"() {
    const sim = simulate({}, {});
    const rules = [{ name: "due", when: { conditions: [{ type: "Due" }] }, drain: true }];
    sim.setPolicy(policy({ w: { cordon: { rules, drain: { timeout: "3m", onTimeout: "Release" } } } }));
    sim.startPod(pod("shop/db", "n1"));
    sim.holdPod("shop/db", "12m");
    for (const name of ["n1", "n2"]) report(sim, name, "Due");
    sim.wait("11m");
    report(sim, "n2", "Due", "False");
    sim.wait("4m");
    return sim;
  },
};
