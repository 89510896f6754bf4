/** Reads what `-f` names: files, folders and `-`. */
import type { Stats } from "node:fs";
import { DroverError, messageOf } from "../base/errors.ts";
import { decodeText } from "./encoding.ts";
import { mebibytes } from "./limits.ts";

// An `import` of node:fs also loads its streams and promises, which shows in a cold start.
const fs = process.getBuiltinModule("node:fs");
const { extname, join } = process.getBuiltinModule("node:path");

export const STDIN = "-";

export interface InputFile {
  path: string;
  /** Differs after any edit. A pipe can be read only once, so its stamp never does. */
  stamp: string;
  isPipe: boolean;
}

/** Folders are searched at any depth for .yaml, .yml and .json, past hidden entries such as a mounted ConfigMap's. */
export function findFiles(paths: readonly string[]): InputFile[] {
  const seen = new Set<string>();
  function visit(path: string, named: boolean): InputFile[] {
    const wanted = named || /\.(ya?ml|json)$/i.test(path);
    // A broken link with no extension may stand for a folder of groups, which must not pass for deleted.
    const stat = wanted || !extname(path) ? fs.statSync : statIfThere;
    const stats = path === STDIN ? undefined : attempt(path, () => stat(path));
    if (!named && !stats?.isDirectory() && !(stats?.isFile() && wanted)) return [];
    const isPipe = !stats || !(stats.isFile() || stats.isDirectory());
    const identity = isPipe ? path : fs.realpathSync.native(path);
    if (seen.has(identity)) return [];
    seen.add(identity);
    if (!stats?.isDirectory()) return [{ path, isPipe, stamp: isPipe ? path : stampOf(path, stats) }];
    return attempt(path, () => fs.readdirSync(path))
      .filter((name) => !name.startsWith("."))
      .sort()
      .flatMap((name) => visit(join(path, name), false));
  }
  const files = paths.flatMap((path) => visit(path, true));
  if (files.length === 0)
    throw new DroverError(`${paths.join(", ")}: holds no .yaml, .yml or .json file; check the path`);
  return files;
}

/** `undefined` for a link that leads nowhere, and for a file that has gone since its folder was listed. */
function statIfThere(path: string): Stats | undefined {
  try {
    return fs.statSync(path);
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ELOOP"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

function stampOf(path: string, { ino, size, ctimeMs }: Stats): string {
  return `${path}:${ino}:${size}:${ctimeMs}`;
}

/** `source` is the name by which messages call the file. */
export function readInput(path: string, maxBytes: number): { text: string; source: string } {
  const source = path === STDIN ? "stdin" : path;
  const bytes = attempt(source, () => readBounded(path, maxBytes));
  if (!bytes)
    throw new DroverError(`${source}: is over the limit of ${mebibytes(maxBytes)}; split it, or check the path`);
  return { text: decodeText(bytes, source), source };
}

export function readTextFile(path: string): string {
  return decodeText(
    attempt(path, () => fs.readFileSync(path)),
    path,
  );
}

/** By hand, because the library's `loadPolicy` is synchronous and stream readers are not. */
function readBounded(path: string, maxBytes: number): Buffer | undefined {
  const descriptor = path === STDIN ? 0 : fs.openSync(path, "r");
  try {
    const stats = fs.fstatSync(descriptor);
    if (stats.isFile()) return stats.size > maxBytes ? undefined : fs.readFileSync(descriptor);
    const chunks: Buffer[] = [];
    for (let total = 0; total <= maxBytes; ) {
      const chunk = readChunk(descriptor);
      if (chunk.length === 0) return Buffer.concat(chunks);
      chunks.push(chunk);
      total += chunk.length;
    }
    return undefined;
  } finally {
    if (path !== STDIN) fs.closeSync(descriptor);
  }
}

function readChunk(descriptor: number): Buffer {
  const buffer = Buffer.allocUnsafe(65_536);
  for (;;) {
    try {
      return buffer.subarray(0, fs.readSync(descriptor, buffer));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return Buffer.alloc(0);
      if (code !== "EAGAIN") throw error;
      // A pipe that was left in non-blocking mode has nothing yet.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

function attempt<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw new DroverError(`${path}: ${missing ? "no such file or folder; check the path" : messageOf(error)}`);
  }
}
