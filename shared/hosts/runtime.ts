/** Wires a runtime from the settings. Nothing connects or reads until a handler needs it. */

import { SYSTEM_CLOCK } from "../base/clock.ts";
import type { PolicyReader } from "../handlers/admission.ts";
import { createClient } from "../kube/client.ts";
import { findHome } from "../kube/home.ts";
import type { HostServices, Runtime } from "../reconcile/context.ts";
import { lookForPause } from "../reconcile/facts/pause.ts";
import { readJoinPolicy } from "../reconcile/join-policy.ts";
import { clusterPolicy, filePolicy } from "../reconcile/policy-source.ts";
import { findCredentials } from "./credentials.ts";
import type { Settings } from "./settings.ts";

export interface Host extends HostServices {
  settings: Settings;
}

export type HostRuntime = Runtime & Host;

export function createRuntime({ settings, log, measure }: Host): HostRuntime {
  const { policyFiles, deckhouse } = settings;
  return {
    settings,
    log,
    measure,
    clock: SYSTEM_CLOCK,
    fights: new Map(),
    kube: createClient({
      connect: () => findCredentials(settings),
      proxies: settings.proxies,
      findHome: async (kube) => settings.cluster.namespace ?? findHome(kube),
    }),
    policySource: policyFiles.length > 0 ? filePolicy(policyFiles) : clusterPolicy({ deckhouse }),
  };
}

/** So that one request which hangs does not cost every admission behind it. */
const ADMISSION_PATIENCE_MS = 500;

export function policyReader({ kube, policySource }: Runtime): PolicyReader {
  return {
    policy: (deadline) =>
      kube.until(deadline).share("policy", (reader) => readJoinPolicy(reader, policySource), ADMISSION_PATIENCE_MS),
    pause: (deadline) => kube.until(deadline).share("pause", lookForPause, ADMISSION_PATIENCE_MS),
  };
}
