/** `drover maintenance`: asks for Nodes to be taken out of service once, and follows that. */

import type { Command } from "commander";
import { examples } from "../options.ts";
import { doneCommand } from "./maintenance/done.ts";
import { startCommand } from "./maintenance/start.ts";
import { statusCommand } from "./maintenance/status.ts";

export function maintenanceCommand(program: Command): void {
  const parent = program
    .command("maintenance")
    .description("Ask for Nodes to be drained in turn, follow that, and say when each is done")
    .addHelpText(
      "after",
      examples(
        'drover maintenance start w-1 w-2 --name bios --reason "BIOS update"',
        "drover maintenance status bios --wait",
        "drover maintenance done bios w-1",
      ),
    );
  for (const register of [startCommand, statusCommand, doneCommand]) register(parent);
}
