/** `drover import`: groups for a fleet as it stands, or for Deckhouse's groups, whose names and keys they keep. */

import type { Command } from "commander";
import { DroverError } from "../../shared/base/errors.ts";
import { formatFault } from "../../shared/base/fault.ts";
import { ignoreNotFound } from "../../shared/kube/api-error.ts";
import type { KubeClient } from "../../shared/kube/client.ts";
import { listAll } from "../../shared/kube/list.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { dropNulls } from "../../shared/policy/compile/check.ts";
import { compileGroup } from "../../shared/policy/compile/groups.ts";
import type { StoredGroup } from "../../shared/reconcile/policy-source.ts";
import type { FromNodesFlags } from "../import/run.ts";
import { importFromNodes } from "../import/run.ts";
import { examples, filesOption, filledIn, outputOption, repeated, runtimeFor } from "../options.ts";
import { complain, printDocuments } from "../terminal.ts";

export function importCommand(program: Command): void {
  const command = program
    .command("import")
    .description("Print groups for the Nodes as they are, or for Deckhouse's groups")
    .option("--from-nodes", "make a group for each pool of Nodes, from the labels and taints that they share")
    .option("--by <label>", 'the label that names a Node\'s pool, or "roles" (default: suggest some)', filledIn)
    .option("--nodes <path>", "with --from-nodes, Nodes from a file, folder or - (repeatable)", repeated)
    .addOption(filesOption("file, folder or - with Deckhouse NodeGroups (repeatable; default: the cluster's)"))
    .addOption(outputOption("yaml", "json"))
    .addHelpText(
      "after",
      examples(
        "drover import --from-nodes --by eks.amazonaws.com/nodegroup > policy/groups.yaml",
        "drover import > policy.yaml",
        "drover import -f deckhouse/ | kubectl apply -f -",
      ),
    );
  command.action(async (flags: FromNodesFlags & { fromNodes?: boolean; filename?: string[] }) => {
    const { fromNodes, by, nodes, filename, output } = flags;
    if (fromNodes && filename)
      throw new DroverError("-f names Deckhouse groups; with --from-nodes, name a file with --nodes");
    if (fromNodes) return importFromNodes(command, flags);
    if (by ?? nodes) throw new DroverError("--by and --nodes belong to --from-nodes; add that");
    const { kube, settings, policySource } = runtimeFor(command);
    const compiled =
      settings.policyFiles.length > 0
        ? (await policySource(kube)).compiled
        : (await listDeckhouseGroups(kube)).map((value) =>
            compileGroup({ value, source: `nodegroups.deckhouse.io/${value.metadata.name}` }),
          );
    const imported = compiled.filter(({ deckhouse }) => deckhouse);
    if (imported.length === 0)
      throw new DroverError("there is no deckhouse.io NodeGroup to import; check -f or --context");
    const native = imported.filter(({ group }) => group).map(({ resource }) => dropNulls(resource.value, false));
    printDocuments(native, output);
    for (const fault of imported.flatMap(({ faults }) => faults)) complain(formatFault(fault));
  });
}

async function listDeckhouseGroups(kube: KubeClient): Promise<StoredGroup[]> {
  const groups = await ignoreNotFound(listAll<StoredGroup>(kube, PATHS.deckhouseGroups));
  if (groups) return groups;
  throw new DroverError(
    "the cluster has no deckhouse.io/v1 NodeGroup resource; choose Deckhouse's cluster with --context, or name exported groups with -f",
  );
}
