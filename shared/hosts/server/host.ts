/** The host of `drover serve`: every route on one port, and the timers. */

import { messageOf } from "../../base/errors.ts";
import { isLoopback } from "../../base/http.ts";
import { findFiles } from "../../files/files.ts";
import { describeFaults } from "../../policy/policy.ts";
import { createRegistry } from "../../telemetry/prometheus.ts";
import { createApp } from "../app.ts";
import { findCredentials } from "../credentials.ts";
import { admitRoute } from "../routes/admit.ts";
import { eventsRoute } from "../routes/events.ts";
import { healthRoute, metricsRoute, readyRoute } from "../routes/status.ts";
import { createRuntime, type Host, type HostRuntime, policyReader } from "../runtime.ts";
import type { Settings } from "../settings.ts";
import { type Address, listen } from "./listen.ts";
import { deferredLog } from "./log.ts";
import { createOwnCertificate } from "./own-certificate.ts";
import { runTimers } from "./timers.ts";
import type { TlsFiles } from "./tls.ts";
import { createTlsServer } from "./tls.ts";

/** Within the 30 s that Kubernetes gives a pod. Work that is cut off is safe: the next sweep carries on. */
const SHUTDOWN_MS = 25_000;

export interface ServeOptions extends Address {
  sweepIntervalMs?: number;
  tls?: TlsFiles;
  /** In place of `tls`: the name for a certificate that it makes itself. */
  selfSigned?: { host: string; lifeMs: number };
  /** `/admit` needs no token, on any address. */
  openAdmit?: boolean;
  /** A flag names the kubeconfig or the context. */
  clusterIsNamed: boolean;
}

/** Resolves after SIGTERM or SIGINT, once the work under way has ended. */
export async function serve(settings: Settings, options: ServeOptions): Promise<void> {
  const log = deferredLog(settings.logLevel);
  const registry = createRegistry();
  const runtime = createRuntime({ settings, log, measure: registry.measure });
  await checkKubeconfig(settings, options);
  await checkPolicyFiles(runtime);

  const openWithoutToken = isLoopback(options.host);
  if (!openWithoutToken) warnOfClosedRoutes(runtime, options);
  const { tls, selfSigned } = options;
  const own = selfSigned && (await createOwnCertificate(runtime, selfSigned.host, selfSigned.lifeMs));
  const routes = [
    admitRoute(runtime, {
      readPolicy: policyReader(runtime),
      openWithoutToken: openWithoutToken || !!options.openAdmit,
    }),
    eventsRoute(runtime, { openWithoutToken }),
    healthRoute(),
    readyRoute(() => (own && !own.isTrusted ? "its certificate is not in the webhook's caBundle yet" : undefined)),
    metricsRoute(registry),
  ];

  const secure = own
    ? process.getBuiltinModule("node:https").createServer(own.current)
    : tls && createTlsServer(tls, log);
  const server = await listen(options, createApp(routes, log), secure);
  const stop = new AbortController();
  const stopped = new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
  log("info", "listening", { url: server.url });
  const { sweepIntervalMs: intervalMs } = options;
  const timers = intervalMs && runTimers(runtime, { intervalMs, onHandOver: registry.forgetGauges }, stop.signal);

  const renewals = own?.keep((pair) => secure?.setSecureContext(pair), stop.signal);
  await stopped;
  log("info", "shutting down");
  stop.abort();
  setTimeout(() => process.exit(), SHUTDOWN_MS).unref();
  await Promise.all([server.close(), timers, renewals]);
  await own?.retire();
}

/**
 * A kubeconfig or context that is not there stops the start. Only files are read: an unreachable cluster may come back.
 * `KUBECONFIG` may be left over from other work, so it counts only where the policy or a sweep needs the cluster.
 */
async function checkKubeconfig(settings: Settings, { clusterIsNamed, sweepIntervalMs }: ServeOptions): Promise<void> {
  const needsCluster = settings.policyFiles.length === 0 || !!sweepIntervalMs;
  if (clusterIsNamed || (needsCluster && settings.cluster.kubeconfigs.length > 0)) await findCredentials(settings);
}

/** A wrong path stops the start. A fault inside a file does not: the webhook must answer while someone mends it. */
async function checkPolicyFiles({ settings, policySource, kube, log }: HostRuntime): Promise<void> {
  if (settings.policyFiles.length === 0) return;
  findFiles(settings.policyFiles);
  const faults = await policySource(kube).then(
    ({ policy }) => describeFaults(policy),
    (error) => [messageOf(error)],
  );
  for (const fault of faults) log("error", "the policy has a fault", { error: fault });
}

function warnOfClosedRoutes({ settings, log }: Host, { openAdmit }: ServeOptions): void {
  if (settings.admitTokens.length === 0 && !openAdmit) log("warn", "/admit is closed; set DROVER_ADMIT_TOKEN");
  if (settings.eventsTokens.length === 0) log("warn", "/events is closed; set DROVER_EVENTS_TOKEN");
}
