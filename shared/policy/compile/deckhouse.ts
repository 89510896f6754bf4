/** Translates a Deckhouse NodeGroup into a native one. https://deckhouse.io/modules/node-manager/cr.html#nodegroup */

import { API_VERSION, DECKHOUSE } from "../../api/keys.ts";
import type { Fault } from "../../base/fault.ts";
import { dig, digText, isObject, type JsonObject } from "../../base/json.ts";
import { formatPath, type Path } from "../../files/place.ts";
import type { Resource } from "../../files/resources.ts";
import { besideTemplate, KEYS_BESIDE_TEMPLATE } from "../deckhouse.ts";
import { faultAt } from "./check.ts";

const NODE_TYPES = ["CloudEphemeral", "CloudPermanent", "CloudStatic", "Static"];

export function isDeckhouseGroup(value: JsonObject): boolean {
  return value.kind === "NodeGroup" && !!digText(value, "apiVersion")?.startsWith(`${DECKHOUSE.apiGroup}/`);
}

/** The native resource keeps the places of the original, and is validated like any other. */
export function translateDeckhouse(original: Resource): { resource: Resource; faults: Fault[] } {
  const { value, source, locate } = original;
  const name = dig(value, "metadata", "name");
  const nodeType = digText(value, "spec", "nodeType") ?? "";
  const template = dig(value, "spec", "nodeTemplate") ?? undefined;
  const faults: Fault[] = [];
  if (value.apiVersion !== `${DECKHOUSE.apiGroup}/v1`) {
    faults.push(
      faultAt(original, ["apiVersion"], `only ${DECKHOUSE.apiGroup}/v1 is read; export the group in that version`),
    );
  } else if (!NODE_TYPES.includes(nodeType)) {
    faults.push(faultAt(original, ["spec", "nodeType"], `must be one of ${NODE_TYPES.join(", ")}`));
  }
  const applied =
    nodeType === "CloudEphemeral"
      ? { appliedBy: "Provisioner", template }
      : { role: name, template: withKeys(template ?? {}, besideTemplate(name, nodeType)) };
  // Once the keys are merged into one template, nothing else tells which of them the group listed itself.
  const listed = KEYS_BESIDE_TEMPLATE.filter((key) =>
    ["labels", "annotations"].some((field) => digText(template, field, key) !== undefined),
  );
  const spec = {
    nodes: { matchLabels: { [DECKHOUSE.groupLabel]: name } },
    trustKubeletLabels: true,
    compatibility: "Deckhouse",
    ...applied,
    ...(listed.length > 0 && { lastAppliedKeys: listed }),
  };
  const resource: Resource = {
    value: { apiVersion: API_VERSION, kind: "NodeGroup", metadata: { name }, spec },
    source,
    locate: locate && ((path) => locate(originalPath(path))),
  };
  return { resource, faults };
}

/** Names a fault's field as the Deckhouse resource does. */
export function inDeckhouseTerms(fault: Fault): Fault {
  const field = fault.field?.startsWith("spec.template")
    ? fault.field.replace("template", "nodeTemplate")
    : formatPath(["metadata", "name"]);
  return { ...fault, field };
}

function originalPath([first, second, ...rest]: Path): Path {
  return first === "spec" && second === "template" ? ["spec", "nodeTemplate", ...rest] : ["metadata", "name"];
}

/** A template of the wrong type is passed on as it is, for validation to report. */
function withKeys(template: unknown, keys: Record<string, Record<string, string>>): unknown {
  if (!isObject(template)) return template;
  const merged = Object.entries(keys).map(([field, more]) => {
    const own = template[field] ?? {};
    return [field, isObject(own) ? { ...own, ...more } : own];
  });
  return { ...template, ...Object.fromEntries(merged) };
}
