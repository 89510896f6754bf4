/** `drover nodes`: the fleet as Drover sees it. */

import type { Command } from "commander";
import { FIELDS } from "../../shared/api/fields.ts";
import { isCordoned, nameOf } from "../../shared/api/node.ts";
import {
  type DrainProgress,
  describeReason,
  inspectNode,
  isCordon,
  type NodeStatus,
  nodeStatus,
  type PendingTaint,
} from "../../shared/engine/index.ts";
import { describePause } from "../../shared/policy/pause.ts";
import { describeFaults, type Policy } from "../../shared/policy/policy.ts";
import type { Preview } from "../../shared/reconcile/result.ts";
import { readFleet, withFleet } from "../fleet.ts";
import { examples, outputOption } from "../options.ts";
import { selectNodes, withSelection } from "../selection.ts";
import { type DataFormat, print, printData, printTable, screenSize, tell, warn } from "../terminal.ts";

interface Row {
  name: string;
  groups: string[];
  sync: NodeStatus["sync"];
  gates: readonly PendingTaint[];
  cordoned: boolean;
  cordonReasons: string[];
  waiting: string[];
  drain?: DrainProgress;
  /** Keys of deleted groups. */
  orphaned: { group: string; key: string }[];
}

export function nodesCommand(program: Command): void {
  const command = withFleet(
    withSelection(program.command("nodes").description("List Nodes with their groups, gates and cordons")),
  )
    .addOption(outputOption("table", "wide", "name", "json", "yaml"))
    .addHelpText("after", examples("drover nodes", "drover nodes --group gpu -l 'zone in (a,b)' -o name"));
  command.action(async (_: string[], { output }: { output: "table" | "wide" | "name" | DataFormat }) => {
    const fleet = await readFleet(command, { review: "unseen" });
    const chosen = new Set(selectNodes(command, fleet));
    const rows = (await fleet.preview())
      .filter(({ node }) => chosen.has(node))
      .map((preview) => rowOf(preview, fleet.policy));
    for (const fault of describeFaults(fleet.policy)) warn(fault);
    const { pause } = fleet.policy;
    if (pause) (output === "table" || output === "wide" ? print : tell)(describePause(pause), "yellow");
    if (output === "json" || output === "yaml") printData({ nodes: rows, pause }, output);
    else if (rows.length === 0) tell("No Nodes found");
    else if (output === "name") for (const { name } of rows) print(`node/${name}`);
    else showTable(rows.map(cellsOf), output === "wide" ? undefined : screenSize().columns);
  });
}

const TITLES = ["NAME", "GROUPS", "SYNC", "GATES", "CORDON", "DRAIN", "ORPHANED"];
const NONE = "<none>";

/** On a screen, the columns that have nothing to show make room for the others. */
function showTable(rows: readonly string[][], width: number | undefined): void {
  const isShown = TITLES.map((_, column) => !width || column < 3 || rows.some((row) => row[column] !== NONE));
  printTable(
    [TITLES, ...rows].map((row) => row.filter((_, column) => isShown[column])),
    "",
    width,
  );
}

/** Cordons and drains are shown as they are now, not as planned. */
function rowOf(preview: Preview, policy: Policy): Row {
  const { node, plan } = preview;
  const { cordon } = inspectNode({ node, policy }).record;
  const reasons = cordon?.reasons.filter(({ state }) => state !== "waiting") ?? [];
  const held = [
    ...FIELDS.flatMap((field) => [...plan.record.keys[field]].map(([key, { group }]) => ({ group, key }))),
    ...reasons.map(({ group = "", name }) => ({ group, key: `cordon ${name}` })),
  ];
  return {
    name: nameOf(node),
    groups: plan.groups,
    sync: nodeStatus(preview).sync,
    gates: plan.pendingTaints,
    cordoned: isCordoned(node),
    cordonReasons: [
      ...(isCordoned(node) && !cordon?.owned ? ["by someone else"] : []),
      ...reasons.map((reason) => describeReason(reason) + (reason.state ? " (overridden)" : "")),
    ],
    waiting: plan.waiting.filter(isCordon).map(({ reason, why }) => `${reason}: ${why}`),
    drain: cordon?.drain,
    orphaned: held.filter(({ group }) => plan.orphaned.includes(group)),
  };
}

function cellsOf({ name, groups, sync, gates, cordonReasons, waiting, drain, orphaned }: Row): string[] {
  const cells = [
    groups.join(),
    sync,
    [...new Set(gates.map(({ taint }) => taint))].join(),
    [...cordonReasons, ...waiting.map((why) => `waiting, ${why}`)].join("; "),
    [drain?.state, drain?.detail].filter(Boolean).join(": "),
    orphaned.map(({ group, key }) => `${key} (${group})`).join(),
  ];
  return [name, ...cells.map((cell) => cell || NONE)];
}
