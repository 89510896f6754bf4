/** Groups for a fleet as it stands. Applying them changes no label and no taint. */

import { API_VERSION, ROLE_PREFIX, roleOf, splitTaintId } from "../../shared/api/keys.ts";
import type { Node, Taint } from "../../shared/api/node.ts";
import { nameOf } from "../../shared/api/node.ts";
import type { JsonObject } from "../../shared/base/json.ts";
import { append } from "../../shared/base/lists.ts";
import { inspectNode } from "../../shared/engine/index.ts";
import { createPolicy } from "../../shared/policy/policy.ts";
import { findGrantedLabel } from "../../shared/policy/trust.ts";
import { isManagedLabelKey, isManagedTaintKey } from "./managed-keys.ts";
import { BY_ROLE, type Member } from "./pools.ts";

const ZONE_LABEL = "topology.kubernetes.io/zone";

export interface Imported {
  name: string;
  resource: JsonObject;
  members: number;
  /** The keys that the group does not set, by the reason. */
  leftOut: Map<string, string[]>;
}

/** What a group has set stays that group's, and selectors do not see it. */
export function asMember(node: Node): Member {
  const { base, live } = inspectNode({ node, policy: createPolicy([]) });
  const own = (field: "labels" | "taints"): Map<string, string> =>
    new Map([...base[field]].filter(([key, value]) => live[field].get(key) === value));
  const reported = Object.values(node.status?.nodeInfo ?? {}).filter((value) => typeof value === "string");
  return { name: nameOf(node), reported, labels: base.labels, own: { labels: own("labels"), taints: own("taints") } };
}

export function importPools(by: string, pools: ReadonlyMap<string, readonly Member[]>): Imported[] {
  const taken = new Set<string>();
  return [...pools].map(([value, members]) => {
    const name = freeName(value, taken);
    const leftOut = new Map<string, string[]>();
    const [labels, taints] = (["labels", "taints"] as const).map((field) =>
      sharedKeys(field, { by, members, leftOut }),
    );
    const role = labels?.find(([key, text]) => key.startsWith(ROLE_PREFIX) && text === "");
    const template = {
      labels: nonEmpty(
        labels?.filter((entry) => entry !== role),
        Object.fromEntries,
      ),
      taints: nonEmpty(taints, (all) => all.map(([id, text]) => asTaint(id, text))),
    };
    const zones = new Set(members.map((member) => member.labels.get(ZONE_LABEL)));
    const spec = {
      nodes: by === BY_ROLE ? { roles: [value] } : { matchLabels: { [by]: value } },
      adopt: true,
      deletionPolicy: "Withdraw",
      rollout: {
        maxNodes: "10%",
        soak: "5m",
        topologyKey: zones.size > 1 && !zones.has(undefined) ? ZONE_LABEL : undefined,
      },
      role: role?.[0].slice(ROLE_PREFIX.length),
      template: (template.labels ?? template.taints) && template,
    };
    const resource = JSON.parse(
      JSON.stringify({ apiVersion: API_VERSION, kind: "NodeGroup", metadata: { name }, spec }),
    );
    return { name, resource, members: members.length, leftOut };
  });
}

function nonEmpty<T, R>(items: T[] | undefined, shape: (items: T[]) => R): R | undefined {
  return items?.length ? shape(items) : undefined;
}

function asTaint(id: string, value: string): Taint {
  const { key, effect } = splitTaintId(id);
  return { key, value: value || undefined, effect };
}

interface Pool {
  by: string;
  members: readonly Member[];
  leftOut: Imported["leftOut"];
}

function sharedKeys(field: "labels" | "taints", { by, members, leftOut }: Pool): [key: string, value: string][] {
  const keys = [...new Set(members.flatMap(({ own }) => [...own[field].keys()]))].sort();
  return keys.flatMap((key): [string, string][] => {
    const values = new Set(members.map(({ own }) => own[field].get(key)));
    const [value = ""] = values;
    const selects = field === "labels" && (by === BY_ROLE ? roleOf(key, value) !== undefined : key === by);
    const why = selects ? undefined : whyLeftOut(field, key, values, members);
    if (why) append(leftOut, why, key);
    return selects || why ? [] : [[key, value]];
  });
}

function whyLeftOut(
  field: "labels" | "taints",
  key: string,
  values: ReadonlySet<string | undefined>,
  members: readonly Member[],
): string | undefined {
  const [value = ""] = values;
  if (field === "labels" && findGrantedLabel({ labels: { [key]: value } }))
    return "a kubelet could then claim a privilege";
  if (field === "labels" ? isManagedLabelKey(key) : isManagedTaintKey(splitTaintId(key).key))
    return "Kubernetes, a cloud or an autoscaler manages these";
  if (values.size > 1) return "the Nodes differ in these";
  if (field === "labels" && members.every(({ reported }) => reported.some((text) => comesFrom(value, text))))
    return "these repeat status.nodeInfo, in which a later Node may differ";
  return members.some(({ name }) => name === value) ? "these name one Node" : undefined;
}

/** A label cannot hold the "+" or the spaces of what is reported, and may have only the start of a version, such as "1.31". */
function comesFrom(value: string, reported: string): boolean {
  const wordsOf = (text: string): string =>
    text
      .toLowerCase()
      .replace(/\bv(?=\d)/g, "")
      .replace(/[^a-z0-9]+/g, " ")
      .trim();
  const version = /\d+\.\d.*/.exec(reported)?.[0] ?? "";
  const isItsStart = /^v?\d+\.\d/.test(value) && `${wordsOf(version)} `.startsWith(`${wordsOf(value)} `);
  return !!value && (wordsOf(value) === wordsOf(reported) || isItsStart);
}

/** A label's value may have capitals and underscores, which a name may not. */
function freeName(value: string, taken: Set<string>): string {
  const plain = value.toLowerCase().replace(/[^a-z0-9]+/g, "-") || "unnamed";
  let name = plain;
  for (let number = 2; taken.has(name); number++) name = `${plain}-${number}`;
  taken.add(name);
  return name;
}
