import { readdirSync } from "node:fs";
import { expect, inject, it } from "vitest";
import { run } from "../../sandbox/processes.ts";
import { scratch } from "../support/scratch.ts";

const { dir: TMPDIR } = scratch();

it.skipIf(!inject("programs"))("npm start joins Nodes, holds a mistake, and leaves nothing behind", async () => {
  const env = { ...process.env, TMPDIR, TSX_DISABLE_CACHE: "1" };
  const { code, stdout } = await run(process.execPath, ["--import", "tsx", "sandbox/demo.ts"], { env });
  expect([code, stdout]).toEqual([0, expect.stringContaining("+ label node-role.kubernetes.io/gpu=")]);
  const [, afterMistake] = stdout.split("A mistake:");
  expect(afterMistake).toContain(
    "Deployment shop/cart (6 pods) would fit no Node: it does not tolerate dedicated=shop:NoExecute",
  );
  const podCounts = [...afterMistake.matchAll(/shop-\d: (\d) pods?, 0 taints/g)].map(([, count]) => Number(count));
  expect([podCounts.length, podCounts.reduce((sum, count) => sum + count, 0)]).toEqual([3, 6]);
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith("drover-"))).toEqual([]);
  expect((await run("ps", ["-A", "-ww", "-o", "args="])).stdout).not.toContain(TMPDIR);
});
