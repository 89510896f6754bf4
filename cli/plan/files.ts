/** What the files of a plan hold. They are read once, since one of them may be a pipe. */

import { formatFault } from "../../shared/base/fault.ts";
import type { JsonObject } from "../../shared/base/json.ts";
import { digText } from "../../shared/base/json.ts";
import { sample } from "../../shared/base/text.ts";
import { describeWorkload, isController, isWholeController } from "../../shared/engine/index.ts";
import { findFiles } from "../../shared/files/files.ts";
import type { Resource } from "../../shared/files/resources.ts";
import { workloadsAmong } from "../../shared/files/workloads.ts";
import { readPolicyFile } from "../../shared/policy/compile/files.ts";
import { type CompiledGroup, compileGroups } from "../../shared/policy/compile/groups.ts";
import { categorize } from "../../shared/policy/compile/kinds.ts";

export interface PlanFiles {
  compiled: CompiledGroup[];
  /** The workloads, which lie over the cluster's. */
  controllers: JsonObject[];
  notes: string[];
  warnings: string[];
}

export function readPlanFiles(paths: readonly string[]): PlanFiles {
  const byFile = findFiles(paths).map(readPolicyFile);
  const compiled = byFile.flatMap(compileGroups);
  const resources = byFile.flat();
  const requests = new Set(resources.filter((one) => categorize(one) === "request").map(({ source }) => source));
  const found = resources.filter(({ value }) => isController(value));
  const isWhole = ({ value }: Resource): boolean => isWholeController(value);
  const { workloads, faults } = workloadsAmong(found.filter(isWhole));
  const names = workloads.objects.map(nameOf);
  return {
    compiled,
    controllers: workloads.objects,
    warnings: faults,
    notes: [
      // A request acts only from the cluster.
      ...[...requests].map(
        (source) =>
          `${source} holds a NodeMaintenance, which -f does not plan; add it to --nodes, or play it in a test`,
      ),
      ...(names.length > 0
        ? [`this plan takes ${sample(names, names.length, 10)} from the files, as if applied before the groups`]
        : []),
      ...found.filter((one) => !isWhole(one)).map(describePatch),
    ],
  };
}

function nameOf(controller: JsonObject): string {
  const [name = "", namespace = "default"] = ["name", "namespace"].map((field) =>
    digText(controller, "metadata", field),
  );
  return describeWorkload({ kind: digText(controller, "kind") ?? "", namespace, name });
}

function describePatch({ value, source, locate }: Resource): string {
  const message = `${nameOf(value)} lacks a selector or an image, so it is taken for a patch, and left out; plan what "kubectl kustomize" prints`;
  return formatFault({ source, line: locate?.([])?.line, field: "", message });
}
