/** `drover maintenance done`: says that Nodes are done. It edits only the request, and a sweep returns them. */

import type { Command } from "commander";
import { matchesGlob } from "../../../shared/api/syntax.ts";
import { DroverError } from "../../../shared/base/errors.ts";
import { sample } from "../../../shared/base/text.ts";
import { namesIn } from "../../../shared/engine/index.ts";
import { hasStatus } from "../../../shared/kube/api-error.ts";
import { guarded } from "../../../shared/kube/nodes.ts";
import { PATHS, pathOf } from "../../../shared/kube/paths.ts";
import { withoutKind } from "../../fleet.ts";
import { contextFor, examples } from "../../options.ts";
import { print } from "../../terminal.ts";
import type { ShownRequest } from "./requests.ts";
import { inRequestTerms, listRequests, noSuchRequest } from "./requests.ts";

const ATTEMPTS = 5;

export function doneCommand(parent: Command): void {
  const command = parent
    .command("done")
    .description("Return Nodes to service, or pass over those that still wait")
    .argument("<request>", "the request; it may be left out if the Nodes are in only one")
    .argument("[node...]", "names or globs (default: the request's Nodes that are drained now)")
    .addHelpText(
      "after",
      examples("drover maintenance done bios w-1", "drover maintenance done bios", "drover maintenance done w-1"),
    );
  command.action(async (first: string, rest: string[]) => {
    const { kube } = contextFor(command);
    for (let tries = 1; ; tries++) {
      const { request, patterns } = findTarget(await listRequests(kube), first, rest);
      const names = patterns.length > 0 ? namedIn(request, patterns) : drainedIn(request);
      const { metadata, spec } = request;
      const value = [...new Set([...(spec.done ?? []), ...names])].sort();
      const body = guarded(request, [{ op: "add", path: "/spec/done", value }]);
      try {
        await kube.request({
          method: "PATCH",
          path: pathOf(PATHS.requests, metadata.name ?? ""),
          body,
          as: "jsonPatch",
        });
        return print(
          `${metadata.name}: ${sample(names, names.length, 10)} marked as done; the next sweep takes that up`,
        );
      } catch (error) {
        if (!hasStatus(error, 409) || tries === ATTEMPTS) throw inRequestTerms(error);
      }
    }
  });
}

function findTarget(
  all: readonly ShownRequest[],
  first: string,
  rest: string[],
): { request: ShownRequest; patterns: string[] } {
  const named = all.find(({ metadata }) => metadata.name === first);
  if (named) return { request: named, patterns: rest.map(withoutKind) };
  const patterns = [first, ...rest].map(withoutKind);
  const [request, another] = all.filter(({ status }) =>
    status?.nodes?.some(({ name, phase }) => phase !== "Done" && matchesGlob(withoutKind(first), name)),
  );
  if (!request) throw noSuchRequest(first, all);
  if (!another) return { request, patterns };
  throw new DroverError(
    `${first} is in ${request.metadata.name} and in ${another.metadata.name}; name the request first`,
  );
}

function namedIn({ metadata, status }: ShownRequest, patterns: readonly string[]): string[] {
  if (!status?.nodes)
    throw new DroverError(
      `${metadata.name} has not begun, so it has no Nodes yet; edit spec.nodes, or wait for a sweep`,
    );
  const known = [...status.nodes.map(({ name }) => name), ...(status.unmatched ?? [])];
  return patterns.flatMap((pattern) => {
    const found = known.filter((name) => matchesGlob(pattern, name));
    if (found.length > 0) return found;
    throw new DroverError(`${metadata.name} has no Node ${pattern}; it has ${sample(known, known.length, 10)}`);
  });
}

function drainedIn({ metadata, status }: ShownRequest): string[] {
  const names = namesIn(status?.nodes ?? [], "Drained");
  if (names.length > 0) return names;
  throw new DroverError(`no Node of ${metadata.name} is drained now; name those that are to be passed over`);
}
