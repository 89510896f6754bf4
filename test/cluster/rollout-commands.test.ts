import { readFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { installDrover } from "../../sandbox/install.ts";
import { must } from "../../sandbox/processes.ts";
import { sleep } from "../../shared/base/async.ts";

import { group, recordOf, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { scratch } from "../support/scratch.ts";

const REVISIONS = "/apis/apps/v1/namespaces/drover-system/controllerrevisions";
const NAMES = ["n1", "n2", "n3"];
const { write } = scratch();

function config(name, value, more) {
  const { metadata, ...rest } = group(name, { template: { labels: { config: value } }, ...more });
  return { ...rest, metadata: { ...metadata, annotations: { "kubernetes.io/change-cause": `to ${value}` } } };
}

describeCluster("the commands around a rollout", {}, (cluster) => {
  const rollout = (...args) => cluster.drover(["rollout", ...args]);
  const json = async (...args) => JSON.parse((await cluster.drover([...args, "-o", "json"])).stdout);
  const values = async () => (await cluster.nodes()).map(({ metadata }) => metadata.labels.config).join();
  const outcomes = async (...args) =>
    (await json("rollout", "history", ...args)).revisions.map(({ number, outcome, changeCause }) =>
      [number, outcome, changeCause].join(" "),
    );
  const sweep = async (...flags) => expect(await cluster.drover(["reconcile", ...flags])).toMatchObject({ code: 0 });

  async function finding(name) {
    const { stdout } = await cluster.drover(["doctor", "-o", "json"], { identity: "admin" });
    const { status, message } = JSON.parse(stdout).checks.find(({ check }) => check === name);
    return `${status}: ${message}`;
  }

  it("undoes an edit, lists it, and tries it again", async () => {
    await cluster.joinAll(NAMES);
    await cluster.apply(config("a", "v1"));
    await sweep();

    await cluster.apply(config("a", "v2"));
    await sweep();
    expect(await values()).toBe("v2,v2,v2");

    expect(await rollout("undo", "a")).toMatchObject({ code: 0, stdout: expect.stringContaining("to revision 1") });
    expect(await rollout("undo", "a")).toMatchObject({ code: 0, stdout: expect.stringContaining("already undone") });
    await sweep();
    expect([await values(), await outcomes("a")]).toEqual(["v1,v1,v1", ["1 Finished to v1", "2 Undone to v2"]]);
    expect((await rollout("history", "a")).stdout).toMatch(/2 \(current\) .*Undone: \S*reconcile\S* ran/);
    expect(await rollout("status", "a", "--wait")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('run "drover rollout continue a"'),
    });

    expect(await finding("Rollouts")).toMatch(/^warning: group a: the edit is undone/);
    expect((await cluster.drover(["explain", "n1"])).stdout).toContain("group a: the edit is undone");

    expect((await rollout("continue", "a")).stdout).toContain("no longer undone");
    await sweep();
    expect([await values(), await outcomes("a")]).toEqual(["v2,v2,v2", ["1 Finished to v1", "2 Finished to v2"]]);
    expect(await rollout("status", "a", "--wait")).toMatchObject({ code: 0 });
  });

  it("shows what a revision changed, and what an undo takes back and would strand", async () => {
    await cluster.joinAll(NAMES);
    await cluster.apply(config("a", "v1"));
    await sweep();
    await cluster.apply(
      config("a", "v2", { template: { labels: { config: "v2" }, taints: [taint("x=1:PreferNoSchedule")] } }),
    );
    await sweep();
    expect((await rollout("history", "a", "--revision", "2")).stdout.split("\n").slice(3)).toEqual([
      "Since revision 1:",
      "  ~ template.labels[config]: v1 -> v2",
      "  + template.taints: {key: x, value: 1, effect: PreferNoSchedule}",
      "",
    ]);
    expect(await json("rollout", "history", "a", "--revision", "1")).toMatchObject({
      number: 1,
      changes: [
        { path: "nodes", to: {} },
        { path: "template.labels[config]", to: "v1" },
      ],
    });
    expect(await rollout("history", "a", "--revision", "7")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no revision "7"; its history keeps 1, 2'),
    });

    await cluster.pod("cart-1", "n1", { owner: "cart", spec: { nodeSelector: { config: "v2" } } });
    const shown = {
      code: 0,
      stdout: expect.stringMatching(
        /^group a, back to revision 1:\n {2}~ template.labels\[config\]: v2 -> v1\n {2}- template.taints: /,
      ),
      stderr: expect.stringMatching(/on the way back, ReplicaSet default\/cart .* would fit no Node/),
    };
    expect(await rollout("undo", "a", "--dry-run")).toMatchObject(shown);
    expect(await outcomes("a")).toEqual(["1 Finished to v1", "2 Finished to v2"]);
    expect(await rollout("undo", "a")).toMatchObject(shown);
    expect(await outcomes("a")).toEqual(["1 Finished to v1", "2 Undone to v2"]);
  });

  it("lists what a continue accepts, and asks on a terminal", async () => {
    await cluster.joinAll(NAMES);
    await cluster.pod("cart-1", "n1", { owner: "cart" });
    await cluster.apply(group("d", { template: { taints: [taint("dedicated=web")] } }));
    await sweep();
    const preload = write("terminal.cjs", "process.stdin.isTTY = process.stderr.isTTY = true;");
    const answer = (input, ...flags) =>
      cluster.drover(["rollout", "continue", "d", ...flags], { input, env: { NODE_OPTIONS: `--require ${preload}` } });
    const stdout = expect.stringMatching(/^This accepts .*\n {2}ReplicaSet default\/cart \(1 pod\) would fit no Node/);
    expect(await answer("\n")).toMatchObject({ code: 1, stdout, stderr: expect.stringContaining("[y/N]") });
    expect(await answer("y\n", "--dry-run")).toMatchObject({ code: 0, stdout });
    expect(await outcomes("d")).toEqual(["1 Held "]);
    expect(await answer("y\n")).toMatchObject({ code: 0, stdout });
    expect(await outcomes("d")).toEqual(["1 RollingOut "]);
  });

  it("withdraws the keys of a group whose first revision is undone", async () => {
    await cluster.joinAll(NAMES);
    await cluster.apply(config("a", "v1"));
    await sweep();
    expect(await rollout("undo", "a")).toMatchObject({ code: 0, stdout: expect.stringContaining("are withdrawn") });
    await sweep();
    expect(await values()).toBe(",,");
    await rollout("continue", "a");
    await sweep();
    expect(await values()).toBe("v1,v1,v1");
  });

  it("undoes an edit from files that no sweep has seen, unless the earlier revision is lost", async () => {
    await cluster.joinAll(NAMES);
    const [v1, v2, v3] = ["v1", "v2", "v3"].map((value) => write(`${value}.json`, config("b", value)));
    await sweep("-f", v1);
    expect(await rollout("undo", "b", "-f", v2)).toMatchObject({ code: 0 });
    await sweep("-f", v2);
    expect(await values()).toBe("v1,v1,v1");

    const [{ revision }] = (await json("rollout", "history", "b", "-f", v2)).revisions;
    await cluster.remove(REVISIONS);
    expect(await rollout("undo", "b", "-f", v3)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`drover-b-${revision} is lost`),
    });
  });

  it("shows failed Nodes, deleted ones too, and goes on once they are accepted", async () => {
    await cluster.joinAll(NAMES);
    const healthy = { not: { matchLabels: { config: "bad" } } };
    await cluster.apply(config("c", "bad", { rollout: { maxNodes: 1, soak: "0s", healthy } }));
    // A turn counts from the next whole second.
    const sweepAndSoak = () => sweep().then(() => sleep(1000));
    await sweepAndSoak();
    await sweep();
    expect((await rollout("status", "c")).stdout).toMatch(/rollout continue c.*n1 +in flight, failed +it is not/s);
    await cluster.remove("/api/v1/nodes/n1");
    await sweepAndSoak();
    await sweep();
    expect((await rollout("status", "c")).stdout).toMatch(/rollout undo c.*n1 +failed, deleted/s);
    expect(await values()).toBe("bad,");

    expect((await rollout("continue", "c")).stdout).toMatch(/Node n2: it is not healthy.*Node n1 \(deleted\)/s);
    await sweep();
    await sweep();
    expect(await values()).toBe("bad,bad");
  });

  it("ends the turn of a Node that is relabelled away, and loses the pod that `healthy` asks for", async () => {
    await cluster.joinAll(["n1"], () => ({ labels: { pool: "a" } }));
    await cluster.daemonSet("agent");
    await cluster.apply(config("a", "v0", { nodes: { matchLabels: { pool: "a" } } }));
    await sweep();
    const pace = { soak: "0s", healthy: { daemonSets: ["default/agent"] } };
    await cluster.apply(config("a", "v1", { nodes: { matchLabels: { pool: "a" } }, rollout: pace }));
    const isInFlight = async () => {
      await sweep();
      return !!recordOf(await cluster.node("n1"))?.groups?.a?.turn;
    };
    expect(await isInFlight()).toBe(true);
    await cluster.label("n1", { pool: "b" });
    await expect.poll(isInFlight).toBe(false);
  });

  it("names a stranded workload in every command, and lands the edit once that is accepted", async () => {
    await cluster.joinAll(NAMES);
    await cluster.pod("cart-1", "n1", { owner: "cart" });
    await cluster.apply(group("d", { template: { taints: [taint("dedicated=web")] } }));
    await sweep();
    const held = /ReplicaSet default\/cart \(1 pod\) would fit no Node.*drover rollout continue d/;
    for (const args of [
      ["rollout", "status"],
      ["explain", "n2"],
    ])
      expect((await cluster.drover(args)).stdout).toMatch(held);
    expect(await finding("Rollouts")).toMatch(new RegExp(`^failed: group d: .*${held.source}`));
    expect(await outcomes("d")).toEqual(["1 Held "]);

    expect((await rollout("continue", "d")).stdout).toContain("ReplicaSet default/cart (1 pod)");
    await sweep();
    expect((await cluster.nodes()).flatMap(taintsOf)).toContain("dedicated=web:NoSchedule");
    expect((await rollout("continue", "d")).stdout).toContain("nothing to accept");
  });

  it("says in every command that an edit is held, though its Nodes and pods have gone, until that is accepted", async () => {
    await cluster.joinAll(["n1"]);
    await cluster.pod("cart-1", "n1", { owner: "cart" });
    await cluster.apply(group("d", { template: { taints: [taint("dedicated=web")] } }));
    await sweep();
    await cluster.remove("/api/v1/nodes/n1");
    await cluster.remove("/api/v1/namespaces/default/pods/cart-1");
    await sweep();
    const message = expect.stringMatching(/ReplicaSet default\/cart.*drover rollout continue d/);
    const conditions = async () => (await cluster.get("/apis/drover.dev/v1/nodegroups/d")).status.conditions;
    expect(await conditions()).toContainEqual(
      expect.objectContaining({ type: "Stalled", reason: "WorkloadStranded", message }),
    );
    expect(await cluster.events("d")).toContainEqual(expect.objectContaining({ reason: "WorkloadStranded", message }));
    expect(await rollout("status", "d", "--wait")).toMatchObject({ code: 1, stderr: message });
    expect([await finding("Rollouts"), await outcomes("d")]).toEqual([message, ["1 Held "]]);

    expect((await rollout("continue", "d")).stdout).toContain("ReplicaSet default/cart");
    await sweep();
    expect(await conditions()).toContainEqual(expect.objectContaining({ type: "Ready", status: "True" }));
  });

  it("holds a deletion whose Nodes and pods have gone, until that is accepted", async () => {
    await cluster.joinAll(["n1"]);
    await cluster.apply(config("w", "v1", { deletionPolicy: "Withdraw" }));
    await sweep();
    await cluster.pod("cart-1", "n1", { spec: { nodeSelector: { config: "v1" } } });
    await cluster.remove("/apis/drover.dev/v1/nodegroups/w");
    await sweep();
    await cluster.remove("/api/v1/nodes/n1");
    await cluster.remove("/api/v1/namespaces/default/pods/cart-1");
    await sweep();
    expect(await finding("Rollouts")).toMatch(/^failed: group w: .*drover rollout continue w/);
    expect(await rollout("continue", "w")).toMatchObject({ code: 0 });
    await sweep();
    expect(await finding("Rollouts")).toMatch(/^ok/);
  });

  it("finds a stranded workload with the pull-request role, in a pause too", async () => {
    await cluster.joinAll(NAMES);
    await cluster.pod("cart-1", "n1", { owner: "cart" });
    await cluster.apply(config("e", "v1"));
    await sweep();
    // Without NodeSets, the heartbeat's identity has no right of its own.
    const role = readFileSync("examples/pull-request/rbac.yaml", "utf8").replaceAll("drover:plan", "drover:heartbeat");
    await must(cluster.plane.kubectl(["apply", "-f", "-"], role));
    const plan = async (policy) => {
      const args = ["plan", "--strict", "-o", "json", "-f", write("edit.json", policy)];
      const { code, stdout } = await cluster.drover(args, { identity: "heartbeat" });
      const { stranded, warnings, errors } = JSON.parse(stdout);
      return { code, stranded: stranded?.map(({ name }) => name), warnings, errors };
    };
    expect(await plan(config("e", "v2"))).toEqual({ code: 0 });
    const edit = group("e", { template: { taints: [taint("x:NoExecute")] } });
    expect(await plan(edit)).toEqual({ code: 1, stranded: ["cart"], warnings: [expect.stringContaining("is held")] });
    await cluster.drover(["pause"], { identity: "admin" });
    expect(await plan(edit)).toMatchObject({ code: 1, stranded: ["cart"] });
  });

  it("lists the pods for one review while it waits for a held edit", async () => {
    await cluster.joinAll(["n1"]);
    await cluster.pod("cart-1", "n1", { owner: "cart" });
    await cluster.apply(group("f", { template: { taints: [taint("x")] } }));
    const lists = async (resource) =>
      [...(await cluster.kubectl("get", "--raw", "/metrics")).matchAll(/^apiserver_request_total\{(.*)\} (\d+)$/gm)]
        .filter(([, labels]) => labels.includes(`resource="${resource}"`) && labels.includes('verb="LIST"'))
        .reduce((sum, [, , count]) => sum + Number(count), 0);
    const before = await lists("pods");
    expect(await rollout("status", "f", "--wait", "--timeout", "3s")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("ReplicaSet default/cart"),
    });
    expect((await lists("pods")) - before).toBe(1);
  });

  it("warns of DaemonSets that no Node has needed yet", async () => {
    await cluster.daemonSet("agent");
    const until = (name) => ({ ...taint(name), until: { daemonSets: [`default/${name}`] } });
    await cluster.apply(group("g", { startupTaints: [until("agnet"), until("agent")] }));
    const words = /default\/agnet, which does not exist.*agent:NoSchedule blocks its own cure/s;
    expect((await cluster.drover(["plan"])).stderr).toMatch(words);
    expect(await finding("DaemonSets")).toMatch(new RegExp(`^warning: .*${words.source}`));
  });

  it("names a pod that a drain would leave with nowhere to go", async () => {
    await cluster.joinAll(["n1", "n2"]);
    await cluster.label("n1", { disk: "ssd" });
    await cluster.pod("db", "n1", { owner: "db", spec: { nodeSelector: { disk: "ssd" } } });
    await cluster.pod("cart", "n1", { owner: "cart" });
    const { nodes } = await json("drain", "n1", "--dry-run");
    expect(nodes[0].drain.warnings).toEqual(["default/db has nowhere else to go: it selects the label disk=ssd"]);
  });

  it("names the local volume that leaves a drained pod with nowhere to go, also in a real drain", async () => {
    await cluster.joinAll(["n1", "n2", "n3"]);
    for (const name of ["n1", "n3"]) await cluster.label(name, { disk: "ssd" });
    const onNode = { matchExpressions: [{ key: "kubernetes.io/hostname", operator: "In", values: ["n1"] }] };
    await cluster.post("/api/v1/persistentvolumes", {
      metadata: { name: "local" },
      spec: {
        accessModes: ["ReadWriteOnce"],
        capacity: { storage: "1Gi" },
        local: { path: "/data" },
        claimRef: { namespace: "default", name: "data" },
        nodeAffinity: { required: { nodeSelectorTerms: [onNode] } },
      },
    });
    onTestFinished(() => cluster.remove("/api/v1/persistentvolumes/local"));
    const volumes = [{ name: "data", persistentVolumeClaim: { claimName: "data" } }];
    await cluster.pod("db", "n1", { owner: "db", spec: { nodeSelector: { disk: "ssd" }, volumes } });
    const warning =
      "default/db has nowhere else to go: its volume default/data requires kubernetes.io/hostname In (n1)";
    expect((await json("drain", "n1", "--dry-run")).nodes[0].drain.warnings).toEqual([warning]);
    expect((await cluster.drover(["drain", "n1", "--timeout", "1s"])).stderr).toContain(warning);
  });

  it("has doctor find a missing right to store what is accepted", async () => {
    onTestFinished(() => installDrover(cluster.plane));
    const role = "/apis/rbac.authorization.k8s.io/v1/namespaces/drover-system/roles/drover-history";
    const rules = (await cluster.get(role)).rules.map((rule) => ({
      ...rule,
      resourceNames: rule.resourceNames?.filter((name) => name !== "drover-accepted"),
    }));
    await cluster.patch(role, { rules });
    await expect.poll(() => finding("RBAC")).toMatch(/^failed: .*may not update configmaps drover-accepted/);
  });

  it.each(["history", "undo", "continue"])("%s names a group that does not exist", async (verb) => {
    await cluster.apply(group("workers"));
    expect(await rollout(verb, "workres")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("did you mean workers?"),
    });
  });
});
