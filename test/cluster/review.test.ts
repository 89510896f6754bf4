/** `plan -f` over a cluster's own groups, `status`, and what `doctor` says of clocks and the ledger. */
import { expect, it, onTestFinished } from "vitest";
import { CLI, isolated } from "../../sandbox/install.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { CONFIG_MAPS, LEDGER } from "../support/actions.ts";
import { group, resource, taint } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { scratch } from "../support/scratch.ts";

const { write } = scratch();
const inPool = (pool, spec) => group(pool, { nodes: { matchLabels: { pool } }, ...spec });
const WEB = inPool("web", { template: { labels: { team: "shop" } } });

describeCluster("reviewing a change", {}, (cluster) => {
  const plan = (groups, ...flags) =>
    cluster.drover(["plan", "-f", "-", "--strict", ...flags], { input: JSON.stringify(groups) });
  const run = () => sweep(cluster.runtime());
  const joinPools = () => cluster.joinAll(["web", "logs"], (pool) => ({ labels: { pool } }));

  it("says that a group is not in the files, and under --prune shows its withdrawal and the harm", async () => {
    await joinPools();
    await cluster.apply(WEB, inPool("logs", { deletionPolicy: "Withdraw", template: { labels: { logs: "on" } } }));
    await run();
    await cluster.pod("agent", "logs", { owner: { daemonSet: "agent" } });
    await cluster.patch("/apis/apps/v1/namespaces/default/daemonsets/agent", {
      spec: { template: { spec: { nodeSelector: { logs: "on" } } } },
    });
    expect(await plan([WEB])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(
        "note: group logs is in the cluster but not in these files, and this plan keeps it; --prune",
      ),
    });
    const { code, stdout } = await plan([WEB], "--prune", "-o", "markdown");
    expect(code).toBe(1);
    expect(stdout).toMatch(/^## Drover: the edit would be held.*`DaemonSet default\/agent`.*- label logs=on/s);
  });

  const provisioned = (taints) => inPool("web", { appliedBy: "Provisioner", template: { taints } });
  it.each([
    ["a change to Observe", WEB, inPool("web", { ...WEB.spec, mode: "Observe" }), { team: "shop" }],
    ["a taint that the provisioner applies", provisioned([]), provisioned([taint("x")]), { pool: "web" }],
  ])("fails --strict for %s, which no hold can stop, once it would strand a workload", async (...row) => {
    const [, before, after, nodeSelector] = row;
    await joinPools();
    await cluster.apply(before);
    await run();
    expect(await plan([after])).toMatchObject({ code: 0 });

    await cluster.pod("cart-a", "web", { owner: "cart", spec: { nodeSelector } });
    expect(await plan([before])).toMatchObject({ code: 0 });
    const { code, stdout, stderr } = await plan([after], "-o", "json");
    expect([code, stderr]).toEqual([1, expect.stringMatching(/warning: group web: .*ReplicaSet default\/cart/)]);
    expect(JSON.parse(stdout).stranded).toMatchObject([{ group: "web", kind: "ReplicaSet", name: "cart" }]);
  });

  it("passes one team's files, whatever is wrong with another's groups, and keeps to their rank", async () => {
    await joinPools();
    await cluster.apply(
      inPool("logs", { template: { labels: { logs: "on" } } }),
      inPool("idle"),
      inPool("broken", { nodes: { matchLabels: { pool: "logs" } }, role: "control-plane" }),
      group("above", { priority: 5, template: { labels: { team: "platform" } } }),
    );
    await run();
    const { code, stdout, stderr } = await plan([WEB]);
    expect([code, stdout.includes("team"), stderr.includes("warning")]).toEqual([0, false, false]);
    expect(stderr).toContain("note: so already, without these files: group idle matches no Node");
    expect((await plan([inPool("typo")])).code).toBe(1);
  });

  it("heads the comment with the Nodes that the files change, while another team's rollout is under way", async () => {
    const logs = (v) => inPool("logs", { template: { labels: { v } }, rollout: { maxNodes: 1, soak: "1h" } });
    await cluster.apply(WEB, logs("1"));
    await cluster.joinAll(["web-1", "web-2", "logs-1", "logs-2", "logs-3", "logs-4"], (name) => ({
      labels: { pool: name.split("-")[0] },
    }));
    await run();
    await cluster.apply(logs("2"));
    await run();
    const edited = inPool("web", { template: { labels: { team: "shop", tier: "front" } } });
    for (const files of [[edited], [edited, logs("2")]]) {
      const { code, stdout } = await plan(files, "-o", "markdown");
      expect([code, stdout.split("\n")[0]]).toEqual([
        0,
        "## Drover: 2 Nodes would change, and no pod would be displaced",
      ]);
      expect(stdout).toMatch(/^- `[34] other Nodes would change without these files too, by logs;/m);
      expect(stdout).not.toContain("label v");
    }
    const { nodes, caused } = JSON.parse((await plan([edited], "-o", "json")).stdout);
    expect([caused, nodes.some(({ waiting }) => waiting)]).toEqual([{ nodes: ["web-1", "web-2"] }, true]);
    expect((await plan([WEB], "-o", "markdown")).stdout).toMatch(/^## Drover: no label, annotation, taint or cordon/);
    expect((await plan([WEB], "--exit-code")).code).toBe(2);
  });

  it("passes files that change nothing, in a pause and beside an expired request and a held edit", async () => {
    await joinPools();
    const held = inPool("logs", { template: { taints: [taint("x")] } });
    await cluster.pod("agent", "logs", { spec: { nodeSelector: { pool: "logs" } } });
    const expired = { nodes: { names: ["gone"] }, notAfter: "2020-01-01T00:00:00Z" };
    await cluster.apply(WEB, held, resource("NodeMaintenance", "old", expired));
    await run();
    await cluster.drover(["pause"], { identity: "admin" });
    expect((await cluster.drover(["plan", "--strict"])).code).toBe(1);
    const { code, stdout } = await plan([WEB, held], "--prune", "-o", "markdown");
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^## Drover: no label.*so already.*the edit is held/s)]);

    // A further edit of the held group would be held too.
    const further = inPool("logs", { template: { ...held.spec.template, labels: { v: "2" } } });
    expect(await plan([further], "-o", "markdown")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^## Drover: the edit would be held/),
    });
  });

  it("passes a pool at zero that the group has had, but no selector that misses it", async () => {
    await cluster.join("n1", { labels: { pool: "web" } });
    await cluster.apply(WEB);
    await run();
    await cluster.remove("/api/v1/nodes/n1");
    await run();
    expect(await cluster.drover(["plan", "--strict"])).toMatchObject({ code: 0 });
    expect(await plan([inPool("web", { template: { labels: { team: "ads" } } })])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("note: group web has no Node now"),
    });
    expect(await plan([{ ...WEB, spec: { ...WEB.spec, nodes: { matchLabels: { pool: "wbe" } } } }])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("warning: group web matches no Node"),
    });
  });

  it("lets a taint and its toleration share a pull request", async () => {
    await joinPools();
    const cart = (tolerations) => {
      const spec = { containers: [{ name: "c", image: "x" }], nodeSelector: { pool: "web" }, tolerations };
      const labels = { app: "cart" };
      const more = { replicas: 0, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } };
      return { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "cart" }, spec: more };
    };
    await cluster.apply(WEB, cart());
    onTestFinished(() => cluster.remove("/apis/apps/v1/namespaces/default/deployments/cart"));
    await run();
    const tainted = inPool("web", { template: { ...WEB.spec.template, taints: [taint("x")] } });
    expect([(await plan([tainted])).code, (await plan([tainted, cart()])).code]).toEqual([1, 1]);
    const files = [tainted, cart([{ key: "x" }])];
    expect(await plan(files)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("+ taint x:NoSchedule"),
      stderr: expect.stringContaining("takes Deployment default/cart from the files"),
    });

    // The toleration alone lets a held edit land, so that is its doing.
    await cluster.apply(tainted);
    await run();
    expect((await plan(files, "-o", "markdown")).stdout).toMatch(/^## Drover: 1 Node would change/);
  });

  it("says that a dropped key stays on a Node that had it before the group, and names adopt", async () => {
    await cluster.join("web", { labels: { pool: "web", team: "shop" } });
    await cluster.join("new", { labels: { pool: "web" } });
    await cluster.apply(WEB);
    await run();
    expect((await plan([inPool("web")])).stderr).toMatch(
      /no longer sets the label team, but it stays on 1 Node \(web\).*adopt: true/,
    );
    await cluster.apply({ ...WEB, spec: { ...WEB.spec, adopt: true } });
    await run();
    expect(await plan([inPool("web")])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("new, web (2 Nodes)\n  - label team=shop"),
    });
  });

  it("follows the fleet with status --watch", async () => {
    await joinPools();
    await cluster.apply(WEB);
    const env = isolated({ KUBECONFIG: cluster.plane.kubeconfig("reconcile") });
    const watching = cluster.plane.workspace.start("watch", process.execPath, [CLI, "status", "--watch"], env);
    onTestFinished(() => watching.stop());
    await expect.poll(watching.output).toContain("web [....................] 1 waiting");
    await run();
    await cluster.drover(["pause"], { identity: "admin" });
    await expect.poll(watching.output).toMatch(/Stuck:\n {2}Drover is paused.*\$ drover resume.*1 updated/s);
    expect(watching.output()).not.toContain("\u001b");
  });

  it("goes by the API server's clock for a pause, and doctor names one that is off", async () => {
    const preload = write("slow-clock.cjs", "const now = Date.now; Date.now = () => now() - 600_000;");
    const options = { identity: "admin", env: { NODE_OPTIONS: `--require ${preload}` } };
    await cluster.drover(["pause", "--for", "5m"], options);
    const { until } = JSON.parse((await cluster.get(`${CONFIG_MAPS}/drover-pause`)).data["state.json"]);
    expect(Math.round((Date.parse(until) - Date.now()) / 60_000)).toBe(5);
    expect((await cluster.drover(["doctor"], options)).stdout).toMatch(
      /failed +Clock +this machine's clock is 10m behind/,
    );
  });

  it("has doctor name a ledger that is immutable", async () => {
    await cluster.patch(LEDGER, { immutable: true });
    onTestFinished(async () => {
      await cluster.remove(LEDGER);
      await cluster.post(CONFIG_MAPS, { metadata: { name: "drover-ledger" } });
    });
    expect((await cluster.drover(["doctor"], { identity: "admin" })).stdout).toMatch(
      /failed +Ledger +the ConfigMap drover-ledger is immutable.*kubectl -n drover-system delete/,
    );
  });
});
