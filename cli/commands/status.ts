/** `drover status`: the fleet on one screen. It only reads. */

import type { Command } from "commander";
import { sleep } from "../../shared/base/async.ts";
import { DroverError, messageOf } from "../../shared/base/errors.ts";
import { readFleet, withFleet } from "../fleet.ts";
import { examples, outputOption, writerFor } from "../options.ts";
import type { Overview } from "../status/overview.ts";
import { overviewOf } from "../status/overview.ts";
import { layOut } from "../status/screen.ts";
import {
  canRedraw,
  type DataFormat,
  type Line,
  plainText,
  printData,
  printLines,
  redraw,
  screenSize,
  wrap,
} from "../terminal.ts";

const LEAST_POLL_MS = 2000;
/** For a pipe. */
const DEFAULT_SIZE = { columns: 80, rows: 60 };

interface StatusFlags {
  watch?: boolean;
  nodes?: string[];
  output: "text" | DataFormat;
}

export function fleetStatusCommand(program: Command): void {
  const command = withFleet(program.command("status").description("Show the fleet on one screen, and what is stuck"))
    .option("-w, --watch", "keep it up to date, until Ctrl-C")
    .addOption(outputOption("text", "json", "yaml"))
    .addHelpText("after", examples("drover status", "drover status --watch"));
  command.action(async ({ watch, nodes, output }: StatusFlags) => {
    if (watch && (nodes || output !== "text"))
      throw new DroverError("--watch follows a cluster on a screen; leave out --nodes and -o");
    const runtime = nodes ? undefined : writerFor(command);
    const look = async (): Promise<Overview> => overviewOf(await readFleet(command, { runtime, review: "unseen" }));
    const overview = await look();
    if (output !== "text") printData(overview, output);
    else if (watch) await follow(overview, look);
    else printLines(screenOf(overview));
  });
}

function screenOf(overview: Overview, reserved = 0): Line[] {
  const { columns = DEFAULT_SIZE.columns, rows = DEFAULT_SIZE.rows } = screenSize();
  return layOut(overview, { columns, rows: rows - reserved });
}

/** A look that fails leaves the last one on the screen, and says so. Into a pipe, only what has changed is printed. */
async function follow(first: Overview, look: () => Promise<Overview>): Promise<never> {
  let [overview, trouble, printed] = [first, "", ""];
  function draw(): void {
    const warning = wrap(trouble, screenSize().columns ?? DEFAULT_SIZE.columns).slice(0, 2);
    const screen = screenOf(overview, warning.length);
    // A screen that is drawn over cannot scroll.
    const room = canRedraw() ? (screenSize().rows ?? DEFAULT_SIZE.rows) - warning.length - 1 : Infinity;
    const shown =
      screen.length > room ? [...screen.slice(0, room - 1), [{ text: 'and more; "drover status" shows it' }]] : screen;
    const lines = [...shown, ...warning.map((text): Line => [{ text, style: "red" }])];
    const text = lines.map(plainText).join("\n");
    if (canRedraw()) redraw(lines);
    else if (text !== printed) printLines([...lines, []]);
    printed = text;
  }
  process.stdout.on("resize", draw).on("close", () => process.exit());
  for (let took = 0; ; ) {
    draw();
    // Each look lists the fleet, so a large one is asked less often.
    await sleep(Math.max(LEAST_POLL_MS, 4 * took));
    const started = Date.now();
    try {
      [overview, trouble] = [await look(), ""];
    } catch (error) {
      trouble = `this is out of date: ${messageOf(error)}`;
    }
    took = Date.now() - started;
  }
}
