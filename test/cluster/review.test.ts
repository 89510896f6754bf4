/** `plan -f` over a cluster's own groups, `status`, and what `doctor` says of clocks and the ledger. */
import { expect, it, onTestFinished } from "vitest";
import { CLI, isolated } from "../../sandbox/install.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { CONFIG_MAPS, LEDGER } from "../support/actions.ts";
import { group, taint } from "../support/builders.ts";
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
    expect(stderr).toContain("note: outside these files, group idle matches no Node");
    expect((await plan([inPool("typo")])).code).toBe(1);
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
    await expect.poll(watching.output).toMatch(/1 updated.*Stuck:\n {2}Drover is paused.*\$ drover resume/s);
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
