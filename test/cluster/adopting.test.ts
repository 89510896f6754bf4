/** Runs the commands of docs/adopting.md as they are written. The lines that it shows under each must be in the output. */
import { readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { expect, inject, it } from "vitest";
import { CLI, isolated, startServe } from "../../sandbox/install.ts";
import { run } from "../../sandbox/processes.ts";
import { taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { commandsIn } from "../support/guides.ts";
import { scratch } from "../support/scratch.ts";
import { watchNodes } from "../support/watch.ts";

const { dir, write } = scratch();

describeCluster("the guide to adopting a fleet", { webhook: true }, (cluster) => {
  it("changes no label or taint until it drops an adopted key", { timeout: 240_000 }, async () => {
    const names = Array.from({ length: 30 }, (_, index) => `${index < 6 ? "gpu" : "web"}-${index}`);
    await cluster.joinAll(names, (name) => {
      const [pool, number] = name.split("-");
      const shared = { "eks.amazonaws.com/nodegroup": pool, "topology.kubernetes.io/zone": `z${number % 2}` };
      return pool === "gpu"
        ? { labels: { ...shared, team: "ml" }, spec: { taints: [taint("nvidia.com/gpu=true")] } }
        : { labels: { ...shared, team: "shop", legacy: "true", rack: `r${number % 4}` } };
    });
    await cluster.pod("cart", "web-6", { spec: { nodeSelector: { team: "shop" } } });
    const shapeOf = (node) => [node.metadata.labels, taintsOf(node)];
    const before = new Map((await cluster.nodes()).map((node) => [node.metadata.name, shapeOf(node)]));
    const changed = new Set();
    const stop = await watchNodes(cluster.plane, (node) => {
      if (JSON.stringify(shapeOf(node)) !== JSON.stringify(before.get(node.metadata.name)))
        changed.add(node.metadata.name);
    });
    await startServe(cluster.plane, { identity: "serve", flags: ["--sweep-interval", "1s"] });

    write("drover", `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, { mode: 0o755 });
    const PATH = [dir, dirname(inject("programs").kubectl), process.env.PATH].join(delimiter);
    const env = isolated({ PATH, HOME: dir, KUBECONFIG: cluster.plane.kubeconfig("admin") });
    for (const { command, shown } of commandsIn(readFileSync("docs/adopting.md", "utf8"))) {
      if (command.startsWith("sed ")) expect([...changed]).toEqual([]);
      const { code, stdout, stderr } = await run("sh", ["-c", `cd "${dir}" && ${command}`], { env });
      expect({ command, code, lines: (stdout + stderr).split("\n") }).toEqual({
        command,
        code: shown[0]?.startsWith("error:") ? 1 : 0,
        lines: expect.arrayContaining(shown),
      });
    }
    stop();
    const expected = [...before].map(([name, [{ legacy: _, ...labels }, taints]]) => [name, [labels, taints]]);
    expect((await cluster.nodes()).map((node) => [node.metadata.name, shapeOf(node)])).toEqual(expected);
  });
});
