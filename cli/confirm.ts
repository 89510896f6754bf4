/** Asks before a write. */

import { createInterface } from "node:readline";
import { DroverError } from "../shared/base/errors.ts";
import { printable } from "../shared/base/text.ts";

export function canAsk(): boolean {
  return !!process.stdin.isTTY && !!process.stderr.isTTY;
}

export async function confirm(question: string): Promise<void> {
  process.stderr.write(`${printable(question)} [y/N] `);
  const lines = createInterface({ input: process.stdin, terminal: false });
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!process.stdin.isTTY) process.stderr.write("\n");
  if (!/^y(es)?$/i.test(value.trim())) throw new DroverError("nothing was changed; answer y, or pass --yes");
}
