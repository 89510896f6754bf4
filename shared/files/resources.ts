/** Finds the Kubernetes objects in a text: YAML or JSON, one document or many, bare or in a List. */

import { DroverError } from "../base/errors.ts";
import { digText, isObject, type JsonObject } from "../base/json.ts";
import { once } from "../base/once.ts";
import { dropByteOrderMarks, lineFinder } from "./encoding.ts";
import { parseJsonValues } from "./json.ts";
import { LIMITS } from "./limits.ts";
import type { Path, Place } from "./place.ts";
import { parseYaml } from "./yaml.ts";
import { placeFinder } from "./yaml-outline.ts";

export interface Resource {
  value: JsonObject;
  /** The file, or what stands for one. */
  source: string;
  locate?(path: Path): Place;
}

type Locate = (path: Path) => Place;

/** Lenient, since a List that was taken for some other kind would drop its items in silence. */
const LIST_SUFFIX = /list\W{0,3}$/i;

export function parseResources(content: string, source: string): Resource[] {
  const text = dropByteOrderMarks(content);
  const resources: Resource[] = [];

  function collect(value: unknown, locate: Locate, implied: JsonObject = {}): void {
    if (value === null) return;
    if (resources.length >= LIMITS.objectsInFile)
      throw new DroverError(
        `${source}: holds more than the limit of ${LIMITS.objectsInFile} objects; split it, or check the path`,
      );
    const within =
      (...prefix: Path): Locate =>
      (path) =>
        locate([...prefix, ...path]);
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) collect(item, within(index));
    } else if (!isObject(value)) {
      throw new DroverError(
        `${source}:${locate([]).line}: this is no Kubernetes object; start it with apiVersion and kind`,
      );
    } else if (isList(value)) {
      // The API server leaves the kind off the items of a typed list.
      const kind = kindOf(value).replace(LIST_SUFFIX, "");
      const typed = kind ? { apiVersion: value.apiVersion, kind } : {};
      for (const [index, item] of (value.items ?? []).entries()) collect(item, within("items", index), typed);
    } else {
      resources.push({ value: value.kind ? value : { ...implied, ...value }, source, locate });
    }
  }

  const values = parseJsonValues(text);
  if (values) {
    const lineAt = once(() => lineFinder(text));
    for (const { value, start, end, repeatsKey } of values) {
      // JSON is YAML, and the YAML parser knows places.
      if (repeatsKey) parseYaml(text.slice(start, end), source, lineAt()(start));
      const finder = once(() => placeFinder(text.slice(start, end), lineAt()(start)));
      collect(value, (path) => finder()([0, ...path]));
    }
  } else if (/^\s*\{/.test(text) && text.includes("\n==== START logs for container ")) {
    throw new DroverError(
      `${source}: is the output of "kubectl cluster-info dump", which mixes objects with logs; run "kubectl get nodes,pods,deploy,sts,ds,cronjobs,jobs,runtimeclasses,pv,pvc -A -o json" instead`,
    );
  } else {
    const finder = once(() => placeFinder(text));
    for (const [index, value] of parseYaml(text, source).entries())
      collect(value, (path) => finder()([index, ...path]));
  }
  return resources;
}

function isList(value: JsonObject): value is JsonObject & { items: unknown[] | null } {
  return LIST_SUFFIX.test(kindOf(value) || "List") && (Array.isArray(value.items) || value.items === null);
}

function kindOf(value: JsonObject): string {
  return (digText(value, "kind") ?? "").normalize("NFKC").trim();
}
