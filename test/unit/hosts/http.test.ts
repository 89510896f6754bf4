/** The same requests on each host: Lambda's built bundles, and `drover serve`. */

import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { fixture, group, JOIN, JOIN_TAINT, taintsOf } from "../../support/builders.ts";
import { applyPatch, edit } from "../../support/engine.ts";
import { HOSTS } from "../../support/hosts.ts";
import { scratch } from "../../support/scratch.ts";

const { write } = scratch();
const CREATE = fixture("examples/admissions/1-kubelet-create.json");
const POLICY = write("policy.json", group("all", { role: "worker", template: { labels: { team: "ml" } } }));
const TOKENS = { DROVER_ADMIT_TOKEN: "old-admit-secret,new-admit-secret", DROVER_EVENTS_TOKEN: "events-secret" };
const ADMIT = "/admit/new-admit-secret";

describe.each(Object.entries(HOSTS))("%s", (_, start) => {
  let host;
  beforeAll(async () => {
    host = await start({ ...TOKENS, DROVER_POLICY: POLICY });
  });
  afterAll(() => host.stop());

  async function answerWith(env, path = ADMIT) {
    const other = await start({ ...TOKENS, ...env });
    const { body } = await other.post(path, CREATE);
    await other.stop();
    return body.response;
  }
  const unchanged = (text) => ({ uid: CREATE.request.uid, allowed: true, warnings: [expect.stringContaining(text)] });

  it.each(["/admit/old-admit-secret", `${ADMIT}?timeout=5s`])("patches a kubelet's create at %s", async (path) => {
    const { status, body } = await host.post(path, CREATE);
    expect([status, body]).toMatchObject([
      200,
      {
        apiVersion: "admission.k8s.io/v1",
        kind: "AdmissionReview",
        response: { uid: CREATE.request.uid, allowed: true, patchType: "JSONPatch" },
      },
    ]);
    const node = applyPatch(CREATE.request.object, JSON.parse(atob(body.response.patch)));
    expect([node.metadata.labels.team, taintsOf(node).at(-1)]).toEqual(["ml", `${JOIN}:NoSchedule`]);
  });

  it.each(["kubelet-status-patch", "delete"])("leaves %s alone", async (name) => {
    const review = fixture(`admission/${name}.json`);
    expect((await host.post(ADMIT, review)).body.response).toEqual({ uid: review.request.uid, allowed: true });
  });

  it.each([
    ["dry-run", "ends a join", ["", false]],
    ["kubectl-cordon", "adds nothing that a validator could refuse to a joining Node's", [undefined, true]],
  ])("lands no edit on an administrator's %s, and %s", async (name, _, expected) => {
    const review = fixture(`admission/${name}.json`);
    expect((await host.post(ADMIT, review)).body.response.patch).toBeUndefined();

    for (const node of [review.request.object, review.request.oldObject])
      node.spec = { ...node.spec, taints: [...(node.spec.taints ?? []), JOIN_TAINT] };
    const { patch = btoa("[]") } = (await host.post(ADMIT, review)).body.response;
    const node = applyPatch(review.request.object, JSON.parse(atob(patch)));
    const isJoining = taintsOf(node).includes(`${JOIN}:NoSchedule`);
    expect([node.metadata.labels["node-role.kubernetes.io/worker"], isJoining]).toEqual(expected);
  });

  it.each([
    ["/admit/wrong", CREATE, 404],
    ["/admit", CREATE, 404],
    ["/admit/old-admit-secret,new-admit-secret", CREATE, 404],
    ["/admit/events-secret", CREATE, 404],
    [ADMIT, "not JSON", 400],
    [ADMIT, { kind: "AdmissionReview", request: {} }, 400],
    [ADMIT, "x".repeat(6 * 1024 * 1024 + 1), 413],
    ["/events", [], 401],
  ])("answers a bad request to %s (%#) with its status", async (path, body, status) => {
    expect((await host.post(path, body)).status).toBe(status);
  });

  it("allows a Node that it cannot read", async () => {
    const broken = edit(CREATE, ({ request }) => Object.assign(request.object.spec, { taints: 7 }));
    expect((await host.post(ADMIT, broken)).body.response).toEqual(unchanged("request.object.spec.taints"));
  });

  it("allows, with a warning, when the policy is broken or there is no cluster", async () => {
    expect(await answerWith({ DROVER_POLICY: write("broken.yaml", "a: [") })).toEqual(unchanged("broken.yaml"));
    expect(await answerWith({})).toEqual(unchanged("no cluster is configured"));
  });

  it("allows when the cluster never answers", async () => {
    const silent = createServer(() => {});
    await once(silent.listen(0, "127.0.0.1"), "listening");
    const KUBECONFIG = write("kubeconfig", {
      clusters: [{ name: "c", cluster: { server: `http://127.0.0.1:${silent.address().port}` } }],
      contexts: [{ name: "c", context: { cluster: "c" } }],
      "current-context": "c",
    });
    expect(await answerWith({ KUBECONFIG }, `${ADMIT}?timeout=1s`)).toEqual(
      unchanged("left as it is until the next sweep"),
    );
    silent.close().closeAllConnections();
  });

  it("tells an unknown envelope from a cluster that is away, and keeps tokens out of its log", async () => {
    const send = (body, more) => host.post("/events", body, { authorization: "Bearer events-secret", ...more });
    expect(await send({ hello: 1 })).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining("audit EventList") },
    });
    expect(await send({ type: "BOOKMARK" })).toEqual({ status: 200, body: { nodes: [], unmanaged: [] } });
    const binary = await send({ kind: "Node", name: "n1" }, { "Ce-Type": "dev.knative.apiserver.ref.add" });
    expect(binary.body.nodes).toMatchObject([
      { name: "n1", error: expect.stringContaining("no cluster is configured") },
    ]);
    await expect.poll(host.output).toContain("cannot reconcile the Node");
    expect(host.output()).not.toContain("-secret");
  });
});

it("keeps a Function URL without a token closed", async () => {
  const host = await HOSTS.lambda({ DROVER_POLICY: POLICY });
  expect([(await host.post("/admit", CREATE)).status, (await host.post("/events", [])).status]).toEqual([404, 404]);
  await host.stop();
});
