/** Drover's ConfigMaps, each of which holds one JSON text. */

import type { ObjectMeta } from "../api/node.ts";
import { backoff } from "../base/async.ts";
import type { Clock } from "../base/clock.ts";
import { DroverError } from "../base/errors.ts";
import { hasStatus, ignoreNotFound } from "./api-error.ts";
import type { KubeClient } from "./client.ts";
import { inNamespace, PATHS, pathOf } from "./paths.ts";

const KEY = "state.json";
const ATTEMPTS = 8;

/** All that it takes to read and write what Drover stores. */
export interface Connection {
  kube: KubeClient;
  clock: Clock;
}

export interface ConfigMap {
  metadata: ObjectMeta;
  data?: Record<string, string>;
  immutable?: boolean;
}

async function configMapsOf(kube: KubeClient): Promise<string> {
  return inNamespace(await kube.home(), "configmaps");
}

export async function deleteConfigMap(kube: KubeClient, name: string): Promise<void> {
  await ignoreNotFound(kube.request({ method: "DELETE", path: pathOf(await configMapsOf(kube), name) }));
}

export async function getConfigMap(kube: KubeClient, name: string): Promise<ConfigMap | undefined> {
  return ignoreNotFound(kube.request<ConfigMap>({ path: pathOf(await configMapsOf(kube), name) }));
}

export function textIn(configMap: ConfigMap | undefined): string | undefined {
  return configMap?.data?.[KEY];
}

/** A compare-and-swap: false if someone has written since `current` was read. */
export async function swapConfigMap(
  kube: KubeClient,
  name: string,
  current: ConfigMap | undefined,
  value: unknown,
): Promise<boolean> {
  const body = { metadata: current?.metadata ?? { name }, data: { [KEY]: JSON.stringify(value) } };
  const path = current ? pathOf(await configMapsOf(kube), name) : await configMapsOf(kube);
  try {
    await kube.request({ method: current ? "PUT" : "POST", path, body });
    return true;
  } catch (error) {
    if (hasStatus(error, 409) || (current && hasStatus(error, 404))) return false;
    throw error;
  }
}

/**
 * Reads, decides and swaps until nobody comes between. A decision without `write` leaves the ConfigMap alone. Returns
 * the decision that held.
 */
export async function updateConfigMap<T extends { write?: unknown }>(
  { kube, clock }: Connection,
  name: string,
  decide: (stored: ConfigMap | undefined) => T,
): Promise<T> {
  for (let tries = 0; tries < ATTEMPTS; tries++) {
    if (tries > 0) await clock.sleep(backoff(tries, 5, 250));
    const stored = await getConfigMap(kube, name);
    const decision = decide(stored);
    if (decision.write === undefined || (await swapConfigMap(kube, name, stored, decision.write))) return decision;
  }
  throw new DroverError(`others keep writing to the ConfigMap ${name}; try again`);
}

export async function hasNamespace(kube: KubeClient): Promise<boolean> {
  return (await ignoreNotFound(kube.request({ path: pathOf(PATHS.namespaces, await kube.home()) }))) !== undefined;
}
