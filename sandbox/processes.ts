/** A scratch folder, and child processes that cannot outlive this one, even if it is killed outright. */
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sleep } from "../shared/base/async.ts";
import { DroverError, messageOf } from "../shared/base/errors.ts";
import type { Environment } from "../shared/hosts/settings.ts";

/** Is told "+pid" and "-pid" on a pipe, which closes however its writer ends. */
const JANITOR = `
const pids = new Set();
require("node:readline").createInterface({ input: process.stdin })
  .on("line", (line) => (line[0] === "+" ? pids.add(line.slice(1)) : pids.delete(line.slice(1))))
  .on("close", () => {
    for (const pid of pids) try { process.kill(Number(pid), "SIGKILL"); } catch {}
    require("node:fs").rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 10 });
  });`;

export interface Started {
  child: ChildProcess;
  /** All that it has printed. */
  output(): string;
  /** Resolves with its exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

export interface Workspace {
  dir: string;
  /** Writes a file in the folder, and returns its path. */
  write(name: string, content: string): string;
  start(name: string, command: string, args: string[], env?: Environment): Started;
  close(): Promise<void>;
}

export function openWorkspace(): Workspace {
  const dir = mkdtempSync(join(tmpdir(), "drover-"));
  const janitor = spawn(process.execPath, ["-e", JANITOR, dir], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  const all: Started[] = [];
  return {
    dir,
    write(name, content) {
      writeFileSync(join(dir, name), content, { mode: 0o600 });
      return join(dir, name);
    },
    start(name, command, args, env = process.env) {
      const logFile = join(dir, `${name}-${all.length}.log`);
      const log = openSync(logFile, "w");
      const child = spawn(command, args, { cwd: dir, env, stdio: ["ignore", log, log] });
      closeSync(log);
      janitor.stdin.write(`+${child.pid}\n`);
      const exited = once(child, "exit").then(
        () => janitor.stdin.write(`-${child.pid}\n`),
        () => {},
      );
      const stop = async (signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> => {
        child.kill(signal);
        await exited;
        return child.exitCode;
      };
      const started = { child, output: (): string => readFileSync(logFile, "utf8"), stop };
      all.push(started);
      return started;
    },
    async close() {
      await Promise.all(all.map(({ stop }) => stop()));
      if (janitor.stdin.writableEnded) return;
      janitor.stdin.end();
      await once(janitor, "exit");
    },
  };
}

/** Below the ports that the system hands out, so that no connection takes one before its program has started. */
export async function freePorts(count: number): Promise<number[]> {
  const listen = (): Promise<Server> =>
    waitFor("a free port", async () => {
      const server = createServer().listen(randomInt(15_000, 30_000), "127.0.0.1");
      await once(server, "listening");
      return server;
    });
  const servers = await Promise.all(Array.from({ length: count }, listen));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Polls until `probe` gives something. An error counts as "not yet", unless `watched` has died. */
export async function waitFor<T>(
  what: string,
  probe: () => T | Promise<T>,
  watched?: Started,
  timeoutMs = 90_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  for (let last = "it did not happen"; ; await sleep(50)) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      last = messageOf(error);
    }
    const died = watched !== undefined && (watched.child.exitCode !== null || watched.child.signalCode !== null);
    if (died || Date.now() > deadline)
      throw new DroverError(`waiting for ${what}: ${last}\n${watched?.output().slice(-2000) ?? ""}`);
  }
}

export interface Result {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs a program to its end. A failure is a result, not an error. */
export function run(
  program: string,
  args: string[],
  { input, env, cwd }: { input?: string; env?: NodeJS.ProcessEnv; cwd?: string } = {},
): Promise<Result> {
  return new Promise((resolve) => {
    const child = execFile(
      program,
      args,
      { env, cwd, maxBuffer: 2 ** 29, timeout: 600_000 },
      (error, stdout, stderr) => {
        resolve({ code: typeof error?.code === "number" ? error.code : error ? -1 : 0, stdout, stderr });
      },
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

export async function must(running: Promise<Result>): Promise<string> {
  const { code, stdout, stderr } = await running;
  if (code !== 0) throw new DroverError(`a command failed with ${code}: ${stderr}`);
  return stdout;
}
