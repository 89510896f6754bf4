/** `drover import --from-nodes`. */

import type { Command } from "commander";
import { nameOf } from "../../shared/api/node.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { formatFault } from "../../shared/base/fault.ts";
import { nearest } from "../../shared/base/spelling.ts";
import { plural, sample } from "../../shared/base/text.ts";
import { ignoreStatus } from "../../shared/kube/api-error.ts";
import { listAll } from "../../shared/kube/list.ts";
import { listNodes } from "../../shared/kube/nodes.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { compileGroup } from "../../shared/policy/compile/groups.ts";
import { runtimeFor } from "../options.ts";
import { readSnapshotFiles } from "../snapshot.ts";
import { complain, type DataFormat, printDocuments, tableRows, tell, toYaml, warn, wrap } from "../terminal.ts";
import type { Imported } from "./from-nodes.ts";
import { asMember, importPools } from "./from-nodes.ts";
import { BY_ROLE, type Member, poolsBy, suggestPools } from "./pools.ts";

const COMMENT_WIDTH = 110;
const MAX_KEYS_NAMED = 40;

export interface FromNodesFlags {
  by?: string;
  nodes?: string[];
  output: DataFormat;
}

export async function importFromNodes(command: Command, { by, nodes: paths, output }: FromNodesFlags): Promise<void> {
  const { kube } = runtimeFor(command);
  const members = (paths ? readSnapshotFiles(paths).nodes : await listNodes(kube)).map(asMember);
  const pools = by === undefined ? undefined : poolsBy(by, members);
  if (!by || !pools?.size) return suggest(members, by);

  const groups = importPools(by, pools);
  const faults = groups.flatMap(
    ({ name, resource }) => compileGroup({ value: resource, source: `group ${name}` }).faults,
  );
  if (faults.length > 0) throw new AggregateError(faults.map((fault) => new DroverError(formatFault(fault))));
  if (output === "json")
    printDocuments(
      groups.map(({ resource }) => resource),
      output,
    );
  else process.stdout.write(groups.map((group) => commentOn(group) + toYaml(group.resource)).join("---\n"));

  for (const group of groups) {
    tell(`group ${group.name}: ${plural(group.members, "Node")}`);
    for (const line of describeLeftOut(group)) tell(`  ${line}`, "dim");
    if (group.members === 1)
      warn(
        `group ${group.name} has one Node, so its template may hold keys that suit only that machine; read it through`,
      );
  }
  const pooled = new Set([...pools.values()].flat());
  const strays = members.filter((member) => !pooled.has(member)).map(({ name }) => name);
  const lack = by === BY_ROLE ? "no role" : `no label ${by}`;
  if (strays.length > 0)
    warn(`no group is made for ${plural(strays.length, "Node")} with ${lack}: ${sample(strays, strays.length)}`);
  const existing = paths ? [] : ((await ignoreStatus([403, 404], listAll(kube, PATHS.nodeGroups))) ?? []).map(nameOf);
  for (const { name } of groups.filter((group) => existing.includes(group.name)))
    warn(`the cluster has a group ${name} already, which applying this would replace; rename one of them`);
}

function suggest(members: readonly Member[], by: string | undefined): void {
  const rows = suggestPools(members);
  const guess = by && nearest(by, [...new Set(members.flatMap(({ labels }) => [...labels.keys()]))]);
  const problem = by ? `no Node has ${by === BY_ROLE ? "a role" : `the label ${by}`}` : "--by is missing";
  const remedy =
    rows.length > 0
      ? "choose what divides the fleet into pools:"
      : 'name a label from "kubectl get nodes --show-labels"';
  complain(`${problem}; ${guess ? `did you mean ${guess}? Or ` : ""}${remedy}`);
  for (const row of tableRows(rows)) tell(`  ${row}`);
}

function describeLeftOut({ leftOut }: Imported): string[] {
  return [...leftOut].map(([why, keys]) => `Left out, since ${why}: ${sample(keys, keys.length, MAX_KEYS_NAMED)}.`);
}

/** What Kubernetes manages would be the same list above every group, so only stderr has that. */
function commentOn(group: Imported): string {
  const lines = describeLeftOut(group).filter((line) => !line.includes("manages these"));
  return lines
    .flatMap((line) => wrap(line, COMMENT_WIDTH))
    .map((line) => `# ${line}\n`)
    .join("");
}
