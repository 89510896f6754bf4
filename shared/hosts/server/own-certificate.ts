/**
 * A certificate with no prerequisite. Each replica makes its own key, which never leaves its memory, and adds the
 * certificate to the webhook's `caBundle`. So there is no Secret to share, and nothing for replicas to agree on.
 */

import { X509Certificate } from "node:crypto";
import type { ObjectMeta } from "../../api/node.ts";
import { backoff } from "../../base/async.ts";
import { messageOf } from "../../base/errors.ts";
import { digText } from "../../base/json.ts";
import { certificatesIn } from "../../base/pem.ts";
import { repeat } from "../../base/waits.ts";
import { hasStatus } from "../../kube/api-error.ts";
import { guarded } from "../../kube/nodes.ts";
import { PATHS, pathOf, WEBHOOK_NAME } from "../../kube/paths.ts";
import type { Runtime } from "../../reconcile/context.ts";
import type { KeyPair } from "./tls.ts";

/** For the API servers to hear of a new bundle, before they meet its certificate. */
const PROPAGATION_MS = 2000;
const CHECK_INTERVAL_MS = 10_000;
/** Replicas that crash leave theirs behind until they expire. A live one that is pushed out adds its own again. */
const MAX_CERTIFICATES = 32;
const CLOCK_SKEW_MS = 5 * 60_000;

export interface OwnCertificate {
  current: KeyPair;
  /** A certificate of this replica's has reached the bundle. */
  isTrusted: boolean;
  /** Renews it after two thirds of its life, and keeps it in the bundle, until `signal`. */
  keep(use: (pair: KeyPair) => void, signal: AbortSignal): Promise<void>;
  /** Takes it out of the bundle. */
  retire(): Promise<void>;
}

export async function createOwnCertificate(runtime: Runtime, host: string, lifeMs: number): Promise<OwnCertificate> {
  const { log, clock } = runtime;
  const publish = (change: (bundle: string[]) => string[]): Promise<boolean> =>
    editBundle(runtime, change).then(
      () => true,
      (error) => {
        // Helm makes the webhook after the pods.
        log(hasStatus(error, 404) ? "warn" : "error", "cannot update the webhook's caBundle", {
          error: messageOf(error),
        });
        return false;
      },
    );
  const adding =
    ({ cert }: KeyPair) =>
    (bundle: string[]): string[] =>
      bundle.includes(cert) ? bundle : [...bundle, cert].slice(-MAX_CERTIFICATES);
  const dropping =
    ({ cert }: KeyPair) =>
    (bundle: string[]): string[] =>
      bundle.filter((other) => other !== cert);

  let renewAt = clock.now() + (lifeMs * 2) / 3;
  const own: OwnCertificate = {
    current: await issueFor(host, lifeMs),
    isTrusted: false,
    async keep(use, signal) {
      while (!signal.aborted && !(await publish(adding(own.current)))) await clock.sleep(PROPAGATION_MS);
      await clock.sleep(PROPAGATION_MS);
      own.isTrusted = true;
      await repeat(Math.min(CHECK_INTERVAL_MS, lifeMs / 10), signal, async () => {
        if (clock.now() < renewAt) return void (await publish(adding(own.current)));
        const next = await issueFor(host, lifeMs);
        if (!(await publish(adding(next)))) return;
        await clock.sleep(PROPAGATION_MS);
        const previous = own.current;
        [own.current, renewAt] = [next, clock.now() + (lifeMs * 2) / 3];
        use(next);
        log("info", "renewed its certificate");
        // A handshake that has begun may still show the old one.
        await clock.sleep(PROPAGATION_MS);
        await publish(dropping(previous));
      });
    },
    retire: async () => void (await publish(dropping(own.current))),
  };

  return own;
}

async function issueFor(host: string, lifeMs: number): Promise<KeyPair> {
  const { generate } = await import("selfsigned");
  const { cert, private: key } = await generate([{ name: "commonName", value: "drover" }], {
    keyType: "ec",
    algorithm: "sha256",
    notBeforeDate: new Date(Date.now() - CLOCK_SKEW_MS),
    notAfterDate: new Date(Date.now() + lifeMs),
    extensions: [
      { name: "keyUsage", digitalSignature: true, critical: true },
      { name: "extKeyUsage", serverAuth: true },
      {
        name: "subjectAltName",
        altNames: [process.getBuiltinModule("node:net").isIP(host) ? { type: 7, ip: host } : { type: 2, value: host }],
      },
    ],
  });
  return { cert: cert.trim(), key };
}

async function editBundle({ kube, clock }: Runtime, change: (bundle: string[]) => string[]): Promise<void> {
  const path = pathOf(PATHS.webhooks, WEBHOOK_NAME);
  for (let tries = 0; ; tries++) {
    const configuration = await kube.request<{ metadata: ObjectMeta }>({ path });
    const stored = digText(configuration, "webhooks", 0, "clientConfig", "caBundle") ?? "";
    const bundle = change(certificatesIn(atob(stored)).filter((cert) => isValidAt(cert, clock.now())));
    const value = btoa(bundle.map((cert) => `${cert}\n`).join(""));
    if (value === stored) return;
    const body = guarded(configuration, [{ op: "add", path: "/webhooks/0/clientConfig/caBundle", value }]);
    try {
      return void (await kube.request({ method: "PATCH", path, body, as: "jsonPatch" }));
    } catch (error) {
      if (!hasStatus(error, 409) || tries >= 8) throw error;
      await clock.sleep(backoff(tries, 20, 500));
    }
  }
}

function isValidAt(cert: string, now: number): boolean {
  try {
    return Date.parse(new X509Certificate(cert).validTo) > now;
  } catch {
    return false;
  }
}
