/** NodeMaintenances on a real API server. How they go on over time is in test/simulator/requests.test.ts. */
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { installDrover } from "../../sandbox/install.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { group, recordOf, resource } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";
import { scratch } from "../support/scratch.ts";

const { write } = scratch();
const FLASH = { whileDrained: { labels: { flash: "now" } }, doneWhen: { rebooted: true } };
const request = (spec, name = "bios") => resource("NodeMaintenance", name, { nodes: {}, ...spec });

describeCluster("maintenance requests", { webhook: true }, (cluster) => {
  const run = (runtime = cluster.runtime()) => sweep(runtime);
  const statusOf = async (name = "bios") => (await cluster.get(`${PATHS.requests}/${name}`)).status;
  const phases = async () => (await statusOf()).nodes.map(({ name, phase }) => `${name} ${phase}`);
  const stall = async (name) => (await statusOf(name)).conditions.find(({ type }) => type === "Stalled");
  const reboot = (name) =>
    cluster.patch(`${PATHS.nodes}/${name}/status`, { status: { nodeInfo: { bootID: "another" } } });
  const asRequester = (...args) => cluster.drover(["maintenance", ...args], { identity: "requester" });
  const waitFor = (condition) =>
    cluster.kubectl("wait", `--for=condition=${condition}`, "nodemaintenance/bios", "--timeout=0");

  beforeAll(() =>
    cluster.kubectl(
      "create",
      "clusterrolebinding",
      "ask",
      "--clusterrole=drover-maintenance-requester",
      "--group=requesters",
    ),
  );

  it("leaves a workload its last home, unless it is told not to, and says so at the start", async () => {
    const names = ["n1", "n2", "n3"];
    await cluster.joinAll(names);
    await cluster.apply(
      group("w", { cordon: { maxUnavailable: 3, windows: [{ start: "00:00", end: "00:01", days: ["Mon"] }] } }),
    );
    for (const name of names) await cluster.pod(`web-${name}`, name);
    const start = (...flags) =>
      cluster.drover(
        ["maintenance", "start", ...names, "--name", "bios", "--max-nodes", "3", "--not-before", "now", ...flags],
        { identity: "admin" },
      );
    expect((await start()).stderr).toContain("node/n1: default/web-n1 has nowhere else to go");
    for (let round = 0; round < 2; round++) await run();
    expect(await cluster.cordoned()).toEqual(["n1", "n2"]);
    expect((await statusOf()).nodes[2].message).toContain("it is the last home of ReplicaSet default/web until n1");

    await cluster.remove(`${PATHS.requests}/bios`);
    await start("--allow-stranding");
    for (let round = 0; round < 2; round++) await run();
    expect(await cluster.cordoned()).toEqual(names);
  });

  it("takes each Node through a drain and a reboot, and tells of it everywhere", async () => {
    await cluster.joinAll(["n1", "n2"]);
    await cluster.pod("web", "n1");
    await cluster.apply(request({ ...FLASH, reason: "BIOS update" }));
    await run();
    expect([await phases(), await cluster.evicted()]).toEqual([["n1 Draining", "n2 Waiting"], ["web"]]);
    await expect(waitFor("Drained")).rejects.toThrow();
    await cluster.reap();
    const runtime = cluster.runtime();
    await run(runtime);
    await waitFor("Drained");
    expect(await cluster.kubectl("get", "nodemaintenances")).toMatch(
      /NODES +OUT +DONE +STATUS +REASON.*\nbios +2 +1 +0 +InProgress +BIOS update/,
    );
    expect(runtime.samples.filter(([name]) => name === "drover_maintenance_nodes").map(([, value]) => value)).toEqual([
      1, 0, 1, 0, 0,
    ]);
    expect((await cluster.drover(["explain", "n1"])).stdout).toMatch(
      /whileDrained of NodeMaintenance bios.*NodeMaintenance bios: BIOS update: holds/s,
    );

    // Someone else's update passes the webhook, which reads no request.
    await cluster.label("n1", { other: "x" });
    expect((await cluster.node("n1")).metadata.labels.flash).toBe("now");
    await reboot("n1");
    const { nodes } = await run();
    expect([await phases(), await cluster.cordoned(), nodes.map(({ name }) => name)]).toEqual([
      ["n1 Done", "n2 Waiting"],
      [],
      ["n1"],
    ]);
    await run();
    await reboot("n2");
    await run();
    await waitFor("Complete");
    expect((await cluster.nodes()).map(recordOf)).toEqual([undefined, undefined]);
    expect((await cluster.events("bios")).map(({ reason }) => reason).sort()).toEqual([
      "Began",
      "Complete",
      "NodeDone",
      "NodeDone",
      "NodeDrained",
      "NodeDrained",
    ]);

    const proxy = await startProxy(cluster.plane);
    onTestFinished(proxy.close);
    await run(cluster.runtime({ server: proxy.url }));
    expect(proxy.writes()).toEqual([]);
  });

  it("is made, followed and ended by someone who has only the requester's role", async () => {
    await cluster.joinAll(["n1", "n2", "n3"], (name) => ({ labels: { pool: name === "n3" ? "b" : "a" } }));
    expect(await asRequester("start", "-l", "pool=a", "--name", "bios", "--label", "flash=now")).toMatchObject({
      code: 0,
    });
    expect((await asRequester("status")).stdout).toBe("bios: the next sweep takes it up\n");
    await run();
    expect((await asRequester("status", "bios")).stdout).toMatch(
      /^bios: 1 waiting, 1 drained\n +n1 +Drained +it waits for "drover maintenance done bios n1"\n +n2 +Waiting +the budget of NodeMaintenance bios is 1/,
    );
    const following = asRequester("status", "bios", "--wait", "--timeout", "60s");
    expect(await asRequester("done", "bios", "n9")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("bios has no Node n9; it has n1, n2"),
    });
    await asRequester("done", "bios");
    await run();
    await run();
    await asRequester("done", "n2");
    await run();
    expect([await following, await cluster.cordoned()]).toMatchObject([
      { code: 0, stdout: "bios: complete; 2 done\n" },
      [],
    ]);

    const may = (...args) => cluster.plane.kubectl(["auth", "can-i", "--as=someone", "--as-group=requesters", ...args]);
    const answers = [
      await may("patch", "nodes"),
      await may("patch", "nodegroups.drover.dev"),
      await may("patch", "nodemaintenances", "--subresource=status"),
    ];
    expect(answers.map(({ stdout }) => stdout.trim())).toEqual(["no", "no", "no"]);
  });

  it("refuses a slip before it makes a request", async () => {
    await cluster.joinAll(["n1"]);
    const start = async (identity, ...args) =>
      (await cluster.drover(["maintenance", "start", ...args], { identity })).stderr;
    expect(await start("admin", "n2")).toContain('no Node matches "n2"');
    expect(await start("admin", "n1", "--label", "node-role.kubernetes.io/control-plane=")).toContain(
      "grants a privilege",
    );
    expect(await start("admin", "n1", "--not-after", "2020-01-01T00:00:00Z")).toContain("has passed already");
    expect(await start("nobody", "n1")).toContain("bind you to the ClusterRole drover-maintenance-requester");
    expect((await cluster.get(PATHS.requests)).items).toEqual([]);
  });

  it("is Stalled by a name that no Node has, by a time that has passed, and by a privileged key", async () => {
    await cluster.joinAll(["n1", "n2"]);
    await cluster.apply(
      request({ nodes: { names: ["n1", "n9"] } }),
      request({ nodes: { names: ["n8"] } }, "none"),
      request({ notAfter: "2020-01-01T00:00:00Z" }, "late"),
      request({ whileDrained: { labels: { "node-restriction.kubernetes.io/pci": "true" } } }, "grant"),
    );
    const runtime = cluster.runtime();
    await run(runtime);
    expect([await stall(), await stall("none"), await stall("late"), await stall("grant")]).toMatchObject([
      {
        status: "True",
        reason: "NodeNotFound",
        message: expect.stringMatching(/no Node is named n9.*make another request/),
      },
      { status: "True", reason: "NodeNotFound", message: "no Node is named n8; correct spec.nodes" },
      { status: "True", reason: "Expired" },
      { status: "True", reason: "Invalid", message: expect.stringContaining("grants a privilege") },
    ]);
    expect(await cluster.cordoned()).toEqual(["n1"]);
    expect(runtime.samples).toContainEqual(["drover_stalled_maintenances", 4]);
    expect((await cluster.drover(["doctor"], { identity: "admin" })).stdout).toMatch(
      /failed +Maintenance .*no Node is named n9/,
    );
    await expect(cluster.apply(request({ nodes: { names: ["n2"] } }))).rejects.toThrow(
      "cannot change once the request has begun",
    );
    await expect(cluster.apply(request({ whileDrained: { labels: { "drover.dev/x": "" } } }, "own"))).rejects.toThrow(
      "no key may start with",
    );
  });

  it("starts nothing and ends nothing while requests cannot be read", async () => {
    await cluster.joinAll(["n1", "n2"]);
    await cluster.apply(request(FLASH));
    await run();
    onTestFinished(() => installDrover(cluster.plane));
    const role = `${PATHS.clusterRoles}/drover-nodes`;
    const { rules } = await cluster.get(role);
    await cluster.patch(role, { rules: rules.filter(({ resources }) => !resources.includes("nodemaintenances")) });
    await expect.poll(async () => (await run()).warnings?.join()).toMatch(/cannot list resource "nodemaintenances"/);
    await cluster.remove(`${PATHS.requests}/bios`);
    await run();
    expect([await cluster.cordoned(), (await cluster.node("n1")).metadata.labels.flash]).toEqual([["n1"], "now"]);
  });

  it("keeps the Node until the request remembers that it is done", async () => {
    await cluster.joinAll(["n1"]);
    await cluster.apply(request(FLASH));
    await expect.poll(async () => (await run()) && cluster.cordoned()).toEqual(["n1"]);
    await reboot("n1");
    const proxy = await startProxy(cluster.plane);
    onTestFinished(proxy.close);
    proxy.intercept = ({ path }) => (path.endsWith("/bios/status") ? 403 : undefined);
    await run(cluster.runtime({ server: proxy.url }));
    expect([await cluster.cordoned(), (await cluster.node("n1")).metadata.labels.flash]).toEqual([["n1"], undefined]);
    await run();
    await run();
    expect([await cluster.cordoned(), await phases()]).toEqual([[], ["n1 Done"]]);
  });

  it("keeps to maxNodes under sweeps side by side, with policy from files", async () => {
    await cluster.joinAll(["n1", "n2", "n3", "n4", "n5"]);
    await cluster.apply(request({ maxNodes: 3 }));
    const file = write("policy.json", group("all", { cordon: { maxUnavailable: 2 } }));
    expect((await cluster.drover(["plan", "-f", file])).stdout).toMatch(
      /n1, n2 \(2 Nodes\)\n( {2}\+ annotation .*\n){2} {2}\+ cordon +# NodeMaintenance bios/,
    );
    const runtime = () => cluster.runtime({ env: { DROVER_POLICY: file } });
    for (const _ of [1, 2]) await Promise.all([1, 2, 3].map(() => run(runtime())));
    expect(await cluster.cordoned()).toEqual(["n1", "n2"]);
  });
});
