/** Wires a runtime from the settings. Nothing connects or reads until a handler needs it. */

import { SYSTEM_CLOCK } from "../base/clock.ts";
import type { PolicyReader } from "../handlers/admission.ts";
import { createClient } from "../kube/client.ts";
import { findHome } from "../kube/home.ts";
import type { compileGroup } from "../policy/compile/groups.ts";
import { ADMISSION_PATIENCE_MS, createJoinReader } from "../reconcile/accepted.ts";
import type { HostServices, Runtime } from "../reconcile/context.ts";
import { clusterPolicy, filePolicy } from "../reconcile/policy-source.ts";
import { lookForPause } from "../store/pause.ts";
import { findCredentials } from "./credentials.ts";
import type { Settings } from "./settings.ts";

export interface Host extends HostServices {
  settings: Settings;
}

export type HostRuntime = Runtime & Host;

/** `compile` is for the cluster's groups. */
export function createRuntime({ settings, log, measure }: Host, compile?: typeof compileGroup): HostRuntime {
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
    policySource: policyFiles.length > 0 ? filePolicy(policyFiles) : clusterPolicy({ deckhouse }, compile),
  };
}

export function policyReader({ kube, policySource }: Runtime): PolicyReader {
  return {
    policy: createJoinReader(kube, policySource),
    pause: (deadline) => kube.until(deadline).share("pause", lookForPause, ADMISSION_PATIENCE_MS),
  };
}
