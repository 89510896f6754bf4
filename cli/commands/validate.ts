/** `drover validate`: every fault in policy files. */

import type { Command } from "commander";
import { DroverError } from "../../shared/base/errors.ts";
import { formatFault } from "../../shared/base/fault.ts";
import { plural } from "../../shared/base/text.ts";
import { findFiles } from "../../shared/files/files.ts";
import type { Resource } from "../../shared/files/resources.ts";
import { adviseOn } from "../../shared/policy/compile/advice.ts";
import { readPolicyFile } from "../../shared/policy/compile/files.ts";
import { assemblePolicy, type CompiledGroup, compileGroups } from "../../shared/policy/compile/groups.ts";
import { categorize, checkType } from "../../shared/policy/compile/kinds.ts";
import { checkNodeClass, checkNodeSet } from "../../shared/policy/compile/node-sets.ts";
import { checkRequest } from "../../shared/policy/compile/requests.ts";
import { describeFaults } from "../../shared/policy/policy.ts";
import { examples, filesOption, settingsFor } from "../options.ts";
import { beStrict } from "../strict.ts";
import { complain, print, warn } from "../terminal.ts";
import { describeTies } from "../ties.ts";

export function validateCommand(program: Command): void {
  program
    .command("validate")
    .description("Check policy files, and name every fault with its file, line and field")
    .argument("[path...]", "more files, as a shell's glob gives them")
    .addOption(filesOption("policy file, folder or - (repeatable)"))
    .option("--strict", "exit with 1 on any warning")
    .addHelpText("after", examples("drover validate -f policy/", "kustomize build . | drover validate -f -"))
    .action((more: string[], { strict }: { strict?: boolean }, command: Command) => {
      const paths = settingsFor(command, more).policyFiles;
      if (paths.length === 0) throw new DroverError("nothing to validate; name policy files with -f");
      validate(paths);
      if (strict) beStrict(paths);
    });
}

const CHECKS = { NodeClass: checkNodeClass, NodeSet: checkNodeSet, NodeMaintenance: checkRequest };

function validate(paths: readonly string[]): void {
  const compiled: CompiledGroup[] = [];
  const others: Resource[] = [];
  for (const file of findFiles(paths)) {
    try {
      const resources = readPolicyFile(file);
      for (const group of compileGroups(resources)) compiled.push(group);
      others.push(...resources.filter((resource) => ["classOrSet", "request"].includes(categorize(resource))));
    } catch (error) {
      // One unreadable file must not hide the faults of the next.
      if (!(error instanceof DroverError)) throw error;
      complain(error.message);
    }
  }
  const policy = assemblePolicy(compiled);
  const { groups } = policy;
  const faults = others.flatMap((resource) => [
    ...checkType(resource),
    ...CHECKS[resource.value.kind as keyof typeof CHECKS](resource).faults,
  ]);
  for (const fault of [...describeFaults(policy), ...faults.map(formatFault)]) complain(fault);
  for (const advice of adviseOn(compiled)) warn(formatFault(advice));
  for (const tie of describeTies(policy)) warn(tie);
  if (process.exitCode) return;
  if (groups.length + others.length === 0) warn(`${paths.join(", ")} holds no NodeGroup, NodeClass or NodeSet`);
  print(
    `valid: ${plural(groups.length, "NodeGroup")}${others.length > 0 ? `, ${plural(others.length, "other resource")}` : ""}`,
  );
}
