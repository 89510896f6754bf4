/** Groups from files. */

import { API_GROUP } from "../../api/keys.ts";
import { digText } from "../../base/json.ts";
import type { InputFile } from "../../files/files.ts";
import { findFiles, readInput, readTextFile } from "../../files/files.ts";
import { LIMITS } from "../../files/limits.ts";
import { parseResources, type Resource } from "../../files/resources.ts";
import type { Policy } from "../policy.ts";
import type { CompiledGroup } from "./groups.ts";
import { assemblePolicy, compileGroups } from "./groups.ts";
import { checkTextSize } from "./size.ts";

const { basename, dirname, join } = process.getBuiltinModule("node:path");

/** Files of Kustomize and Helm that stand beside resources, and need have no kind. */
const TOOL_FILE = /^(kustomization|Chart|requirements|(.*[-._])?values([-._].*)?)\.(ya?ml|json)$/;

/** Reads NodeGroups from files and folders. Invalid ones are in the result's `invalid`; an unreadable file throws. */
export function loadPolicy(...paths: string[]): Policy {
  return assemblePolicy(findFiles(paths).flatMap(compileFile));
}

export function compileFile(file: InputFile): CompiledGroup[] {
  return compileGroups(readPolicyFile(file));
}

/** What may be one of Drover's resources is never skipped, since a group that is not read counts as deleted. */
export function readPolicyFile({ path, isPipe }: InputFile): Resource[] {
  if (!isPipe && isChartTemplate(path) && !readTextFile(path).includes(`${API_GROUP}/`)) return [];
  const { text, source } = readInput(path, LIMITS.policyBytes);
  checkTextSize(text, source);
  const resources = parseResources(text, source);
  const mayBeOurs = ({ value }: Resource): boolean =>
    value.kind !== undefined || !!digText(value, "apiVersion")?.includes(API_GROUP);
  return TOOL_FILE.test(basename(path)) ? resources.filter(mayBeOurs) : resources;
}

/** It may have been cut off, and its groups would then count as deleted. */
export function isEmptyPolicyFile({ path, isPipe }: InputFile): boolean {
  if (isPipe || isChartTemplate(path) || TOOL_FILE.test(basename(path))) return false;
  return !/^[ \t]*(?!---|\.\.\.)[^\s#]/m.test(readTextFile(path));
}

function isChartTemplate(path: string): boolean {
  const chart = /^(.*?)(?:^|[\\/])templates(?:[\\/]|$)/.exec(dirname(path))?.[1];
  return chart !== undefined && process.getBuiltinModule("node:fs").existsSync(join(chart, "Chart.yaml"));
}
