import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { load } from "js-yaml";
import { describe, expect, it, vi } from "vitest";
import { startServe } from "../../sandbox/install.ts";
import { freePorts } from "../../sandbox/processes.ts";
import { handleEvents } from "../../shared/handlers/events.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { seeded } from "../support/arbitraries.ts";
import { fixture, group, sqs, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";

const team = (value, spec) => group("all", { template: { labels: { team: value } }, ...spec });
const watch = (name, kind = "Node", more = {}) => ({ type: "MODIFIED", object: { kind, metadata: { name, ...more } } });
const example = (name) => readFileSync(new URL(`../../examples/audit/${name}`, import.meta.url), "utf8");

const [auditPort] = await freePorts(1);
function apiServerFlags({ write, caFile }) {
  const config = load(example("webhook.yaml"));
  config.clusters[0].cluster = { server: `https://127.0.0.1:${auditPort}/events`, "certificate-authority": caFile };
  const files = {
    "audit-policy-file": write("audit-policy.yaml", example("policy.yaml")),
    "audit-webhook-config-file": write("audit-webhook.yaml", JSON.stringify(config)),
  };
  const flags = load(example("kubeadm.yaml")).apiServer.extraArgs.map(
    ({ name, value }) => `--${name}=${files[name] ?? value}`,
  );
  return [...flags, "--audit-webhook-initial-backoff=10ms"];
}

describeCluster("events, with the admission webhook off", { apiServerFlags }, (cluster) => {
  const handle = (envelope, runtime = cluster.runtime()) =>
    handleEvents(runtime, { envelope, deadline: Date.now() + 60_000 });
  const teamOf = async (name) => (await cluster.node(name)).metadata.labels.team;

  it("gets a drifted Node repaired through the API server's audit webhook", async () => {
    const env = { DROVER_EVENTS_TOKEN: load(example("webhook.yaml")).users[0].user.token };
    const served = await startServe(cluster.plane, {
      identity: "reconcile",
      flags: ["--port", String(auditPort)],
      env,
    });
    await cluster.join("n1");
    await cluster.apply(team("ml"));
    await expect.poll(() => teamOf("n1")).toBe("ml");
    await cluster.label("n1", { team: "drifted" });
    await expect.poll(() => teamOf("n1")).toBe("ml");
    expect(await served.stop("SIGTERM")).toBe(0);
  });

  describe("each envelope", () => {
    const audit = fixture("audit/metadata.json");
    const logs = {
      messageType: "DATA_MESSAGE",
      logEvents: audit.items.map((item) => ({ message: JSON.stringify(item) })),
    };
    const cloudEvent = {
      specversion: "1.0",
      type: "dev.knative.apiserver.ref.update",
      data: { apiVersion: "v1", kind: "Node", name: "node-1" },
    };
    const envelopes = {
      watch: [watch("node-1"), watch("node-1")],
      audit,
      logs: { awslogs: { data: gzipSync(JSON.stringify(logs)).toString("base64") } },
      cloudEvent,
    };

    it.each(Object.entries({ ...envelopes, sqs: sqs(...Object.values(envelopes)) }))(
      "%s reconciles its Node once, and returns the patch",
      async (_, envelope) => {
        await cluster.apply(team("ml"));
        await cluster.join("updated");
        await sweep(cluster.runtime());
        await cluster.join("node-1");
        await cluster.join("bystander");
        const proxy = await startProxy(cluster.plane);
        const { nodes } = await handle(envelope, cluster.runtime({ server: proxy.url }));
        proxy.close();
        expect(nodes).toMatchObject([
          {
            name: "node-1",
            patch: expect.arrayContaining([{ op: "add", path: "/metadata/labels/team", value: "ml" }]),
          },
        ]);
        expect(
          proxy.requests
            .filter(({ path }) => path.includes("/nodes"))
            .map(({ method, path }) => `${method} ${path.split("?")[0]}`),
        ).toEqual(
          // The fleet is never listed.
          ["GET", "PATCH"].map((method) => `${method} /api/v1/nodes/node-1`),
        );
      },
    );
  });

  it("reconciles the Nodes that a group's event concerns, former members included", async () => {
    await cluster.apply(
      team("ml", { nodes: { names: ["a"] } }),
      group("other", { nodes: { names: ["c"] }, role: "x" }),
    );
    for (const name of ["a", "b", "c"]) await cluster.join(name);
    await handle(watch("a"));
    await cluster.apply(team("ml", { nodes: { names: ["b"] } }));
    expect((await handle(watch("all", "NodeGroup"))).nodes.map(({ name }) => name)).toEqual(["a", "b"]);
  });

  it("reports Nodes by name, however slow their writes and whichever event named them", async () => {
    await cluster.apply(team("ml"));
    for (const name of ["a", "b", "c"]) await cluster.join(name);
    const proxy = await startProxy(cluster.plane);
    proxy.intercept = async ({ method, path }) => {
      if (method === "PATCH" && path.endsWith("/a")) await vi.waitUntil(() => teamOf("b"), { timeout: 10_000 });
    };
    const { nodes } = await handle([watch("c"), watch("all", "NodeGroup")], cluster.runtime({ server: proxy.url }));
    proxy.close();
    expect(nodes.map(({ name }) => name)).toEqual(["a", "b", "c"]);
  });

  it("sends back only the SQS messages that are unreadable or whose Node failed", async () => {
    await cluster.apply(team("ml"));
    for (const name of ["good", "bad"]) await cluster.join(name);
    const proxy = await startProxy(cluster.plane);
    proxy.intercept = ({ method, path }) => (method === "PATCH" && path.endsWith("/bad") ? 403 : undefined);
    const batch = sqs(watch("good"), "not JSON", watch("bad"), watch("deleted"), [watch("good"), { junk: 1 }]);
    const ofGroup = await handle(sqs(watch("all", "NodeGroup")), cluster.runtime({ server: proxy.url }));
    expect(ofGroup.batchItemFailures).toEqual([{ itemIdentifier: "m0" }]);
    const { batchItemFailures } = await handle(batch, cluster.runtime({ server: proxy.url }));
    proxy.close();
    expect([batchItemFailures, await teamOf("good")]).toEqual([
      [{ itemIdentifier: "m1" }, { itemIdentifier: "m2" }],
      "ml",
    ]);
  });

  it("names a hundred bad records, and counts the rest", async () => {
    const { warnings } = await handle({ kind: "EventList", items: Array(250).fill({}) });
    expect([warnings.length, warnings.at(-1)]).toEqual([101, "and 150 more"]);
  });

  it("ends in one state after duplicated, reordered, dropped and untruthful events, and a sweep", async () => {
    await cluster.apply(group("all", { template: { labels: { team: "ml" }, taints: [taint("ours")] } }));
    const event = fc.record({
      type: fc.constantFrom("ADDED", "DELETED"),
      name: fc.constantFrom("a", "b", "ghost"),
      team: fc.constantFrom("ml", "lie"),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(fc.array(event, { maxLength: 4 }), { maxLength: 4 }), async (batches) => {
        await cluster.remove("/api/v1/nodes");
        for (const name of ["a", "b"])
          await cluster.join(name, { labels: { team: "old" }, spec: { taints: [taint("theirs")] } });
        await Promise.all(
          batches.map((batch) =>
            handle(batch.map(({ type, name, team }) => ({ ...watch(name, "Node", { labels: { team } }), type }))),
          ),
        );
        await sweep(cluster.runtime());
        const states = (await cluster.nodes()).map((node) => [
          node.metadata.labels.team,
          taintsOf(node),
          JSON.parse(node.metadata.annotations["drover.dev/state"]).labels.team.was,
        ]);
        expect(states).toEqual(Array(2).fill(["ml", ["theirs:NoSchedule", "ours:NoSchedule"], "old"]));
      }),
      seeded(10),
    );
  });
});
