import { describe, expect, it } from "vitest";
import { drover } from "../../sandbox/install.ts";
import { group, resource, taint } from "../support/builders.ts";
import { NOW, node } from "../support/engine.ts";
import { sweepAt } from "../support/rollouts.ts";
import { scratch } from "../support/scratch.ts";

const { write } = scratch();
const bundle = scratch();
const asNode = (item) => ({ apiVersion: "v1", kind: "Node", ...item });
const machine = (name, pool, more) => asNode(node({ name, labels: { pool }, ...more }));
const FLEET = [machine("n1", "web"), machine("n2", "web")];
const web = (spec) => group("web", { nodes: { matchLabels: { pool: "web" } }, ...spec });
const tainted = (text) => web({ template: { taints: [taint(text)] } });
const withLabel = (value) => web({ template: { labels: { disk: value } } });

function pod(name, nodeName, spec, [kind, owner] = ["ReplicaSet", "cart-5d9"]) {
  const ownerReferences = [{ apiVersion: "apps/v1", kind, name: owner, controller: true }];
  const metadata = { name, namespace: "shop", labels: { "pod-template-hash": "5d9" }, ownerReferences };
  return { apiVersion: "v1", kind: "Pod", metadata, spec: { nodeName, ...spec }, status: { phase: "Running" } };
}

function daemonSet(name, spec = {}) {
  const metadata = { name, namespace: "shop" };
  return { apiVersion: "apps/v1", kind: "DaemonSet", metadata, spec: { selector: {}, template: { spec } } };
}

function offline(args, groups, items) {
  const snapshot = write("fleet.json", { apiVersion: "v1", kind: "List", items });
  return drover([...args, "-f", write("policy.json", groups), "--nodes", snapshot, "--now", NOW.toISOString()]);
}

async function plan(groups, items) {
  const { code, stdout, stderr } = await offline(["plan", "--strict", "-o", "json"], groups, items);
  return { code, stderr, warnings: [], ...JSON.parse(stdout) };
}

const CART = [pod("cart-a", "n1"), pod("cart-b", "n2")];

it("holds an edit that strands a Deployment, names its pods, and fails --strict", async () => {
  const { code, stranded, nodes, stderr } = await plan([tainted("dedicated=web")], [...FLEET, ...CART]);
  const why = "it does not tolerate dedicated=web:NoSchedule";
  expect([code, stranded]).toEqual([
    1,
    [{ group: "web", namespace: "shop", kind: "Deployment", name: "cart", pods: 2, why }],
  ]);
  expect(nodes.map(({ changes, displaced }) => [changes, displaced])).toEqual([
    [[], [{ pod: "shop/cart-a", workload: "Deployment shop/cart", why }]],
    [[], [{ pod: "shop/cart-b", workload: "Deployment shop/cart", why }]],
  ]);
  expect(stderr).toContain("group web: the edit is held. Deployment shop/cart (2 pods) would fit no Node");
});

it.each([
  [["explain", "n1"], /Deployment shop\/cart \(2 pods\).*drover rollout continue web/],
  [["rollout", "status"], /Deployment shop\/cart \(2 pods\).*drover rollout continue web.*n1 +waiting +held/s],
  [["nodes"], /n1 +web +Waiting/],
])("shows the hold in %j", async (args, text) => {
  expect((await offline(args, [tainted("dedicated=web")], [...FLEET, ...CART])).stdout).toMatch(text);
});

it.each([
  ["a change to Observe", withLabel("ssd").spec, { mode: "Observe" }, { disk: "ssd" }],
  ["a taint that the provisioner applies", { appliedBy: "Provisioner" }, tainted("x").spec, { pool: "web" }],
])("fails --strict for %s only if it would strand a workload", async (_, spec, edit, nodeSelector) => {
  const [before, after] = [[web(spec)], [web({ ...spec, ...edit })]];
  const fleet = sweepAt(0, FLEET, before);
  const items = [...fleet, pod("cart-a", "n1", { nodeSelector })];
  expect(await plan(before, items)).toMatchObject({ code: 0 });
  expect(await plan(after, [...fleet, pod("cart-a", "n1", { tolerations: [{ operator: "Exists" }] })])).toMatchObject({
    code: 0,
  });
  expect(await plan(after, items)).toMatchObject({
    code: 1,
    stranded: [{ group: "web", kind: "Deployment", name: "cart" }],
    stderr: expect.stringMatching(/warning: group web: .*Deployment shop\/cart/),
  });
});

it("passes --strict for a NoExecute taint whose pods are evicted and have another Node", async () => {
  const { code, nodes } = await plan([tainted("x:NoExecute")], [...FLEET, machine("n3", "other"), ...CART]);
  expect([code, nodes.flatMap(({ harm = [] }) => harm)]).toEqual([
    0,
    ["shop/cart-a", "shop/cart-b"].map((name) => ({ pod: name, by: "eviction", cause: "x:NoExecute", budgets: [] })),
  ]);
});

it("warns of the DaemonSet pods that a NoExecute taint removes with no eviction", async () => {
  const agents = ["n1", "n3"].map((name) => pod(`agent-${name}`, name, {}, ["DaemonSet", "agent"]));
  const items = [...FLEET, machine("n3", "other"), daemonSet("agent"), ...agents];
  expect((await plan([tainted("x:NoExecute")], items)).warnings).toEqual([
    expect.stringContaining("x:NoExecute removes 1 pod with no eviction (shop/agent-n1)"),
  ]);
});

it("says that a file has no pods, and passes --strict", async () => {
  const { code, stderr, nodes } = await plan([tainted("x:NoExecute")], FLEET);
  expect([code, nodes.map(({ changes }) => changes.length)]).toEqual([0, [1, 1]]);
  expect(stderr).toMatch(/^note: --nodes holds no Pod, .* so none has been looked at/);
});

it("strands a DaemonSet, and a pod by its volume, when their label is renamed", async () => {
  const terms = [{ matchExpressions: [{ key: "disk", operator: "In", values: ["ssd"] }] }];
  const items = [
    ...sweepAt(0, FLEET, [withLabel("ssd")]),
    daemonSet("trim", { nodeSelector: { disk: "ssd" } }),
    pod("trim-a", "n1", {}, ["DaemonSet", "trim"]),
    pod("db-0", "n2", { volumes: [{ persistentVolumeClaim: { claimName: "data" } }] }, ["StatefulSet", "db"]),
    {
      kind: "PersistentVolume",
      metadata: { name: "pv" },
      spec: { nodeAffinity: { required: { nodeSelectorTerms: terms } } },
    },
    { kind: "PersistentVolumeClaim", metadata: { name: "data", namespace: "shop" }, spec: { volumeName: "pv" } },
  ];
  expect((await plan([withLabel("fast")], items)).stranded.map(({ kind, name, why }) => [kind, name, why])).toEqual([
    ["DaemonSet", "trim", "it selects the label disk=ssd"],
    ["StatefulSet", "db", "its volume shop/data requires disk In (ssd)"],
  ]);
});

it.each([
  ["1", []],
  [
    "1500m",
    [
      expect.stringContaining(
        "shop/cart (2 pods) would be short of Nodes: the room on the 1 Node that would fit lets only 1 of its 2 pods run",
      ),
    ],
  ],
])("weighs two displaced pods of %s cpu against the free room", async (cpu, warnings) => {
  const asks = (amount) => ({ containers: [{ resources: { requests: { cpu: amount } } }] });
  const items = [
    ...FLEET,
    machine("n3", "other", { status: { allocatable: { cpu: "4" } } }),
    machine("n4", "other", { status: { allocatable: { cpu: "64" } }, unschedulable: true }),
    pod("cart-a", "n1", asks(cpu)),
    pod("cart-b", "n2", asks(cpu)),
    pod("resident", "n3", asks("1500m"), ["StatefulSet", "db"]),
  ];
  expect((await plan([tainted("x")], items)).warnings).toEqual(warnings);
});

it("names an odd pod, checks the others, and prints their names as text", async () => {
  const items = [
    ...FLEET,
    pod("odd", "n1", { tolerations: "all" }),
    { apiVersion: "v1", kind: "Pod" },
    pod("strange", "n1", { affinity: 7, containers: [null], topologySpreadConstraints: "x" }, ["Job", "a\u001b[2Jb"]),
    CART[1],
  ];
  const { stdout, stderr } = await offline(["plan"], [tainted("x")], items);
  expect(stderr).toMatch(/spec\.tolerations: must be a list of mappings, so the Pod shop\/odd is left out/);
  expect(stderr).toMatch(/Deployment shop\/cart \(1 pod\).*Job shop\/a\\u001b\[2Jb \(1 pod\)/s);
  expect(stdout + stderr).not.toContain("\u001b");
});

const AGENT = { daemonSets: ["shop/agent"] };
const STARTUP = { startupTaints: [{ ...taint("x"), until: AGENT }] };

it.each([
  [STARTUP, "blocks its own cure: it waits for the DaemonSet shop/agent"],
  [
    { conditionalTemplates: [{ name: "c", when: { not: AGENT }, template: { taints: [taint("x")] } }] },
    "blocks its own cure",
  ],
  [{ template: { taints: [taint("x")] }, rollout: { healthy: AGENT } }, "keeps off the DaemonSet shop/agent"],
])("warns if the DaemonSet does not tolerate the taint of %j, and only then", async (spec, words) => {
  const warningsWith = async (tolerations) =>
    (await plan([web(spec)], [...FLEET, daemonSet("agent", { tolerations })])).warnings;
  expect(await warningsWith([])).toContainEqual(expect.stringContaining(words));
  expect(await warningsWith([{ key: "x", operator: "Exists" }])).toEqual([]);
});

it("explains that a taint blocks its own cure", async () => {
  const items = [machine("n1", "web", { taints: ["x"] }), daemonSet("agent")];
  expect((await offline(["explain", "n1"], [web(STARTUP)], items)).stdout).toMatch(
    /x:NoSchedule +waits for: .*blocks its own cure/,
  );
});

it("warns of a DaemonSet that does not exist, unless the file has none at all", async () => {
  expect((await plan([web(STARTUP)], [...FLEET, daemonSet("other")])).warnings).toEqual([
    expect.stringContaining("The startup taint x:NoSchedule would never be lifted"),
    expect.stringContaining("spec.startupTaints[0].until names the DaemonSet shop/agent, which does not exist"),
  ]);
  expect((await plan([web(STARTUP)], [...FLEET, ...CART])).warnings).toEqual([]);
});

it("counts and names the pods that a drain would evict", async () => {
  const rules = [{ name: "all", when: { matchLabels: { pool: "web" } }, drain: true }];
  const { stdout } = await offline(["plan", "-o", "markdown"], [web({ cordon: { rules } })], [...FLEET, ...CART]);
  expect(stdout).toContain("would change, and 1 pod would be displaced");
  expect(stdout).toContain("- 1 pod, by the drain of `n1`: `shop/cart-a`");
});

it("says that it does not plan a request among the policy's files", async () => {
  const request = resource("NodeMaintenance", "reboot", { nodes: { names: ["n1"] } });
  expect((await plan([web({}), request], [...FLEET, ...CART])).notes).toEqual([
    expect.stringContaining("policy.json holds a NodeMaintenance, which -f does not plan"),
  ]);
});

it("fails --strict if the snapshot lacks the volume of a displaced pod", async () => {
  const db = pod("db", "n1", { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] });
  const metadata = { name: "data", namespace: "shop" };
  const claim = { apiVersion: "v1", kind: "PersistentVolumeClaim", metadata, spec: { volumeName: "pv1" } };
  const volume = { apiVersion: "v1", kind: "PersistentVolume", metadata: { name: "pv1" }, spec: {} };
  const warningsWith = async (...more) =>
    (await plan([tainted("x")], [...FLEET, machine("n3", "other"), db, ...more])).warnings;
  const lacking = [expect.stringContaining("--nodes lacks the volumes of shop/data")];
  expect([await warningsWith(), await warningsWith(claim), await warningsWith(claim, volume)]).toEqual([
    lacking,
    lacking,
    [],
  ]);
});

it.each([
  [{ kind: "pod" }, "kind: must be Pod"],
  [{ apiVersion: "core/v1" }, "apiVersion: must be v1"],
])("does not pass over a pod with %j in silence", async (slip, words) => {
  const { code, stderr } = await plan([tainted("x")], [...FLEET, { ...CART[0], ...slip }]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(words)]);
});

it("names the DaemonSets that an edit starts, and passes --strict", async () => {
  const items = [
    ...FLEET,
    daemonSet("reboot", { nodeSelector: { disk: "ssd" } }),
    daemonSet("agent"),
    daemonSet("other", { nodeSelector: { disk: "hdd" } }),
  ];
  const { code, notes } = await plan([withLabel("ssd")], items);
  expect([code, notes.filter((note) => note.includes("starts"))]).toEqual([
    0,
    ["the DaemonSet shop/reboot starts on 2 Nodes (n1, n2)"],
  ]);
});

it("says which kinds a snapshot lacks", async () => {
  const service = { apiVersion: "v1", kind: "Service", metadata: { name: "web" } };
  const { notes } = await plan([withLabel("ssd")], [...FLEET, ...CART, service, daemonSet("agent")]);
  expect(notes).toEqual([
    expect.stringContaining(
      "holds no Deployment, StatefulSet, CronJob, Job, RuntimeClass, PersistentVolume, StorageClass or custom resource that selects Nodes,",
    ),
  ]);
});

it.each([
  [{ kind: "deployment" }, "kind: must be Deployment"],
  [{ apiVersion: "v1" }, "apiVersion: must be apps/v1"],
  [{ metadata: {} }, "metadata.name: must be text"],
])("fails --strict for a Deployment with %j, which it cannot judge", async (slip, message) => {
  const { code, stderr } = await plan(
    [tainted("x")],
    [...FLEET, { ...daemonSet("cart"), kind: "Deployment", ...slip }],
  );
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});

describe("a workload among the files", () => {
  const cart = (spec, more) => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "cart", namespace: "shop" },
    spec: { selector: {}, template: { spec: { containers: [{ image: "x" }], ...spec } } },
    status: { replicas: 2, updatedReplicas: 2 },
    ...more,
  });
  const SSD = { nodeSelector: { disk: "ssd", pool: "web" } };
  const dropping = web({ removeLabels: [{ key: "disk" }] });
  const running = (ofPods, ofTemplate) => [
    machine("n1", "web", { labels: { pool: "web", disk: "ssd" } }),
    pod("cart-a", "n1", ofPods),
    cart(ofTemplate),
  ];
  const heldBy = async (files, items) => (await plan(files, items)).stranded?.map(({ name }) => name);

  it("lies over the snapshot's, whatever status an export has left in it", async () => {
    expect(await heldBy([dropping], running(SSD, SSD))).toEqual(["cart"]);
    expect(await heldBy([dropping, cart({})], running(SSD, SSD))).toBeUndefined();
    expect(await heldBy([dropping, cart(SSD)], running({}, {}))).toEqual(["cart"]);
  });

  it("keeps what admission has added to the pods, if it asks the same as before", async () => {
    const [stored, typed] = [{ nodeSelector: { a: "1", pool: "web" } }, { nodeSelector: { pool: "web", a: "1" } }];
    const items = running({ nodeSelector: { ...stored.nodeSelector, disk: "ssd" } }, stored);
    items[0].metadata.labels.a = "1";
    expect(await heldBy([dropping, cart(typed)], items)).toEqual(["cart"]);
  });

  it("fails the check if it would have no Node, though the review sees no loss", async () => {
    const edit = web({ template: { labels: { tier: "front" }, taints: [taint("x")] } });
    const moved = (tolerations) => [edit, cart({ nodeSelector: { tier: "front" }, tolerations })];
    expect(await plan(moved(), running({}, {}))).toMatchObject({
      code: 1,
      warnings: [expect.stringContaining("shop/cart would fit no Node as the files have it: it does not tolerate x")],
    });
    expect((await plan(moved([{ key: "x" }]), running({}, {}))).warnings).toEqual([]);
  });

  it("counts beside a snapshot that has only Nodes", async () => {
    expect(await heldBy([tainted("x"), cart({})], FLEET)).toEqual(["cart"]);
  });

  it("may be the DaemonSet that a new taint would remove, or that a new startup taint waits for", async () => {
    const agent = (spec) => daemonSet("agent", { containers: [{ image: "x" }], ...spec });
    const tolerant = agent({ tolerations: [{ operator: "Exists" }] });
    const items = [...FLEET, pod("agent-a", "n1", {}, ["DaemonSet", "agent"]), agent()];
    expect((await plan([tainted("x:NoExecute"), tolerant], items)).warnings).toEqual([]);
    const onDelete = { ...tolerant, spec: { ...tolerant.spec, updateStrategy: { type: "OnDelete" } } };
    expect((await plan([tainted("x:NoExecute"), onDelete], items)).warnings).toEqual([
      expect.stringContaining("removes 1 pod"),
    ]);
    const waiting = web({ startupTaints: [{ ...taint("x"), until: { daemonSets: ["shop/agent"] } }] });
    const without = [...FLEET, ...CART, daemonSet("other")];
    expect([(await plan([waiting], without)).code, (await plan([waiting, tolerant], without)).code]).toEqual([1, 0]);
  });

  it("is left out if it is only a patch", async () => {
    const patch = cart({}, { spec: { template: { spec: { tolerations: [] } } } });
    expect(await plan([dropping, patch], running(SSD, SSD))).toMatchObject({
      stranded: [{ name: "cart" }],
      notes: expect.arrayContaining([expect.stringContaining("Deployment shop/cart lacks a selector or an image")]),
    });
  });
});

it("tells the files' doing from the rest, if the snapshot has the groups", async () => {
  const idle = group("gpu", { nodes: { matchLabels: { pool: "gpu" } } });
  const items = [...FLEET, ...CART, idle];
  expect((await plan([idle, withLabel("ssd")], [...FLEET, ...CART])).code).toBe(1);
  expect(await plan([idle, withLabel("ssd")], items)).toMatchObject({ code: 0, caused: { nodes: ["n1", "n2"] } });
  expect((await plan([group("gpu", { nodes: { matchLabels: { pool: "gup" } } })], items)).code).toBe(1);
});

it("finds the hold of a deletion under --prune, from the snapshot's groups", async () => {
  const nodes = sweepAt(0, FLEET, [withLabel("ssd")]).map(asNode);
  const items = [...nodes, pod("cart-a", "n1", { nodeSelector: { disk: "ssd" } }), withLabel("ssd")];
  const { stdout } = await offline(["plan", "--prune", "-o", "markdown"], [group("other")], items);
  expect(stdout).toMatch(/^## Drover: the edit would be held/);
});

it("warns of two groups that only their names tell apart", async () => {
  const other = (spec) => group("all", { template: { labels: { disk: "hdd" } }, ...spec });
  const TIE = expect.stringContaining(
    "the groups all and web have one priority, share Nodes, and differ on the label disk",
  );
  const validate = (groups) => drover(["validate", "--strict", "-f", write("ties.json", groups)]);
  expect(await validate([withLabel("ssd"), other()])).toMatchObject({ code: 1, stderr: TIE });
  for (const groups of [
    [withLabel("hdd"), other()],
    [withLabel("ssd"), other({ priority: 1 })],
  ])
    expect((await validate(groups)).code).toBe(0);

  // Only the Nodes show that these two overlap.
  const groups = [withLabel("ssd"), other({ nodes: { names: ["n1"] } })];
  expect([(await validate(groups)).code, (await plan(groups, FLEET)).warnings]).toEqual([0, [TIE]]);
});

describe("an archive", () => {
  const withoutKind = ({ apiVersion: _, kind: __, ...rest }) => rest;

  it("is read though its pods and Nodes have no kind, and names what else has none", async () => {
    const version = { metadata: { name: "version" }, spec: { channel: "stable" } };
    const pods = CART.map((one) => ({ ...one, spec: { ...one.spec, containers: [] } }));
    const { nodes, stranded, stderr } = await plan([tainted("x")], [...[...FLEET, ...pods].map(withoutKind), version]);
    expect([nodes.map(({ name }) => name), stranded]).toMatchObject([["n1", "n2"], [{ name: "cart", pods: 2 }]]);
    expect(stderr).toMatch(/warning: \S+fleet.json:\d+: this object has no kind/);
  });

  it("may have files that hold no objects", async () => {
    const { dir, write: add } = bundle;
    add("nodes.json", FLEET);
    add("analysis.json", [{ name: "disk", metadataKnown: false, labels: { metadata: "none" } }]);
    add("errors.json", ["cannot read metadata"]);
    add("template.yaml", "metadata:\n  name: {{ .Values.name }}: [\n");
    expect(await drover(["plan", "--strict", "-f", write("policy.json", web()), "--nodes", dir])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("passed over what is no Kubernetes object, in 3 files"),
    });
    add("pods.json", "Error from server (Forbidden): pods is forbidden\n");
    expect(await drover(["plan", "--strict", "-f", write("policy.json", web()), "--nodes", dir])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("pods.json: holds an error of kubectl's"),
    });
  });
});
