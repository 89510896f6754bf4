/** Where policy comes from. A source that cannot be read throws: it is never taken as empty, nor as it last was. */

import { API_GROUP, DECKHOUSE } from "../api/keys.ts";
import { nameOf, type ObjectMeta } from "../api/node.ts";
import { lazily } from "../base/async.ts";
import { DroverError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import type { AcceptedPolicy } from "../engine/index.ts";
import { findFiles, type InputFile } from "../files/files.ts";
import type { Resource } from "../files/resources.ts";
import { hasStatus, ignoreNotFound, ignoreStatus } from "../kube/api-error.ts";
import type { KubeClient } from "../kube/client.ts";
import { listAll } from "../kube/list.ts";
import { PATHS } from "../kube/paths.ts";
import { compileFile } from "../policy/compile/files.ts";
import { assemblePolicy, type CompiledGroup, compileGroup, compileGroups } from "../policy/compile/groups.ts";

export interface PolicySnapshot {
  policy: AcceptedPolicy;
  compiled: readonly CompiledGroup[];
  /** The cluster's NodeGroups, whose status is Drover's to write. */
  stored: StoredGroup[];
}

export type StoredGroup = JsonObject & { metadata: ObjectMeta };

/** Reads policy as it is now. */
export type PolicySource = (kube: KubeClient) => Promise<PolicySnapshot>;

export function fixedPolicy(resources: readonly Resource[]): PolicySource {
  return lazily(async () => {
    const compiled = compileGroups(resources);
    return { policy: assemblePolicy(compiled), compiled, stored: [] };
  });
}

export function filePolicy(paths: readonly string[]): PolicySource {
  // Read again after a fault, a pipe would seem to hold an empty policy.
  const failures = new Map<string, unknown>();
  const assemble = reusingAssembly((file: InputFile) => {
    if (failures.has(file.stamp)) throw failures.get(file.stamp);
    try {
      return compileFile(file);
    } catch (error) {
      if (file.isPipe) failures.set(file.stamp, error);
      throw error;
    }
  });
  return async () => {
    const { policy, compiled } = assemble(findFiles(paths));
    return { policy: { ...policy, isFromFiles: true }, compiled, stored: [] };
  };
}

export function clusterPolicy({ deckhouse }: { deckhouse: boolean }, compile = compileGroup): PolicySource {
  const assemble = reusingAssembly((resource: Resource) => [compile(resource)]);
  const stamped = (value: StoredGroup, apiGroup: string): Resource & Stamped => {
    const { name, uid, generation } = value.metadata;
    return { value, source: `nodegroups.${apiGroup}/${name}`, stamp: `${uid}/${generation}` };
  };
  return async (kube) => {
    const [stored, foreign] = await Promise.all([
      listGroups(kube, PATHS.nodeGroups, 'install it with "drover manifests", or name policy files with -f'),
      deckhouse ? listGroups(kube, PATHS.deckhouseGroups, "switch Deckhouse groups off") : [],
    ]);
    const inputs = [
      ...stored.map((value) => stamped(value, API_GROUP)),
      ...foreign.map((value) => stamped(value, DECKHOUSE.apiGroup)),
    ];
    return { ...assemble(inputs), stored };
  };
}

async function listGroups(kube: KubeClient, path: string, remedy: string): Promise<StoredGroup[]> {
  try {
    return await listAll<StoredGroup>(kube, path);
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    const Failure = path === PATHS.nodeGroups ? NotInstalledError : DroverError;
    throw new Failure(`the cluster has no NodeGroup resource at ${path}; ${remedy}`);
  }
}

interface Stamped {
  stamp: string;
}

type Assembly = Omit<PolicySnapshot, "stored">;

/** Compiles only the inputs whose stamp has changed since the last call. */
function reusingAssembly<T>(compile: (input: T) => CompiledGroup[]): (inputs: readonly (T & Stamped)[]) => Assembly {
  let parts = new Map<string, CompiledGroup[]>();
  let last: Assembly | undefined;
  return (inputs) => {
    if (last && inputs.length === parts.size && inputs.every(({ stamp }) => parts.has(stamp))) return last;
    last = undefined;
    // What compiled before a later input failed is kept, since a pipe cannot be read again.
    for (const input of inputs) if (!parts.has(input.stamp)) parts.set(input.stamp, compile(input));
    parts = new Map(inputs.map(({ stamp }) => [stamp, parts.get(stamp) ?? []]));
    const compiled = [...parts.values()].flat();
    last = { policy: assemblePolicy(compiled), compiled };
    return last;
  };
}

/** `source`, told which groups the cluster has. */
export function besideCluster(source: PolicySource): PolicySource {
  let names: Set<string> | undefined;
  return async (kube) => {
    const snapshot = await source(kube);
    const listed = names
      ? undefined
      : await ignoreStatus(
          [403],
          ignoreNotFound(listAll(kube, PATHS.nodeGroups)).then((all = []) => all),
        );
    names ??= listed && new Set(listed.map(nameOf));
    return { ...snapshot, policy: { ...snapshot.policy, elsewhere: names } };
  };
}

/** `source`, for which a cluster whose NodeGroup resource is gone has no group. Only a person may ask for that. */
export function evenIfUninstalled(source: PolicySource): PolicySource {
  return (kube) =>
    source(kube).catch((error) => (error instanceof NotInstalledError ? fixedPolicy([])(kube) : Promise.reject(error)));
}

class NotInstalledError extends DroverError {}
