/** Reads `drover.dev/state` as it is stored, so that what the simulator tells does not depend on the engine's types. */

import type { Field } from "../api/fields.ts";
import { STATE_ANNOTATION } from "../api/keys.ts";
import type { Node } from "../api/node.ts";
import type { Rollout } from "../policy/schema/rollout.ts";

export interface StoredKey {
  value: string;
  group: string;
  was?: string;
  mark?: string;
  part?: string;
  under?: StoredKey;
}

export interface StoredGroup {
  withdraw?: true;
  pace?: Rollout;
  turn?: { since: string; soakOnly?: true };
  conditions?: Record<string, { on?: true; revision?: string }>;
}

export interface StoredRecord extends Partial<Record<Field, Record<string, StoredKey>>> {
  groups?: Record<string, StoredGroup>;
  cordon?: { reasons?: { source: string; group?: string; name: string; state?: string }[]; drain?: { state: string } };
  eviction?: { progress?: { state: string } };
}

const parsed = new WeakMap<Node, StoredRecord>();

/** A record that is absent, or is no JSON, is empty. */
export function storedRecordOf(node: Node): StoredRecord {
  const record = parsed.get(node) ?? parse(node.metadata.annotations?.[STATE_ANNOTATION]);
  parsed.set(node, record);
  return record;
}

function parse(text = "{}"): StoredRecord {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
