/** Reads what the groups' rollouts remember, and the earlier revisions that they refer to. */

import * as z from "zod/mini";
import { setOrDelete } from "../../api/fields.ts";
import { API_GROUP } from "../../api/keys.ts";
import { mapLimited } from "../../base/async.ts";
import { DroverError, messageOf } from "../../base/errors.ts";
import { dig, isObject, tryParseJson } from "../../base/json.ts";
import { NoClusterError } from "../../kube/access.ts";
import type { KubeClient } from "../../kube/client.ts";
import { getConfigMap, textIn } from "../../kube/config-map.ts";
import { ROLLOUTS_NAME } from "../../kube/paths.ts";
import { getRevisionData, type RevisionId, revisionName } from "../../kube/revisions.ts";
import { compileGroup } from "../../policy/compile/groups.ts";
import type { Policy } from "../../policy/policy.ts";
import { revisionOf } from "../../policy/revision.ts";
import type { RolloutState } from "../../policy/rollout-state.ts";
import { revisionsInUse, type StoredRollouts, withRollouts } from "../../policy/rollouts.ts";
import type { NodeGroupSpec } from "../../policy/schema/node-group.ts";
import { type Access, withPause } from "./pause.ts";

export const ROLLOUTS_VERSION = 1;

const text = z.string();
export const strandedWorkload = z.lazy(() => z.object({ workload: text, node: text, demands: text, why: text }));
/** Fields that a newer release adds are kept. */
const stateSchema = z.lazy(() =>
  z.looseObject({
    revision: text,
    finished: z.optional(text),
    earlier: z.optional(text),
    recent: z.optional(z.array(z.object({ revision: text, until: text }))),
    since: z.optional(text),
    passed: z.optional(z.boolean()),
    halted: z.optional(z.enum(["Held", "Stalled", "Deserted"])),
    heldOn: z.optional(z.array(text)),
    withheld: z.optional(z.array(text)),
    stranded: z.optional(z.array(strandedWorkload)),
    undone: z.optional(text),
    failed: z.optional(z.array(z.object({ name: text, uid: text, why: z.optional(text) }))),
    accepted: z.optional(z.object({ nodes: z.array(text), workloads: z.array(text) })),
  }),
);

export function parseRolloutState(json: unknown): RolloutState | undefined {
  return stateSchema.safeParse(json).data;
}

/** A group's entry that is damaged counts as absent, and costs no other group its own. */
export function parseRollouts(stored: string | undefined): Map<string, RolloutState> {
  const json = tryParseJson(stored);
  const [version, groups] = [dig(json, "version"), dig(json, "groups")];
  if (typeof version === "number" && version > ROLLOUTS_VERSION)
    throw new DroverError(`the ConfigMap ${ROLLOUTS_NAME} has a newer format; upgrade Drover`);
  const states = new Map<string, RolloutState>();
  for (const [name, entry] of Object.entries(isObject(groups) ? groups : {}))
    setOrDelete(states, name, parseRolloutState(entry));
  return states;
}

/** `undefined` if there is no cluster. Throws if it cannot be read. */
export async function readRollouts(kube: KubeClient, policy: Policy): Promise<StoredRollouts | undefined> {
  try {
    const states = parseRollouts(textIn(await getConfigMap(kube, ROLLOUTS_NAME)));
    const specs = new Map<string, NodeGroupSpec>();
    await mapLimited(revisionsInUse(policy, states), { limit: 8 }, async (id) =>
      setOrDelete(specs, id.revision, await readSpec(kube, id)),
    );
    return { states, specs };
  } catch (error) {
    if (error instanceof NoClusterError) return undefined;
    throw error;
  }
}

const MAX_KNOWN_SPECS = 1000;
/** A revision is the digest of its spec, so one that has been read never goes stale. */
const knownSpecs = new Map<string, NodeGroupSpec>();

/** It passes the same checks as a group that a person wrote. One that is lost or damaged is `undefined`. */
export async function readSpec(kube: KubeClient, id: RevisionId): Promise<NodeGroupSpec | undefined> {
  const known = knownSpecs.get(id.revision);
  if (known) return known;
  const spec = dig(await getRevisionData(kube, id), "spec");
  const value = { apiVersion: `${API_GROUP}/v1`, kind: "NodeGroup", metadata: { name: id.group }, spec };
  const { group } = spec ? compileGroup({ value, source: revisionName(id) }) : {};
  if (!group || revisionOf(group) !== id.revision) return undefined;
  if (knownSpecs.size >= MAX_KNOWN_SPECS) knownSpecs.clear();
  knownSpecs.set(id.revision, group.spec);
  return group.spec;
}

/** The policy with the pause and the rollouts' state, which are read after it. */
export async function withClusterState(written: Policy, access: Access): Promise<Policy> {
  const [policy, stored] = await Promise.all([
    withPause(written, access),
    readRollouts(access.kube, written).catch(messageOf),
  ]);
  if (typeof stored === "string") return { ...policy, rollouts: { states: new Map(), unreadable: stored } };
  return stored ? withRollouts(policy, stored) : policy;
}
