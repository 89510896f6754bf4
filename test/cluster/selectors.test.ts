/** Load balancers, and custom resources that select Nodes. Drover runs under its own RBAC. */

import { join } from "node:path";
import { loadAll } from "js-yaml";
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { isolated, ROOT } from "../../sandbox/install.ts";
import { installHelm } from "../../sandbox/kubelets/tools.ts";
import { must, run, waitFor } from "../../sandbox/processes.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { optional } from "../ship/support/tools.ts";
import { group, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";

const EXCLUDED = "node.kubernetes.io/exclude-from-external-load-balancers";
const SERVICES = "/api/v1/namespaces/default/services";
/** Each kind's resource, group, version and namespace. cilium.io prefers v2, which does not have its second kind. */
const KINDS = {
  BGPPeer: ["bgppeers", "crd.projectcalico.org", "v1"],
  CiliumEgressGatewayPolicy: ["ciliumegressgatewaypolicies", "cilium.io", "v2"],
  CiliumL2AnnouncementPolicy: ["ciliuml2announcementpolicies", "cilium.io", "v2alpha1"],
  L2Advertisement: ["l2advertisements", "metallb.io", "v1beta1", "default"],
  ResourceFlavor: ["resourceflavors", "kueue.x-k8s.io", "v1beta1"],
  Router: ["routers", "example.com", "v1", "default"],
  Bridge: ["bridges", "example.com", "v1"],
};
const pathOf = (kind) => {
  const [resource, apiGroup, version, namespace] = KINDS[kind];
  return `/apis/${apiGroup}/${version}/${namespace ? `namespaces/${namespace}/` : ""}${resource}`;
};
const EDGE = { matchLabels: { edge: "true" } };
const edge = (template) => group("edge", { nodes: { matchLabels: { pool: "edge" } }, template });
const WITH_LABEL = edge({ labels: { edge: "true" } });
const WITHOUT = edge({});
const OPTIONS = { webhook: true, manifests: ["--dependents", "routers.example.com"] };

describeCluster("objects that select Nodes", OPTIONS, (cluster) => {
  let proxy;
  beforeAll(async () => {
    proxy = await startProxy(cluster.plane);
    for (const [kind, [plural, apiGroup, name, namespace]] of Object.entries(KINDS)) {
      const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
      await cluster.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
        metadata: { name: `${plural}.${apiGroup}`, annotations: { "api-approved.kubernetes.io": "unapproved" } },
        spec: {
          group: apiGroup,
          scope: namespace ? "Namespaced" : "Cluster",
          names: { kind, plural },
          versions: [{ name, served: true, storage: true, schema }],
        },
      });
    }
    for (const kind of Object.keys(KINDS)) await waitFor(kind, () => cluster.get(pathOf(kind)));
  });
  afterAll(() => proxy?.close());

  const reconcile = () => sweep(cluster.runtime({ server: proxy.url }));
  const valuesOf = async (key) => (await cluster.nodes()).map(({ metadata }) => metadata.labels[key] ?? "-").join(" ");
  const ready = async (name = "edge") =>
    (await cluster.get(`${PATHS.nodeGroups}/${name}`)).status.conditions.find(({ type }) => type === "Ready");
  function create(kind, name, spec) {
    const [, apiGroup, version] = KINDS[kind];
    return cluster.post(pathOf(kind), { apiVersion: `${apiGroup}/${version}`, kind, metadata: { name }, spec });
  }
  async function edit(...groups) {
    await cluster.apply(...groups);
    return reconcile();
  }

  beforeEach(async () => {
    for (const path of [...Object.keys(KINDS).map(pathOf), `${SERVICES}/front`]) await cluster.remove(path);
    await cluster.joinAll(["e1", "e2", "w1", "w2"], (name) => ({ labels: { pool: name < "w" ? "edge" : "web" } }));
    await edit(WITH_LABEL);
    expect(await valuesOf("edge")).toBe("true true - -");
  });

  it.each([
    ["BGPPeer", "rr", { nodeSelector: "all()", peerSelector: "has(pool) && edge == 'true'" }],
    ["CiliumEgressGatewayPolicy", "rr", { egressGateway: { nodeSelector: EDGE } }],
    ["CiliumL2AnnouncementPolicy", "rr", { nodeSelector: { matchExpressions: [{ key: "edge", operator: "Exists" }] } }],
    ["L2Advertisement", "default/rr", { nodeSelectors: [{ matchLabels: { pool: "none" } }, EDGE] }],
    ["ResourceFlavor", "rr", { nodeLabels: { edge: "true" } }],
    ["Router", "default/rr", { nodeSelector: { edge: "true" } }],
  ])("holds the loss of a label that a %s selects, until that is deleted", async (kind, id, spec) => {
    await create(kind, "rr", spec);
    const { stranded } = await edit(WITHOUT);
    await reconcile();
    expect([stranded, await ready(), await valuesOf("edge")]).toMatchObject([
      [{ group: "edge", kind, namespace: KINDS[kind][3] ?? "", name: "rr", pods: 0 }],
      { reason: "WorkloadStranded", message: expect.stringContaining(`${kind} ${id} would lose its Nodes`) },
      "true true - -",
    ]);
    await cluster.remove(pathOf(kind));
    await reconcile();
    expect(await valuesOf("edge")).toBe("- - - -");
  });

  it("reads only the first object while a hold lasts, and ends the hold once that is mended", async () => {
    await create("BGPPeer", "rr", { peerSelector: "has(edge)" });
    await edit(WITHOUT);
    proxy.requests.length = 0;
    await reconcile();
    expect(proxy.requests.filter(({ path }) => /bgppeers|cilium|metallb|services/.test(path))).toMatchObject([
      { path: pathOf("BGPPeer"), query: { fieldSelector: "metadata.name=rr" } },
    ]);
    await cluster.patch(`${pathOf("BGPPeer")}/rr`, { spec: { peerSelector: "pool == 'edge'" } });
    await reconcile();
    expect(await valuesOf("edge")).toBe("- - - -");
  });

  it("lets a relabel take the label from one Node, and keeps it on the last", async () => {
    await create("CiliumEgressGatewayPolicy", "out", { egressGateway: { nodeSelector: EDGE } });
    for (const name of ["e1", "e2"]) {
      await cluster.label(name, { pool: "web" });
      await reconcile();
    }
    expect(await valuesOf("edge")).toBe("- true - -");
    await cluster.remove(pathOf("CiliumEgressGatewayPolicy"));
    await reconcile();
    expect(await valuesOf("edge")).toBe("- - - -");
  });

  it("excludes one Node of four from a load balancer, and not all", async () => {
    await cluster.post(SERVICES, {
      metadata: { name: "front" },
      spec: { type: "LoadBalancer", ports: [{ port: 80 }] },
    });
    const excluding = (nodes) => group("lb", { nodes, template: { labels: { [EXCLUDED]: "true" } } });
    await edit(excluding({ names: ["w2"] }));
    expect(await valuesOf(EXCLUDED)).toBe("- - - true");
    const { stranded } = await edit(excluding({}));
    expect([stranded, await valuesOf(EXCLUDED)]).toMatchObject([[{ kind: "Service", name: "front" }], "- - - true"]);
    await cluster.patch(`${SERVICES}/front`, { spec: { type: "ClusterIP" } });
    await reconcile();
    expect(await valuesOf(EXCLUDED)).toBe("true true true true");
  });

  it("warns of a form that it does not know, and does not look at a kind that is not listed", async () => {
    await create("Router", "odd", { nodeSelector: "edge=true,pool" });
    await create("Bridge", "unlisted", { nodeSelector: EDGE });
    const { warnings } = await edit(WITHOUT);
    expect([warnings, await valuesOf("edge")]).toEqual([
      [expect.stringContaining("cannot read the nodeSelector of Router default/odd")],
      "- - - -",
    ]);
  });

  it("reviews an object beside odd ones of its kind", async () => {
    const odd = [5, true, [null], [["edge"]], { matchLabels: "edge" }, { matchExpressions: [7] }, { toString: {} }];
    for (const [index, nodeSelector] of odd.entries()) await create("Router", `odd-${index}`, { nodeSelector });
    // The API server stores this, and it is too deep for JSON.stringify.
    const deep = `{"apiVersion":"example.com/v1","kind":"Router","metadata":{"name":"deep"},"spec":{"nodeSelector":${"[".repeat(9000)}${"]".repeat(9000)}}}`;
    await must(cluster.plane.kubectl(["create", "--raw", pathOf("Router"), "-f", "-"], deep));
    await create("Router", "sound", { nodeSelector: EDGE });
    expect((await edit(WITHOUT)).stranded).toMatchObject([{ kind: "Router", name: "sound" }]);
    await cluster.remove(`${pathOf("Router")}/sound`);
    await reconcile();
    expect(await valuesOf("edge")).toBe("- - - -");
  });

  it("asks for none of these kinds in a steady sweep, and never for a Secret or a kind that is not installed", async () => {
    const asked = (pattern) => proxy.requests.map(({ path }) => path).filter((path) => pattern.test(path));
    await edit(WITHOUT);
    expect([asked(/routers/).length > 0, asked(/secrets|bridges|openshift|frrk8s/)]).toEqual([true, []]);
    await reconcile();
    proxy.requests.length = 0;
    await reconcile();
    expect(asked(/^\/apis$|calico|cilium|metallb|kueue|example|services|classes\b(?<!nodeclasses)/)).toEqual([]);
  });

  it("keeps only the edits that take a label waiting for a kind that it may not list, which doctor names", async () => {
    const role = `${PATHS.clusterRoles}/drover-more-dependents`;
    const { rules } = await cluster.get(role);
    async function grant(granted) {
      await cluster.patch(role, { rules: granted });
      const args = ["auth", "can-i", "list", "routers.example.com", "--as=u", "--as-group=drover:reconcile"];
      await expect.poll(async () => (await cluster.plane.kubectl(args)).code).toBe(granted ? 0 : 1);
    }
    const doctor = async () => (await cluster.drover(["doctor"], { identity: "admin" })).stdout;
    expect(await doctor()).toContain("none is forbidden");
    onTestFinished(() => grant(rules));
    await grant(null);
    await edit(edge({ labels: { edge: "true", added: "yes" }, taints: [taint("x")] }));
    expect([await valuesOf("added"), taintsOf(await cluster.node("e1"))]).toEqual(["yes yes - -", ["x:NoSchedule"]]);
    await edit(WITHOUT);
    expect([await ready(), await valuesOf("edge"), await doctor()]).toMatchObject([
      { reason: "CannotCheck", message: expect.stringContaining("routers.example.com") },
      "true true - -",
      expect.stringContaining("Drover may not list routers.example.com"),
    ]);
    await grant(rules);
    await reconcile();
    expect(await valuesOf("edge")).toBe("- - - -");
  });

  it.each(["secrets", "secrets.", "*.*"])("refuses %s among the dependents", async (name) => {
    expect(await cluster.drover(["manifests", "--dependents", name])).toMatchObject({
      stdout: "",
      stderr: expect.stringContaining("RESOURCE.GROUP"),
    });
  });

  // This one is last, since it replaces the install's roles.
  it("reads the kinds that the chart's dependents name, as the chart's service account", async ({ skip }) => {
    const helm = await optional("Helm", () => installHelm(process.env, console.error));
    if (!helm) skip();
    const flags = ["--namespace=drover-system", "--kube-version=1.34.0", "--set=dependents={bridges.example.com}"];
    const env = isolated({ HOME: cluster.plane.workspace.dir });
    const rendered = loadAll(
      await must(run(helm, ["template", "drover", join(ROOT, "charts/drover"), ...flags], { env })),
    );
    const items = rendered.filter((item) => /Role|ServiceAccount/.test(item?.kind));
    await cluster.apply({ apiVersion: "v1", kind: "List", items });
    const token = (await cluster.kubectl("-n", "drover-system", "create", "token", "drover")).trim();
    await create("Bridge", "b", { nodeSelector: EDGE });
    await create("ResourceFlavor", "f", { nodeLabels: { edge: "true" } });
    await create("Router", "r", { nodeSelector: EDGE });
    await cluster.apply(WITHOUT);
    const { stranded } = await sweep(cluster.runtime({ identity: { token } }));
    expect(stranded.map(({ kind }) => kind)).toEqual(["Bridge", "ResourceFlavor"]);
    const secrets = ["auth", "can-i", "list", "secrets", "-A", "--as=system:serviceaccount:drover-system:drover"];
    expect((await cluster.plane.kubectl(secrets)).stdout).toBe("no\n");
  });
});
