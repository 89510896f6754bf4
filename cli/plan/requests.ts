/** A request acts only from the cluster, so one among a policy's files has no part in a plan. */

import { findFiles, readTextFile } from "../../shared/files/files.ts";
import { readPolicyFile } from "../../shared/policy/compile/files.ts";
import { categorize } from "../../shared/policy/compile/kinds.ts";

export function describeRequestsIn(policyFiles: readonly string[]): string[] {
  return (policyFiles.length > 0 ? findFiles(policyFiles) : [])
    .filter(({ path, isPipe }) => !isPipe && readTextFile(path).includes("NodeMaintenance"))
    .filter((file) => readPolicyFile(file).some((resource) => categorize(resource) === "request"))
    .map(
      ({ path }) => `${path} holds a NodeMaintenance, which -f does not plan; add it to --nodes, or play it in a test`,
    );
}
