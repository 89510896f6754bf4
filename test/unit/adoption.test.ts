/** `adopt`, and `import --from-nodes`. */

import { loadAll } from "js-yaml";
import { describe, expect, it } from "vitest";
import { drover } from "../../sandbox/install.ts";
import { storedRecordOf } from "../../shared/simulator/record.ts";
import { having, policy, simulate } from "../simulator/support.ts";
import { taint } from "../support/builders.ts";
import { scratch } from "../support/scratch.ts";

const { write } = scratch();

describe("adopt", () => {
  function afterDropping(spec, others = {}) {
    const sim = simulate({ team: "ml", pool: "a" }, { team: "other", pool: "a" });
    for (const labels of [{ team: "ml", pool: "a" }, {}]) {
      sim.setPolicy(policy({ g: { ...spec, template: { labels } }, ...others }));
      sim.wait("20m");
    }
    return [...sim.fleet.values()].map(({ metadata }) => metadata.labels ?? {});
  }

  it.each([{}, { rollout: {} }])(
    "takes away a key that was there already, and gives back one that had another value (%j)",
    (pace) => {
      expect(afterDropping({ adopt: true, ...pace })).toEqual([{}, { team: "other" }]);
      expect(afterDropping(pace)).toEqual([
        { team: "ml", pool: "a" },
        { team: "other", pool: "a" },
      ]);
    },
  );

  it("leaves a key that any group selects by to the Node", () => {
    const reader = { nodes: { matchLabels: { team: "ml" } }, template: { labels: { read: "yes" } } };
    const [first] = afterDropping({ adopt: true, nodes: { matchLabels: { pool: "a" } } }, { reader });
    expect(first).toEqual({ team: "ml", pool: "a", read: "yes" });
  });

  it("takes no turn, also when it is switched on later", () => {
    const sim = simulate({ team: "ml" }, { team: "ml" });
    const at = (adopt, labels) =>
      sim.setPolicy(policy({ g: { adopt, rollout: { maxNodes: 0 }, template: { labels } } }));
    at(false, { team: "ml" });
    sim.wait("1m");
    at(true, { team: "ml" });
    sim.wait("1m");
    expect([having(sim, "team=ml"), storedRecordOf(sim.node("n2")).labels.team]).toEqual([
      ["n1", "n2"],
      { value: "ml", group: "g", priority: 0 },
    ]);
  });
});

describe("a role", () => {
  const ROLE = "node-role.kubernetes.io/server";
  const valuesIn = (sim) => [...sim.fleet.values()].map(({ metadata }) => metadata.labels?.[ROLE]);

  it.each([{}, { adopt: true }, { rollout: {} }])("keeps the value that a Node has for it (%j)", (terms) => {
    const sim = simulate({ [ROLE]: "true" }, {});
    sim.setPolicy(policy({ g: { role: "server", ...terms } }));
    sim.wait("20m");
    expect(valuesIn(sim)).toEqual(["true", ""]);
    sim.setPolicy(policy({ g: terms }));
    sim.wait("20m");
    expect(valuesIn(sim)).toEqual([terms.adopt ? undefined : "true", undefined]);
  });

  it("leaves the empty value that the group has already written over another", () => {
    const sim = simulate({ [ROLE]: "true" });
    for (const spec of [{ template: { labels: { [ROLE]: "" } } }, { role: "server" }]) {
      sim.setPolicy(policy({ g: spec }));
      sim.wait("5m");
    }
    expect(valuesIn(sim)).toEqual([""]);
  });
});

describe("import --from-nodes", () => {
  it("leaves out a label that repeats what the kubelet reports", async () => {
    const copies = { kubelet: "v1.31.4-k3s1", minor: "1.31", os: "Ubuntu_24.04_LTS", cpu: "amd64" };
    const labels = { pool: "a", api: "31.4", kind: "ubuntu", ...copies };
    const nodeInfo = { kubeletVersion: "v1.31.4+k3s1", osImage: "Ubuntu 24.04 LTS", architecture: "amd64" };
    const nodes = write("reported.json", { kind: "Node", metadata: { name: "n1", labels }, status: { nodeInfo } });
    const { stdout } = await drover(["import", "--from-nodes", "--by", "pool", "--nodes", nodes]);
    expect(loadAll(stdout)[0].spec.template.labels).toEqual({ api: "31.4", kind: "ubuntu" });
  });

  const node = (name, labels, taints = []) => ({
    apiVersion: "v1",
    kind: "Node",
    metadata: { name, labels },
    spec: { taints: taints.map(taint) },
  });
  const managed = {
    "kubernetes.io/os": "linux",
    "node.kubernetes.io/instance-type": "m5.large",
    "cloud.google.com/gke-nodepool": "default",
    "topology.ebs.csi.aws.com/zone": "a",
    "karpenter.sh/capacity-type": "spot",
    "nvidia.com/gpu.count": "1",
    "amd.com/gpu.vram": "192G",
    "kubevirt.io/schedulable": "true",
    "cpu-feature.node.kubevirt.io/avx": "true",
    agentpool: "x",
  };
  const passing = [
    "node.kubernetes.io/unreachable:NoExecute",
    "ToBeDeletedByClusterAutoscaler=1",
    "kubevirt.io/drain",
    "node.cilium.io/agent-not-ready=true:NoExecute",
  ];
  const own = {
    pool: "GPU_a",
    on: "yes",
    version: "1.10",
    "node-role.kubernetes.io/gpu": "",
    "node-restriction.kubernetes.io/pci": "true",
  };
  const NODES = [
    node("a", { ...managed, ...own, rack: "1" }, ["nvidia.com/gpu=true", "only-here", ...passing]),
    node("b", { ...managed, ...own, rack: "2" }, ["nvidia.com/gpu=true", ...passing]),
    node("c", { pool: "gpu.a", host: "c", "node-role.kubernetes.io/control-plane": "" }),
    node("d", {}),
  ];
  const run = (...flags) => drover(["import", "--from-nodes", "--nodes", write("nodes.json", NODES), ...flags]);

  it("keeps what the Nodes share and nothing else manages, and lists the rest", async () => {
    const { stdout, stderr } = await run("--by", "pool");
    const safe = { adopt: true, deletionPolicy: "Withdraw", rollout: { maxNodes: "10%", soak: "5m" } };
    const template = { labels: { on: "yes", version: "1.10" }, taints: [taint("nvidia.com/gpu=true")] };
    expect(loadAll(stdout).map(({ metadata, spec }) => [metadata.name, spec])).toEqual([
      ["gpu-a", { nodes: { matchLabels: { pool: "GPU_a" } }, ...safe, role: "gpu", template }],
      ["gpu-a-2", { nodes: { matchLabels: { pool: "gpu.a" } }, ...safe }],
    ]);
    for (const words of [
      ...Object.keys(managed),
      "the Nodes differ in these: rack, only-here:NoSchedule",
      "privilege: node-restriction",
      "no label pool: d",
    ])
      expect(stderr).toContain(words);
  });

  it.each(["pool", "roles"])("--by %s gives groups whose plan changes only the record", async (by) => {
    const { stdout: input } = await run("--by", by);
    const { code, stdout } = await drover(["plan", "-f", "-", "--nodes", write("nodes.json", NODES), "-o", "json"], {
      input,
    });
    expect([
      code,
      [...new Set(JSON.parse(stdout).nodes.flatMap(({ changes }) => changes.map(({ kind }) => kind)))],
    ]).toEqual([0, ["record"]]);
  });

  it("suggests the labels that it finds, and prints no group", async () => {
    const { code, stdout, stderr } = await run();
    expect([code, stdout, stderr.match(/--by [^i]\S+/g)]).toEqual([
      1,
      "",
      ["--by cloud.google.com/gke-nodepool", "--by agentpool", "--by pool", "--by roles"],
    ]);
    expect((await run("--by", "pol")).stderr).toContain("did you mean pool?");
  });
});
