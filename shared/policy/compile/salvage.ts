/** Reads what it can of an invalid group: whom it may match, and the limits that protect them. */

import { keyInPath } from "../../api/field-path.ts";
import { DECKHOUSE, ROLE_PREFIX, roleOf } from "../../api/keys.ts";
import { dig, digList, digText, isObject } from "../../base/json.ts";
import { DEFAULT_BUDGET } from "../defaults.ts";
import type { InvalidGroup } from "../policy.ts";
import { type CloudAction, cloudAction, drainSchema } from "../schema/cordon.ts";
import { excludeSchema } from "../schema/node-group.ts";
import { limitSchema, qualifiedName } from "../schema/parts.ts";
import { selectorSchema } from "../schema/selector.ts";
import { dropNulls } from "./check.ts";
import { isTooLarge } from "./size.ts";

export function salvage(whole: unknown): Omit<InvalidGroup, "name" | "faults"> {
  const sections = Object.entries(isObject(whole) ? whole : {});
  const spec = Object.fromEntries(sections.map(([name, section]) => [name, isTooLarge(section) ? {} : section]));
  const cordon = dig(spec, "cordon");
  const priority = dig(spec, "priority") ?? 0;
  const labels = Object.entries(dig(spec, "template", "labels") ?? {});
  const conditional = digList(spec, "conditionalTemplates").flatMap((entry) => digList(entry, "template", "taints"));
  const taints = [...digList(spec, "template", "taints"), ...conditional, ...digList(spec, "startupTaints")];
  // A taint in kubectl's short form is a fault, but its key is plain.
  const keys = taints.flatMap((taint) =>
    typeof taint === "string" ? taint.split(/[=:]/, 1) : (digText(taint, "key") ?? []),
  );
  return {
    nodes: selectorSchema.safeParse(dropNulls(dig(spec, "nodes"), true)).data ?? {},
    exclude: excludeSchema.safeParse(dropNulls(dig(spec, "exclude"), true)).data ?? [],
    observing: dig(spec, "mode") === "Observe",
    priority: typeof priority === "number" ? priority : undefined,
    roles: [
      digText(spec, "role"),
      ...labels.map(([key, value]) => roleOf(key, typeof value === "string" ? value : "")),
    ].filter((role) => role !== undefined),
    taintKeys: dig(spec, "compatibility") ? [...keys, DECKHOUSE.joinTaint] : keys,
    cordon: cordon ? salvageCordon(cordon) : undefined,
    words: wordsIn(spec, new Set()),
  };
}

/** Its own cleanup names what it wants gone, and an inventory's names are no keys. */
function wordsIn(value: unknown, words: Set<string>): Set<string> {
  if (typeof value === "string") words.add(keyInPath(value)?.key ?? value).add(ROLE_PREFIX + value);
  if (Array.isArray(value)) for (const item of value) wordsIn(item, words);
  for (const [key, item] of Object.entries(isObject(value) ? value : {})) {
    if (!["removeLabels", "removeAnnotations", "map", "names"].includes(key)) wordsIn(item, words.add(key));
  }
  return words;
}

function salvageCordon(cordon: unknown): InvalidGroup["cordon"] {
  const choice = (event: string): CloudAction | undefined =>
    cloudAction.safeParse(dig(cordon, "cloudEvents", event)).data;
  return {
    maxUnavailable: limitSchema.safeParse(dig(cordon, "maxUnavailable")).data ?? DEFAULT_BUDGET,
    topologyKey: qualifiedName.safeParse(dig(cordon, "topologyKey")).data,
    drain: drainSchema.safeParse(dropNulls(dig(cordon, "drain"), false)).data,
    waitsToStart:
      [["startWhen"], ["drain", "startWhen"]].some((path) => dig(cordon, ...path) !== undefined) || undefined,
    cloudEvents: {
      interruption: choice("interruption"),
      rebalance: choice("rebalance"),
      scheduledChange: choice("scheduledChange"),
    },
  };
}
