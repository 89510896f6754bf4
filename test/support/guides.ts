/** Runs the commands in a guide's `console` blocks as they are written. */

import { readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { expect, inject } from "vitest";
import { CLI, isolated } from "../../sandbox/install.ts";
import { run } from "../../sandbox/processes.ts";

/** Each command with the lines that the page shows under it. */
function commandsIn(page) {
  const commands = [];
  for (const [, block] of page.matchAll(/^```console\n(.*?)^```$/gms)) {
    for (const line of block.trimEnd().split("\n")) {
      if (line.startsWith("$ ")) commands.push({ command: line.slice(2), shown: [] });
      else if (line.startsWith("> ")) commands.at(-1).command += `\n${line.slice(2)}`;
      else commands.at(-1).shown.push(line);
    }
  }
  return commands;
}

const withoutTimes = (line) => line.replace(/\d{4}-\d\d-\d\dT[\d:]+Z/g, "TIME").trimEnd();

/**
 * The lines that the page shows must be in the output, and a command must succeed unless it is among `failing`.
 * `before` is called ahead of each command, for what happens in the cluster meanwhile.
 */
export async function followGuide(path, { plane, scratch: { dir, write }, failing = /^$/, before }) {
  write("drover", `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, { mode: 0o755 });
  const PATH = [dir, dirname(inject("programs").kubectl), process.env.PATH].join(delimiter);
  const env = isolated({ PATH, HOME: dir, KUBECONFIG: plane.kubeconfig("admin"), COLUMNS: "100" });
  for (const { command, shown } of commandsIn(readFileSync(path, "utf8"))) {
    await before?.(command);
    const { code, stdout, stderr } = await run("sh", ["-c", `cd "${dir}" && ${command}`], { env });
    expect({ command, code, lines: (stdout + stderr).split("\n").map(withoutTimes) }).toEqual({
      command,
      code: failing.test(command) ? 1 : 0,
      lines: expect.arrayContaining(shown.map(withoutTimes)),
    });
  }
}
