/** A workload can have a home, and still too few for all its pods. */
import { describe, expect, it } from "vitest";
import {
  asking,
  edit,
  HOST,
  LANDS,
  machine,
  object,
  pods,
  REQUIRED,
  review,
  TAINTING,
  TOLERATING,
  ZONE,
} from "../../support/dependents.ts";

const own = { labelSelector: { matchLabels: { app: "web" } } };
const apart = (topologyKey, term = own) => ({
  affinity: { podAntiAffinity: { [REQUIRED]: [{ topologyKey, ...term }] } },
});
const spread = (topologyKey, more) => ({
  topologySpreadConstraints: [{ topologyKey, maxSkew: 1, whenUnsatisfiable: "DoNotSchedule", ...own, ...more }],
});
const THREE = ["x1", "y1", "y2"];
const ZONES = [machine("x1", { zone: "a" }), machine("y1", { zone: "b" }), machine("y2", { zone: "c" })];
const heldFor = (...items) => review(TAINTING, ...items).held;

describe("a pod that its controller has pinned to its Node", () => {
  const term = { matchFields: [{ key: "metadata.name", operator: "In", values: ["x1"] }] };
  const pinned = { affinity: { nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: [term] } } } };

  it("holds no taint if the controller is another project's kind of DaemonSet", () => {
    expect(review(TAINTING, ZONES, pods("agent", ["x1"], pinned, { kind: "ExtendedDaemonSetReplicaSet" }))).toEqual(
      LANDS,
    );
  });

  it("holds one if the pin is from a template", () => {
    expect(heldFor(ZONES, pods("db", ["x1"], pinned, { kind: "StatefulSet" }))).toHaveLength(1);
  });
});

describe("pods that keep apart", () => {
  it.each([
    [apart(HOST), `its anti-affinity on ${HOST}`],
    [apart(ZONE), `its anti-affinity on ${ZONE}`],
    [{ containers: [{ ports: [{ hostPort: 80 }] }] }, "its host port 80"],
    [{ hostNetwork: true, containers: [{ ports: [{ containerPort: 53 }] }] }, "its host port 53"],
  ])("need a Node each: %j", (spec, rule) => {
    expect(heldFor(ZONES, pods("web", THREE, spec))).toEqual([`web: ${rule} lets only 2 of its 3 pods run`]);
    expect(review(TAINTING, ZONES, machine("y3", { zone: "a" }), pods("web", THREE, spec))).toEqual(LANDS);
    expect(review(TAINTING, ZONES, pods("web", ["x1", "y1"], spec))).toEqual(LANDS);
  });

  it.each([
    ["one key", () => HOST],
    ["as many keys", (index) => (index === 0 ? HOST : `key-${index}`)],
  ])("reviews a workload with thousands of anti-affinities on %s, and the others too", (_, keyAt) => {
    const terms = Array.from({ length: 8000 }, (_, index) => ({ topologyKey: keyAt(index), ...own }));
    const odd = pods("web", THREE, { affinity: { podAntiAffinity: { [REQUIRED]: terms } } });
    expect(heldFor(ZONES, odd, pods("api", ["x1"], { nodeSelector: { pool: "x" } }))).toEqual([
      `web: its anti-affinity on ${HOST} lets only 2 of its 3 pods run`,
      "api: it does not tolerate dedicated=x:NoSchedule",
    ]);
  });

  it("counts only the pods that have a Node", () => {
    expect(review(TAINTING, ZONES, pods("web", ["x1", "y1", undefined], apart(HOST)))).toEqual(LANDS);
  });

  it("takes no cordoned Node for a seat, but misses one that the edit takes", () => {
    const cordoned = (name) => machine(name, { unschedulable: true });
    expect(heldFor(ZONES, cordoned("y3"), pods("web", THREE, apart(HOST)))).toHaveLength(1);
    expect(heldFor(cordoned("x1"), ZONES.slice(1), pods("web", THREE, apart(HOST)))).toHaveLength(1);
  });

  it("counts within each zone for pods whose volumes keep them there", () => {
    const volume = (index, zone) =>
      object("v1", "PersistentVolume", `v${index}`, {
        metadata: { labels: { [ZONE]: zone } },
        spec: { claimRef: { namespace: "shop", name: `c${index}` } },
      });
    const spec = (index) => ({ ...apart(HOST), volumes: [{ persistentVolumeClaim: { claimName: `c${index}` } }] });
    const fleet = [
      machine("x1", { zone: "a" }),
      machine("y1", { zone: "a" }),
      machine("y2", { zone: "b" }),
      machine("y3", { zone: "b" }),
    ];
    expect(
      heldFor(
        fleet,
        pods("web", THREE, spec, { kind: "StatefulSet" }),
        ["a", "a", "b"].map((zone, index) => volume(index, zone)),
      ),
    ).toEqual([`web: its anti-affinity on ${HOST} lets only 1 of its 2 pods run`]);
  });

  describe("under an operator that owns pods of several roles", () => {
    const fleet = [...ZONES, machine("y3")];
    const role = (name, nodes, spec = apart(HOST, { labelSelector: { matchLabels: { role: name } } })) =>
      pods("cache", nodes, spec, { kind: "RedisCluster" }).map((pod) => ({
        ...pod,
        metadata: { ...pod.metadata, name: `${pod.metadata.name}-${name}`, labels: { role: name } },
      }));

    it("lets the roles share Nodes", () => {
      expect(review(TAINTING, fleet, role("leader", THREE), role("follower", THREE))).toEqual(LANDS);
      expect(review(TAINTING, fleet, role("leader", THREE), role("proxy", THREE, {}))).toEqual(LANDS);
    });

    it("counts a role that keeps apart, after one that does not", () => {
      expect(heldFor(ZONES, role("proxy", ["y1"], {}), role("leader", THREE))).toEqual([
        `cache: its anti-affinity on ${HOST} lets only 2 of its 3 pods run`,
      ]);
    });
  });

  it("warns of an anti-affinity that a workload shares with others, as when each replica is one", () => {
    const shared = apart(HOST, { labelSelector: { matchExpressions: [{ key: "app", operator: "Exists" }] } });
    expect(review(TAINTING, ZONES, ...THREE.map((name) => pods(`mon-${name}`, [name], shared)))).toEqual({
      held: [],
      warnings: [expect.stringMatching(/displaces ReplicaSet shop\/mon-x1, .* anti-affinity to other workloads$/)],
    });
  });

  it("only warns of an anti-affinity to another workload", () => {
    const other = apart(HOST, { labelSelector: { matchLabels: { app: "db" } } });
    expect(review(TAINTING, ZONES, pods("web", THREE, other))).toEqual({
      held: [],
      warnings: [expect.stringContaining("anti-affinity to other workloads")],
    });
  });
});

describe("a spread", () => {
  const SIX = [...THREE, ...THREE];

  it.each([
    [{}, 2],
    [{ maxSkew: 2 }, 4],
    [{ maxSkew: 3 }, 6],
    [{ nodeTaintsPolicy: "Honor" }, 6],
    [{ nodeTaintsPolicy: "Honor", minDomains: 3 }, 2],
    [{ whenUnsatisfiable: "ScheduleAnyway" }, 6],
  ])("with %j runs %i of six pods once a zone is tainted", (more, running) => {
    const why = `web: its spread over ${ZONE} lets only ${running} of its 6 pods run`;
    expect(heldFor(ZONES, pods("web", SIX, spread(ZONE, more)))).toEqual(running < 6 ? [why] : []);
  });

  it("is capped by a tainted Node that only gains a value of its key", () => {
    const fleet = [machine("x1", { taints: ["other"] }), ...ZONES.slice(1)];
    const joining = (zone) =>
      review(
        edit({ template: { labels: { [ZONE]: zone } } }),
        fleet,
        pods("web", ["y1", "y2", "y1", "y2"], spread(ZONE)),
      );
    expect([joining("a").held, joining("b")]).toEqual([
      [`web: its spread over ${ZONE} lets only 2 of its 4 pods run`],
      LANDS,
    ]);
  });

  it("does not count a Node that the pod's selector rules out", () => {
    const fleet = ZONES.map((node) =>
      machine(node.metadata.name, { labels: { ...node.metadata.labels, tier: "web" } }),
    );
    const workload = (more) => pods("web", SIX, { ...spread(ZONE, more), nodeSelector: { tier: "web" } });
    const leaving = edit({ template: { labels: { tier: "db" } } });
    expect(
      [{}, { nodeAffinityPolicy: "Ignore" }].map((more) => review(leaving, fleet, workload(more)).held.length),
    ).toEqual([0, 1]);
  });
});

describe("room", () => {
  const TWO = [machine("x1"), machine("y1")];
  const cpu = (amount, more) => ({ ...asking({ cpu: amount }), ...more });

  it("is what the pods that stay have left, on each Node by itself", () => {
    const fleet = [
      machine("x1", { allocatable: { cpu: "8" } }),
      machine("y1"),
      machine("y2"),
      pods("stays", ["y1", "y2"], cpu("1500m")),
    ].flat();
    expect(heldFor(fleet, pods("web", ["x1", "x1", "x1"], cpu("1500m")))).toEqual([
      "web: the room on the 2 Nodes that would fit lets only 2 of its 3 pods run",
    ]);
    expect(review(TAINTING, fleet, pods("web", ["x1", "x1", "x1", "x1"], cpu("1250m")))).toEqual(LANDS);
  });

  it("is shared by the displaced workloads, and names none that asks for nothing", () => {
    const why = "2 displaced pods request 4 cpu, and 3 cpu is free on the 1 Node that would fit";
    const workloads = [
      pods("a", ["x1"], cpu("2")),
      pods("b", ["x1"], cpu("2")),
      pods("idle", ["x1"]),
      pods("stays", ["y1"], cpu("1")),
    ];
    expect(heldFor(TWO, ...workloads)).toEqual([`a: ${why}`, `b: ${why}`]);
  });

  it("is neither taken nor needed by a placeholder", () => {
    const placeholders = pods("spare", ["x1", "y1"], cpu("3", { priority: -1 }));
    expect(review(TAINTING, TWO, placeholders, pods("web", ["x1"], cpu("1")), pods("api", ["y1"], cpu("1")))).toEqual(
      LANDS,
    );
  });

  it("is needed for one pod of a Job, however long its queue", () => {
    const queue = pods("batch", ["x1", "x1", "y1", "y1", ...Array(50).fill(undefined)], cpu("2"), { kind: "Job" });
    expect(review(TAINTING, TWO, queue)).toEqual(LANDS);
  });

  it("is not needed by pods that tolerate the taint, on Nodes that are full", () => {
    expect(review(TAINTING, TWO, pods("web", ["x1", "y1"], cpu("4", TOLERATING)))).toEqual(LANDS);
  });
});

describe("beside an autoscaler", () => {
  const status = (text) =>
    object("v1", "ConfigMap", "cluster-autoscaler-status", {
      metadata: { namespace: "kube-system" },
      data: { status: text },
    });
  const groupAt = (target) =>
    status(`nodeGroups:\n- health:\n    cloudProviderTarget: ${target}\n    minSize: 0\n    maxSize: 5\n`);
  const pool = (spec) =>
    object("karpenter.sh/v1", "NodePool", "default", {
      spec,
      status: { resources: { cpu: "12" } },
    });
  const PROVISIONED = ZONES.map(({ metadata }) =>
    machine(metadata.name, {
      labels: { ...metadata.labels, "karpenter.sh/nodepool": metadata.name === "x1" ? "other" : "default" },
    }),
  );
  const WARNS = {
    held: [],
    warnings: [expect.stringMatching(/^group x: ReplicaSet shop\/web .* until the autoscaler has added Nodes$/)],
  };
  const HOLDS = { held: [expect.stringMatching(/^web: /)], warnings: [] };

  describe.each([
    ["room", asking({ cpu: "3" })],
    ["an anti-affinity", apart(HOST)],
    ["a spread over Nodes", spread(HOST)],
  ])("a shortage by %s", (_, spec) => {
    it.each([
      ["cluster-autoscaler", ZONES, groupAt(3), WARNS],
      ["cluster-autoscaler at its limit", ZONES, groupAt(5), HOLDS],
      [
        "an older cluster-autoscaler at its limit",
        ZONES,
        status("cloudProviderTarget=5 (minSize=1, maxSize=5)"),
        HOLDS,
      ],
      ["a NodePool", PROVISIONED, pool({ limits: { cpu: "100" } }), WARNS],
      ["a NodePool at its limit", PROVISIONED, pool({ limits: { cpu: "12" } }), HOLDS],
      [
        "a NodePool that would launch no Node for it",
        PROVISIONED,
        pool({ template: { spec: { taints: [{ key: "other", effect: "NoSchedule" }] } } }),
        HOLDS,
      ],
      ["a NodePool of a fixed size", PROVISIONED, pool({ replicas: 3 }), HOLDS],
    ])("under %s", (__, fleet, autoscaler, verdict) => {
      expect(review(TAINTING, fleet, autoscaler, pods("web", THREE, spec))).toEqual(verdict);
    });
  });

  it.each([apart(ZONE), spread(ZONE)])("still holds what more Nodes would not mend: %j", (spec) => {
    expect(review(TAINTING, ZONES, groupAt(3), pods("web", THREE, spec))).toEqual(HOLDS);
  });
});
