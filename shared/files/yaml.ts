/** Parses YAML within limits. */
import { constructFromEvents, EVENT_ID, parseEvents, YAMLException } from "js-yaml";
import { DroverError } from "../base/errors.ts";
import { lineFinder } from "./encoding.ts";
import { REPLACEMENT_CHARACTER } from "./garbled.ts";
import { LIMITS, mebibytes } from "./limits.ts";
import { formatPath } from "./place.ts";
import { findLateMerge } from "./yaml-outline.ts";
import { kubernetesSchema } from "./yaml-schema.ts";

/** `firstLine` is the line of its file on which `text` starts. */
export function parseYaml(text: string, source: string, firstLine = 1): unknown[] {
  if (text.length > LIMITS.yamlBytes) {
    throw new DroverError(`${source}: is over the limit of ${mebibytes(LIMITS.yamlBytes)} for YAML; use JSON`);
  }
  try {
    const events = parseEvents(text, { maxDepth: LIMITS.depth });
    const options = { source: text, schema: kubernetesSchema(), maxTotalMergeKeys: LIMITS.aliasedValues };
    const documents = constructFromEvents(events, options);
    const alias = events.find((event) => event.type === EVENT_ID.ALIAS);
    if (alias && expandedSize(documents, new Map(), 0) > events.length + text.length / 64 + LIMITS.aliasedValues) {
      YAMLException.throwAt(text, alias.anchorStart, `aliases loop, or expand past ${LIMITS.aliasedValues} values`);
    }
    const late = findLateMerge(events, text);
    if (!late) return documents;
    throw new DroverError(
      `${source}:${lineFinder(text)(late.offset) + firstLine - 1}: this merge key sets ${formatPath([late.key])} again, and YAML readers differ on which value wins; write one << first in the mapping, so that the keys after it win`,
    );
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = (error.mark?.line ?? 0) + firstLine;
    const around = text.slice(Math.max(0, (error.mark?.position ?? 0) - 200), (error.mark?.position ?? 0) + 80);
    throw new DroverError(`${source}:${line}: ${error.reason}; ${remedyFor(error.reason, around)}`);
  }
}

function remedyFor(reason: string, around: string): string {
  if (reason.includes("duplicated")) return "a key is repeated, so keep one of the two";
  if (reason.includes("tab")) return "indent with spaces";
  if (reason.includes("unidentified alias")) return 'define its anchor first, or quote a glob that starts with "*"';
  if (/alias(es)? loop|merge|nesting|depth/i.test(reason)) return "write the values out, with less nesting";
  if (around.includes(REPLACEMENT_CHARACTER)) return "a byte near it is not UTF-8, so save the file as UTF-8";
  if (around.includes("\u00a0")) return "replace the no-break spaces near it with plain ones";
  if (around.includes("```")) return "remove the Markdown fence";
  if (/^[ \t]*\/[/*]/m.test(around)) return "remove the comment, since JSON has none and YAML's start with #";
  return "check the indentation, brackets and quotes on this line and the one before";
}

/** Aliased values are shared, so remembering each one's size keeps this linear in the text. */
function expandedSize(value: unknown, sizes: Map<object, number>, depth: number): number {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? 1 + value.length / 64 : 1;
  const known = sizes.get(value);
  if (known !== undefined) return known;
  sizes.set(value, Number.POSITIVE_INFINITY);
  if (depth > LIMITS.depth) return Number.POSITIVE_INFINITY;
  const size = Object.values(value).reduce<number>((sum, item) => sum + expandedSize(item, sizes, depth + 1), 1);
  sizes.set(value, size);
  return size;
}
