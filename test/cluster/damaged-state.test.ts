import { beforeEach, expect, it, onTestFinished } from "vitest";
import { kubeletNode } from "../../sandbox/kubelet.ts";
import { must } from "../../sandbox/processes.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { CONFIG_MAPS, REVISIONS } from "../support/actions.ts";
import { group, JOIN, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";

const ACCEPTED = `${CONFIG_MAPS}/drover-accepted`;
const DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
const WAITING = `- ${JOIN}:NoSchedule`;
const edit = (v, taints) => group("g", { template: { labels: { v }, taints } });
const shapeOf = (node) => [node.metadata.labels.v ?? "-", ...taintsOf(node)].join(" ");

describeCluster("accepted state that is damaged, lost or not to be read", { webhook: true }, (cluster) => {
  /** Each sweep is a process of its own, since one that has read a shape remembers it. */
  const run = () => must(cluster.drover(["reconcile"]));
  const shapes = async () => (await cluster.nodes()).map(shapeOf);
  const ready = async () =>
    (await cluster.get(`${PATHS.nodeGroups}/g`)).status.conditions.find(({ type }) => type === "Ready");
  const store = (text) => cluster.patch(ACCEPTED, { data: { "state.json": text } });
  const removeRevisions = (...flags) =>
    cluster.kubectl("-n", "drover-system", "delete", "controllerrevisions", ...flags);
  const removeShapes = () => removeRevisions("-l", "drover.dev/shape-of");

  async function joined(name) {
    await cluster.policyTakesEffect();
    return shapeOf(await cluster.join(name));
  }

  async function forbid(path, resource) {
    const { rules } = await cluster.get(path);
    const fewer = rules.map((rule) => ({ ...rule, resources: rule.resources.filter((one) => one !== resource) }));
    await cluster.patch(path, { rules: fewer.filter(({ resources }) => resources.length > 0) });
    const allow = () => cluster.patch(path, { rules }).then(cluster.policyTakesEffect);
    onTestFinished(allow);
    await cluster.policyTakesEffect();
    return allow;
  }

  /** The Node joins before there is a group, so the webhook has never seen the shape that is accepted. */
  beforeEach(async () => {
    await cluster.remove(DEPLOYMENTS);
    await joined("n0");
    const labels = { app: "web" };
    const template = { metadata: { labels }, spec: { containers: [{ name: "main", image: "example.invalid/pause" }] } };
    const spec = { selector: { matchLabels: labels }, template };
    await cluster.post(DEPLOYMENTS, { metadata: { name: "web" }, spec });
    await cluster.apply(edit("1"));
    await run();
  });

  async function hold() {
    await cluster.apply(edit("2", [taint("x")]));
    await run();
    expect([await shapes(), (await ready()).reason]).toEqual([["1"], "WorkloadStranded"]);
  }

  it.each([
    ["its ConfigMap is deleted", () => cluster.remove(ACCEPTED)],
    ["its ConfigMap is not JSON", () => store("{")],
    ["its ConfigMap is emptied", () => cluster.patch(ACCEPTED, { data: null })],
    [
      "the group's entry is damaged",
      async () => {
        const state = JSON.parse((await cluster.get(ACCEPTED)).data["state.json"]);
        await store(JSON.stringify({ ...state, groups: { g: { ...state.groups.g, accepted: 7 } } }));
      },
    ],
    [
      "the entry is damaged and the last sweep is long past",
      () => store(JSON.stringify({ version: 1, sweptAt: "2020-01-01T00:00:00Z", groups: { g: 7 } })),
    ],
    [
      "both ConfigMaps are deleted",
      () => Promise.all([ACCEPTED, `${CONFIG_MAPS}/drover-rollouts`].map(cluster.remove)),
    ],
    ["the stored shapes are deleted", removeShapes],
    ["its ConfigMap and the stored shapes are deleted", () => cluster.remove(ACCEPTED).then(removeShapes)],
  ])("keeps an edit held, and joins at the accepted revision, when %s", async (_, damage) => {
    await hold();
    await damage();
    expect(await joined("n1")).toBeOneOf(["1", WAITING]);
    await run();
    expect([await shapes(), (await ready()).reason]).toEqual([["1", "1"], "WorkloadStranded"]);
    expect(await joined("n2")).toBe("1");
  });

  it.each([
    ["every ControllerRevision", []],
    ["every ControllerRevision and both ConfigMaps", [ACCEPTED, `${CONFIG_MAPS}/drover-rollouts`]],
  ])("keeps an edit held, and no join open, when %s are deleted", async (_, configMaps) => {
    await hold();
    for (const path of [REVISIONS, ...configMaps]) await cluster.remove(path);
    expect(await joined("n1")).toBeOneOf(["-", WAITING]);
    await run();
    // Nothing is left to tell what the accepted revision gave.
    expect([await shapes(), (await ready()).reason]).toEqual([["1", "-"], "WorkloadStranded"]);
    expect(await joined("n2")).toBe("-");

    await cluster.apply(edit("1"));
    await run();
    expect([await shapes(), (await ready()).reason]).toEqual([["1", "1", "1"], "RolledOut"]);
  });

  it("warns a join that the state is lost", async () => {
    await hold();
    for (const path of [ACCEPTED, `${CONFIG_MAPS}/drover-rollouts`]) await cluster.remove(path);
    await cluster.policyTakesEffect();
    const args = ["--as", "system:node:n1", "--as-group", "system:nodes", "create", "--validate=false", "-f", "-"];
    expect(await cluster.plane.kubectl(args, JSON.stringify(kubeletNode("n1")))).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("drover-accepted is lost or damaged"),
    });
  });

  it("finishes a join as written once it has waited ten minutes for state that may not be read", async () => {
    await cluster.apply(edit("2"));
    await forbid("/apis/rbac.authorization.k8s.io/v1/namespaces/drover-system/roles/drover-rollouts", "configmaps");
    expect(await joined("n1")).toBe(WAITING);
    const runtime = cluster.runtime();
    await sweep(runtime);
    expect(await shapes()).toEqual(["1", WAITING]);
    await sweep({ ...runtime, clock: { ...runtime.clock, now: () => Date.now() + 11 * 60_000 } });
    expect(await shapes()).toEqual(["1", "2"]);
  });

  it("holds an edit while Deployments may not be listed, names the right, and goes on once it is granted", async () => {
    const allow = await forbid(`${PATHS.clusterRoles}/drover-nodes`, "deployments");
    await cluster.apply(edit("2", [taint("x")]));
    await cluster.drover(["reconcile"]);
    expect(await ready()).toMatchObject({ reason: "CannotCheck", message: expect.stringMatching(/list.*deployments/) });
    expect([await joined("n1"), await shapes()]).toEqual(["1", ["1", "1"]]);

    await allow();
    await run();
    expect([await shapes(), (await ready()).reason]).toEqual([["1", "1"], "WorkloadStranded"]);
  });
});
