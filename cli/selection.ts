/** Chooses Nodes by name, glob, label, group and role. A slip is an error before anything is written. */

import type { Command } from "commander";
import { fieldsOf } from "../shared/api/fields.ts";
import { type Node, nameOf } from "../shared/api/node.ts";
import { matchesGlob } from "../shared/api/syntax.ts";
import { DroverError } from "../shared/base/errors.ts";
import { nearest } from "../shared/base/spelling.ts";
import { plural, sample } from "../shared/base/text.ts";
import { inspectNode, memberNames } from "../shared/engine/index.ts";
import type { Policy } from "../shared/policy/policy.ts";
import { canAsk, confirm } from "./confirm.ts";
import { type Fleet, readNamed, withoutKind } from "./fleet.ts";
import { parseLabelSelector } from "./label-selector.ts";
import { commaSeparated, filledIn, repeated } from "./options.ts";
import { checkRoles, parseRoles, rolesOf } from "./roles.ts";

export interface SelectionFlags {
  selector?: string[];
  group?: string[];
  role?: string[];
  exclude?: string[];
  excludeRole?: string[];
  all?: boolean;
}

export function withSelection(command: Command): Command {
  return command
    .argument("[node...]", "names or globs")
    .option(
      "-l, --selector <selector>",
      "only Nodes with these labels, in kubectl's syntax",
      (text, earlier?: string[]) => repeated(filledIn(text), earlier),
    )
    .option("--group <names>", "only members of one of these groups", commaSeparated)
    .option("--role <roles>", "only Nodes with one of these roles", parseRoles)
    .option("--exclude <nodes>", "leave out these names or globs", commaSeparated)
    .option("--exclude-role <roles>", "leave out Nodes with these roles", parseRoles)
    .option("--all", "every Node");
}

/**
 * For a command that writes: it needs a selection, and one that finds something. A person is shown what they did not
 * name.
 */
export async function selectForWrite(command: Command): Promise<{ fleet: Fleet; chosen: Node[] }> {
  const { selector, group, role, exclude, excludeRole, all } = command.opts<SelectionFlags>();
  if (command.args.length === 0 && !(selector || group || role || exclude || excludeRole || all)) {
    throw new DroverError("no Node is selected; give names, -l, --group, --role, --exclude, --exclude-role or --all");
  }
  // A slip in a role or an exclusion shows only against the whole fleet.
  const fleet = await readNamed(command, role || exclude || excludeRole || all ? [] : command.args);
  const chosen = selectNodes(command, fleet);
  if (chosen.length === 0) throw new DroverError('the selection matches no Node; try it with "drover nodes"');
  const { yes, dryRun } = command.opts<{ yes?: boolean; dryRun?: boolean }>();
  const isUnseen = all || chosen.length > Math.max(1, command.args.length);
  if (isUnseen && !yes && !dryRun && canAsk()) {
    const names = sample(chosen.map(nameOf), chosen.length);
    await confirm(
      `${command.name() === "start" ? "start maintenance on" : command.name()} ${plural(chosen.length, "Node")} of ${fleet.nodes.length} (${names})?`,
    );
  }
  return { fleet, chosen };
}

export function selectNodes(command: Command, { nodes, policy }: Pick<Fleet, "nodes" | "policy">): Node[] {
  const { selector = [], group, role, exclude = [], excludeRole = [] } = command.opts<SelectionFlags>();
  const labelTests = selector.map(parseLabelSelector);
  const named = command.args.length > 0 ? findNamed(command.args, nodes) : undefined;
  const excluded = findNamed(exclude, nodes);
  for (const name of group ?? []) checkGroup(name, policy);
  checkRoles([...(role ?? []), ...excludeRole], nodes);

  return nodes.filter((node) => {
    const roles = rolesOf(node);
    return (
      (named?.has(node) ?? true) &&
      !excluded.has(node) &&
      (role?.some((name) => roles.includes(name)) ?? true) &&
      !excludeRole.some((name) => roles.includes(name)) &&
      labelTests.every((test) => test(fieldsOf(node).labels)) &&
      (!group || memberNames(inspectNode({ node, policy })).some((name) => group.includes(name)))
    );
  });
}

export function findNamed(patterns: readonly string[], nodes: readonly Node[]): Set<Node> {
  return new Set(
    patterns.flatMap((typed) => {
      const pattern = withoutKind(typed);
      const found = nodes.filter((node) => matchesGlob(pattern, nameOf(node)));
      if (found.length > 0) return found;
      throw new DroverError(
        `no Node matches "${pattern}"; ${suggest(pattern, nodes.map(nameOf)) ?? '"drover nodes" lists them'}`,
      );
    }),
  );
}

function suggest(word: string, known: Iterable<string>): string | undefined {
  const guess = nearest(word, known);
  return guess && `did you mean ${guess}?`;
}

export function checkGroup(name: string, policy: Policy): void {
  if (policy.group(name)) return;
  if (policy.stateOf(name) === "frozen")
    throw new DroverError(`group ${name} is invalid, so its members are unknown; mend it first`);
  const names = policy.groups.map((group) => group.name);
  throw new DroverError(
    `there is no group ${name}; ${suggest(name, names) ?? `the groups are ${names.join(", ") || "none"}`}`,
  );
}
