/** `drover rollout`: follows edits, and steers those that have stopped. */

import type { Command } from "commander";
import { examples } from "../options.ts";
import { continueCommand } from "./rollout/continue.ts";
import { historyCommand } from "./rollout/history.ts";
import { statusCommand } from "./rollout/status.ts";
import { undoCommand } from "./rollout/undo.ts";

export function rolloutCommand(program: Command): void {
  const parent = program
    .command("rollout")
    .description("Follow edits, undo one, or let one that is held go on")
    .addHelpText("after", examples("drover rollout status", "drover rollout undo workers"));
  for (const register of [statusCommand, historyCommand, undoCommand, continueCommand]) register(parent);
}
