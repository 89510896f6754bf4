import { readdirSync } from "node:fs";
import { expect, inject, it } from "vitest";
import { run } from "../../sandbox/processes.ts";
import { scratch } from "../support/scratch.ts";

const { dir: TMPDIR } = scratch();

it.skipIf(!inject("programs"))("npm start joins Nodes to a real cluster, and leaves nothing behind", async () => {
  const env = { ...process.env, TMPDIR, TSX_DISABLE_CACHE: "1" };
  const { code, stdout } = await run(process.execPath, ["--import", "tsx", "sandbox/demo.ts"], { env });
  expect([code, stdout]).toEqual([0, expect.stringContaining("+ label node-role.kubernetes.io/gpu=")]);
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith("drover-"))).toEqual([]);
  expect((await run("ps", ["-A", "-ww", "-o", "args="])).stdout).not.toContain(TMPDIR);
});
