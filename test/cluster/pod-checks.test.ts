import { beforeEach, expect, it, onTestFinished } from "vitest";
import { sweep } from "../../shared/handlers/sweep.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { createContext } from "../../shared/reconcile/context.ts";
import { reconcileNamed } from "../../shared/reconcile/reconcile.ts";
import { CONFIG_MAPS, REVISIONS } from "../support/actions.ts";
import { group, JOIN_TAINT, recordOf, STATE, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";

const GROUP = "/apis/drover.dev/v1/nodegroups/g";
const ACCEPTED = `${CONFIG_MAPS}/drover-accepted`;
const DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
const labelled = (v, more) => group("g", { template: { labels: { v } }, ...more });
const tainted = (text, more) => group("g", { template: { taints: [taint(text)] }, ...more });
const paced = (v, rollout) => labelled(v, { rollout: { soak: "0s", ...rollout } });

describeCluster("edits that look at pods and at failed Nodes", { webhook: true }, (cluster) => {
  /** A soak is rounded up to a whole second, so each sweep is two seconds later than the last, by its own clock. */
  let lead = 0;
  function run(options) {
    const runtime = cluster.runtime(options);
    lead += 2000;
    const ahead = lead;
    return sweep({ ...runtime, clock: { ...runtime.clock, now: () => Date.now() + ahead } });
  }
  const values = async () => (await cluster.nodes()).map(({ metadata }) => metadata.labels.v ?? "-").join("");
  const having = async (id) =>
    (await cluster.nodes()).filter((node) => taintsOf(node).includes(id)).map(({ metadata }) => metadata.name);
  const ready = async () => (await cluster.get(GROUP)).status.conditions.find(({ type }) => type === "Ready");
  const harm = (name) => cluster.condition(name, { type: "Ready", status: "False" });
  const names = (count) => Array.from({ length: count }, (_, index) => `n${index}`);
  beforeEach(async () => {
    lead = 0;
    await cluster.policyTakesEffect();
  });

  /** The Nodes join under this group, and a sweep finds it finished. */
  async function startWith(first, count) {
    await cluster.apply(first);
    await cluster.policyTakesEffect();
    await cluster.joinAll(names(count));
    await run();
  }

  /** No controller runs here, so the Deployment has no pod. */
  async function deploy(name, spec) {
    const labels = { app: name };
    const template = {
      metadata: { labels },
      spec: { containers: [{ name, image: "example.invalid/pause" }], ...spec },
    };
    await cluster.post(DEPLOYMENTS, { metadata: { name }, spec: { selector: { matchLabels: labels }, template } });
    onTestFinished(() => cluster.remove(DEPLOYMENTS));
  }

  async function joined(name) {
    await cluster.policyTakesEffect();
    return cluster.join(name);
  }

  it("holds an edit that strands a workload, says so everywhere, and lands it once the pods tolerate it", async () => {
    await startWith(group("g"), 3);
    await cluster.pod("web-0", "n0");
    await cluster.apply(tainted("x:NoExecute"));
    const report = await run();
    expect(report.stranded).toEqual([
      {
        group: "g",
        namespace: "default",
        kind: "ReplicaSet",
        name: "web",
        pods: 1,
        why: "it does not tolerate x:NoExecute",
      },
    ]);
    const message = expect.stringMatching(/ReplicaSet default\/web \(1 pod\) would fit no Node.*rollout continue g/);
    expect(await ready()).toMatchObject({ status: "False", reason: "WorkloadStranded", message });
    expect(await cluster.events("g")).toMatchObject([{ type: "Warning", reason: "WorkloadStranded", message }]);

    await reconcileNamed(createContext(cluster.runtime()), ["n1"]);
    await cluster.label("n2", { someone: "else" });
    await joined("n3");
    await run();
    expect([await having("x:NoExecute"), await having("x:NoSchedule"), await cluster.evicted()]).toEqual([[], [], []]);
    expect(await cluster.events("g")).toHaveLength(1);

    const tolerations = [{ op: "add", path: "/spec/tolerations/-", value: { key: "x", operator: "Exists" } }];
    await cluster.kubectl("patch", "pod", "web-0", "--type=json", "-p", JSON.stringify(tolerations));
    await run();
    expect([await having("x:NoExecute"), await cluster.evicted()]).toEqual([names(4), []]);
    expect(await ready()).toMatchObject({ status: "True" });
  });

  it.each([
    ["no group is left", []],
    ["every other group is rolled out", [group("other")]],
  ])("gives a join the keys of a group whose withdrawal is held, where %s", async (_, others) => {
    const template = { labels: { v: "1" }, taints: [taint("x")] };
    await cluster.apply(...others);
    await startWith(group("g", { template, deletionPolicy: "Withdraw" }), 1);
    const spec = { nodeSelector: { v: "1" }, tolerations: [{ key: "x", operator: "Exists" }] };
    await deploy("web", spec);
    await cluster.remove(GROUP);
    await run();
    await joined("n1");
    await run();
    expect([await values(), await having("x:NoSchedule")]).toEqual(["11", ["n0", "n1"]]);

    await cluster.remove(`${DEPLOYMENTS}/web`);
    await run();
    await joined("n2");
    expect([await values(), await having("x:NoSchedule")]).toEqual(["---", []]);
  });

  it("holds an edit for a day after the last pod of a controller that Drover does not read has gone", async () => {
    await startWith(group("g"), 2);
    await cluster.pod("web-0", "n0", { spec: { nodeSelector: { "kubernetes.io/hostname": "n0" } } });
    await cluster.apply(tainted("x"));
    await run();
    await cluster.remove("/api/v1/nodes/n0");
    await run();
    expect([await having("x:NoSchedule"), (await ready()).reason]).toEqual([[], "WorkloadStranded"]);
    await cluster.remove("/api/v1/namespaces/default/pods/web-0");
    await run();
    expect([await having("x:NoSchedule"), (await ready()).reason]).toEqual([[], "WorkloadStranded"]);
    lead += 25 * 3_600_000;
    await run();
    expect([await having("x:NoSchedule"), (await ready()).reason]).toEqual([["n1"], "RolledOut"]);
  });

  it("checks the pods before it ends a hold, though only a harmless part of the edit is left", async () => {
    const onFirst = { matchLabels: { "kubernetes.io/hostname": "n0" } };
    const edited = (v, annotations) =>
      group("g", {
        template: { annotations },
        conditionalTemplates: [{ name: "c", when: onFirst, template: { labels: { v } } }],
      });
    await startWith(edited("1", {}), 1);
    await cluster.pod("web-0", "n0", { spec: { nodeSelector: { v: "1" } } });
    await cluster.apply(edited("2", { note: "new" }));
    await run();
    await joined("n1");
    await cluster.remove("/api/v1/nodes/n0");
    await run();
    expect([(await cluster.node("n1")).metadata.annotations.note, (await ready()).reason]).toEqual([
      undefined,
      "WorkloadStranded",
    ]);
  });

  it("lands at once where no pod is displaced, and a tenth at a time where one is", async () => {
    const nodes = { names: ["n*"] };
    await cluster.joinAll(["elsewhere", ...names(4)]);
    for (const name of ["n0", "n1"]) await cluster.pod(`web-${name}`, name);
    await cluster.apply(tainted("x:NoExecute", { nodes }));
    await run();
    expect([await having("x:NoExecute"), await having("x:NoSchedule")]).toEqual([["n2", "n3"], ["n0"]]);
    expect(await cluster.evicted()).toEqual(["web-n0"]);
  });

  it("gives no turn for the old pods of a workload whose template tolerates the taint", async () => {
    await startWith(group("g"), 3);
    await deploy("web", { tolerations: [{ key: "x", operator: "Exists" }] });
    const labels = { "pod-template-hash": "old" };
    for (const name of names(3)) await cluster.pod(`web-old-${name}`, name, { owner: "web-old", labels });
    await cluster.apply(tainted("x"));
    await run();
    expect([await having("x:NoSchedule"), (await ready()).reason]).toEqual([names(3), "RolledOut"]);
  });

  /** Adds `count` pods on the Node `nodeName` to each list of all pods. `served` counts those that were read. */
  async function proxyWithPods(count, nodeName) {
    const proxy = Object.assign(await startProxy(cluster.plane), { served: 0 });
    onTestFinished(proxy.close);
    const podAt = (index) => {
      const name = `job-${index % 2000}`;
      const ownerReferences = [{ apiVersion: "apps/v1", kind: "ReplicaSet", name, uid: name, controller: true }];
      // A list is in the order of its keys, and this namespace comes before that of the real pods.
      const metadata = { namespace: "batch", name: `pod-${String(index).padStart(6, "0")}`, ownerReferences };
      return { metadata, spec: { nodeName }, status: { phase: "Running" } };
    };
    proxy.intercept = async ({ path, query }) => {
      if (path !== PATHS.pods || query.fieldSelector?.includes("spec.nodeName")) return undefined;
      const from = Number(query.continue ?? 0);
      if (from === count) return { json: { items: await cluster.pods() } };
      const length = Math.min(Number(query.limit), count - from);
      proxy.served += length;
      const items = Array.from({ length }, (_, index) => podAt(from + index));
      return { json: { items, metadata: { continue: String(from + length) } } };
    };
    return proxy;
  }

  it("stops before the only Node of a workload that is deployed after a review of 40,000 pods", async () => {
    const edit = (v) => labelled(v, { nodes: { names: ["n*"] }, rollout: { soak: "0s" } });
    await startWith(edit("1"), 5);
    await cluster.join("batch");
    await cluster.label("n2", { disk: "ssd" });
    const proxy = await proxyWithPods(40_000, "batch");
    // One warm function makes every sweep, so whatever it remembers of the review is there to mislead it.
    const runtime = cluster.runtime({ server: proxy.url });
    const warm = { ...runtime, clock: { ...runtime.clock, now: () => Date.now() + lead } };
    function step() {
      lead += 2000;
      return sweep(warm);
    }
    await cluster.apply(edit("2"));
    await step();
    expect([await values(), proxy.served]).toEqual(["-21111", 40_000]);

    const spec = { nodeSelector: { v: "1", disk: "ssd" } };
    await deploy("db", spec);
    await cluster.pod("db-a-0", "n2", { owner: "db-a", labels: { "pod-template-hash": "a" }, spec });
    for (let turn = 0; turn < 4; turn++) await step();
    // The sweep that finds the workload on n2 may still give that turn to n3.
    expect(await values()).toMatch(/^-221[12]1$/);
    expect(await ready()).toMatchObject({
      reason: "WorkloadStranded",
      message: expect.stringContaining("Deployment default/db"),
    });
  });

  it("holds a label that a pod's volume needs", async () => {
    await startWith(labelled("1"), 2);
    const term = { matchExpressions: [{ key: "v", operator: "In", values: ["1"] }] };
    const spec = {
      capacity: { storage: "1Gi" },
      accessModes: ["ReadWriteOnce"],
      local: { path: "/data" },
      claimRef: { namespace: "default", name: "data" },
      nodeAffinity: { required: { nodeSelectorTerms: [term] } },
    };
    await cluster.post("/api/v1/persistentvolumes", { metadata: { name: "data" }, spec });
    onTestFinished(() => cluster.remove("/api/v1/persistentvolumes"));
    await cluster.pod("db", "n0", {
      spec: { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] },
    });
    await cluster.apply(labelled("2"));
    expect((await run()).stranded).toMatchObject([{ why: "its volume default/data requires v In (1)" }]);
    expect(await values()).toBe("11");
  });

  it.each([
    ["pods", "drover-nodes", /list.*pods|pods.*list/],
    ["the rollouts' state", "drover-rollouts", /drover-accepted/],
  ])("holds an edit and refuses no join while %s may not be read", async (_, role, right) => {
    await startWith(labelled("1"), 2);
    const roles =
      role === "drover-nodes"
        ? PATHS.clusterRoles
        : "/apis/rbac.authorization.k8s.io/v1/namespaces/drover-system/roles";
    const path = `${roles}/${role}`;
    const { rules } = await cluster.get(path);
    const isTaken = ({ resources }) => resources.includes("pods") || resources.includes("configmaps");
    await cluster.patch(path, { rules: rules.filter((rule) => !isTaken(rule)) });
    if (role === "drover-rollouts") {
      // The role that lets a sweep write does not let it read.
      expect((await cluster.get(`${roles}/drover-history`)).rules[0].verbs).toEqual(["update"]);
    }
    onTestFinished(() => cluster.patch(path, { rules }));
    await cluster.policyTakesEffect();
    await cluster.apply(labelled("2"));
    await run();
    expect(await ready()).toMatchObject({ reason: "CannotCheck", message: expect.stringMatching(right) });
    expect(await values()).toBe("11");
    const { metadata, spec } = await joined("n2");
    const hasJoinTaint = !!spec.taints?.some(({ key }) => key === JOIN_TAINT.key);
    expect([metadata.labels.v, hasJoinTaint]).toEqual(role === "drover-nodes" ? ["1", false] : [undefined, true]);
  });

  it("stops though each harmed Node is replaced, stays so after its ConfigMap is lost, and joins get the old revision", async () => {
    await startWith(paced("1"), 4);
    await cluster.apply(paced("2"));
    await run();
    let harmed = 0;
    for (let at = 0; at >= 0 && harmed < 8; at = (await values()).indexOf("2"), harmed++) {
      await harm(`n${at}`);
      await run();
      await cluster.remove(`${PATHS.nodes}/n${at}`);
      await joined(`n${at}`);
      await run();
    }
    await reconcileNamed(createContext(cluster.runtime()), ["n1"]);
    expect(await values()).toBe("1111");
    const message = expect.stringContaining(`the rollout has stopped, since ${harmed} Nodes failed`);
    expect(await ready()).toMatchObject({ reason: "NodesFailed", message });
    // At most one Node in four has the edit, so chance would explain at most a third of a failure, and the limit is 3 to 5.
    expect([3, 4, 5]).toContain(harmed);
    expect((await cluster.get(GROUP)).status.failed).toBe(harmed);

    for (const lose of [
      () => cluster.remove(ACCEPTED),
      () => cluster.patch(ACCEPTED, { data: { "state.json": "{" } }),
    ]) {
      await lose();
      await run();
      expect(await values()).toBe("1111");
    }
    await cluster.apply(paced("3"));
    await run();
    expect([...(await values())].sort().join("")).toBe("1113");
  });

  it("counts harm that shows after the soak, and stays undone through a restore until the group is edited", async () => {
    const undoing = (v) => paced(v, { onFailure: "Undo" });
    await startWith(undoing("1"), 4);
    await cluster.apply(undoing("2"));
    await run();
    await run();
    expect(await values()).toBe("2211");
    await harm("n0");
    await run();
    expect(await ready()).toMatchObject({ reason: "Undone", message: expect.stringContaining("1 Node failed (n0)") });
    // As a restore from a backup does, which gives the group another uid.
    await cluster.remove(GROUP);
    await cluster.apply(undoing("2"));
    expect((await joined("n4")).metadata.labels.v).toBe("1");
    for (let step = 0; step < 3; step++) await run();
    expect(await values()).toBe("11111");
    expect(await ready()).toMatchObject({ status: "False", reason: "Undone" });

    await cluster.apply(undoing("3"));
    await run();
    expect((await values()).replaceAll("1", "")).toBe("3");
  });

  it("gives joins the new revision once a Node has passed its turn", async () => {
    await startWith(paced("1"), 3);
    await cluster.apply(paced("2"));
    expect((await joined("x0")).metadata.labels.v).toBe("1");
    await run();
    expect((await joined("x1")).metadata.labels.v).toBe("1");
    await run();
    expect((await joined("x2")).metadata.labels.v).toBe("2");
  });

  it("seals the taint of a join's earlier revision as Drover's own, so that the edit takes it off later", async () => {
    await startWith(tainted("old:NoSchedule", { rollout: { maxNodes: 0 } }), 1);
    await cluster.apply(group("g", { rollout: { maxNodes: 0 } }));
    await joined("n1");
    await run();
    expect(await having("old:NoSchedule")).toEqual(names(2));
    await cluster.apply(group("g", { rollout: { maxNodes: 2 } }));
    await run();
    expect(await having("old:NoSchedule")).toEqual([]);
  });

  it("does not let a kubelet excuse its Node, or claim a turn", async () => {
    await startWith(paced("1"), 1);
    const { revision } = recordOf(await cluster.node("n0")).groups.g;
    const groups = {
      g: { revision, excused: true, lastGood: revision, turn: { since: "2020-01-01T00:00:00Z", soakOnly: true } },
    };
    const forged = await cluster.join("n1", { annotations: { [STATE]: JSON.stringify({ version: 2, groups }) } });
    expect(recordOf(forged).groups).toEqual({ g: { revision } });
  });

  it("holds a rollout whose health check names a DaemonSet that does not exist", async () => {
    await startWith(paced("1"), 2);
    await cluster.apply(paced("2", { healthy: { daemonSets: ["default/cni"] } }));
    expect((await run()).warnings).toContainEqual(
      expect.stringContaining("spec.rollout.healthy names the DaemonSet default/cni"),
    );
    expect([await values(), (await ready()).reason]).toEqual(["11", "CannotCheck"]);
    await cluster.daemonSet("cni");
    await run();
    await run();
    expect([await values(), (await ready()).reason]).toEqual(["21", "NodeStalled"]);
  });

  it("keeps a Node in flight while a new pod that it would have taken is unschedulable", async () => {
    await startWith(paced("1"), 2);
    await cluster.apply(paced("2"));
    // The turn begins by the API server's own clock, which stamps the pods.
    lead = -2000;
    await run();
    const pending = async (name, spec) => {
      await cluster.pod(name, undefined, { spec: { schedulerName: "none", ...spec } });
      const conditions = [{ type: "PodScheduled", status: "False", reason: "Unschedulable" }];
      await cluster.patch(`/api/v1/namespaces/default/pods/${name}/status`, { status: { conditions } });
    };
    await pending("unrelated", { nodeSelector: { gpu: "yes" } });
    const volumes = [{ name: "data", persistentVolumeClaim: { claimName: "missing" } }];
    await pending("claimless", { nodeSelector: { v: "1" }, volumes });
    await pending("homeless", { nodeSelector: { v: "1" } });
    await run();
    expect(await values()).toBe("21");
    expect((await ready()).message).toContain("the pod default/homeless finds no Node");
    await cluster.remove("/api/v1/namespaces/default/pods/homeless");
    await run();
    expect(await values()).toBe("22");
  });

  it("keeps ten revisions of a group, forgets them with the group, and writes nothing in a steady sweep", async () => {
    await startWith(labelled("0"), 1);
    for (let version = 1; version < 13; version++) {
      await cluster.apply(labelled(String(version)));
      await run();
    }
    const numbers = async () =>
      (await cluster.get(REVISIONS)).items
        .filter(({ metadata }) => metadata.labels["drover.dev/revision-of"])
        .map(({ revision }) => revision)
        .sort((a, b) => a - b);
    expect(await numbers()).toEqual([4, 5, 6, 7, 8, 9, 10, 11, 12, 13]);

    const proxy = await startProxy(cluster.plane);
    onTestFinished(proxy.close);
    const methods = new Set();
    proxy.intercept = ({ method }) => void methods.add(method);
    await run({ server: proxy.url });
    expect([...methods]).toEqual(["GET"]);

    await cluster.apply(labelled("12", { deletionPolicy: "Withdraw" }));
    await run();
    await cluster.remove(GROUP);
    await run();
    // A Node that has just joined with the last shape may still have to be sealed.
    for (const minutes of [16, 6]) {
      lead += minutes * 60_000;
      await run();
    }
    expect([await values(), (await cluster.get(REVISIONS)).items]).toEqual(["-", []]);
  });

  it("releases no group whose label a workload selects, unless it is forced", async () => {
    await cluster.joinAll(["n1"]);
    await cluster.apply(group("g", { template: { labels: { tier: "web" } } }));
    await cluster.drover(["reconcile"]);
    await cluster.pod("cart", "n1", { spec: { nodeSelector: { tier: "web" } } });
    await cluster.remove("/apis/drover.dev/v1/nodegroups/g");
    const tier = async () => (await cluster.node("n1")).metadata.labels.tier;
    for (const which of ["g", "--all"])
      expect([await cluster.drover(["release", which, "--yes"]), await tier()]).toMatchObject([
        {
          code: 1,
          stderr: expect.stringContaining(
            "ReplicaSet default/web (1 pod) would fit no Node: it selects the label tier=web",
          ),
        },
        "web",
      ]);
    expect([(await cluster.drover(["release", "g", "--yes", "--force"])).code, await tier()]).toEqual([0, undefined]);
  });
});
