/** Checks what runs Drover, and its webhook, in whichever mode it is installed. */

import { MODE_ANNOTATION, PROBE_KEY, PROBES } from "../../shared/api/keys.ts";
import type { Node } from "../../shared/api/node.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { dig, digList, digText } from "../../shared/base/json.ts";
import { ignoreNotFound } from "../../shared/kube/api-error.ts";
import type { KubeClient } from "../../shared/kube/client.ts";
import { readInstallNotes } from "../../shared/kube/home.ts";
import { listAll } from "../../shared/kube/list.ts";
import { inNamespace, PATHS, pathOf } from "../../shared/kube/paths.ts";
import type { ReconcileContext } from "../../shared/reconcile/context.ts";

interface Installed {
  /** The chart's. Without the chart, it is told from what is there. */
  mode: string;
  title: string;
  /** The Deployment or the CronJob, if the mode has one and it is there. */
  object?: unknown;
}

async function findInstalled(kube: KubeClient): Promise<Installed> {
  const namespace = await kube.home();
  const read = (resource: "deployments" | "cronjobs", name: string): Promise<unknown> =>
    ignoreNotFound(kube.request({ path: pathOf(inNamespace(namespace, resource), name) }));
  const [deployment, cronJob] = [await read("deployments", "drover"), await read("cronjobs", "drover-sweep")];
  const mode =
    digText(await readInstallNotes(kube), MODE_ANNOTATION) ??
    (deployment ? "webhook" : cronJob ? "cronjob" : "external");
  return mode === "webhook"
    ? { mode, title: `the Deployment ${namespace}/drover`, object: deployment }
    : { mode, title: `the CronJob ${namespace}/drover-sweep`, object: cronJob };
}

export async function workload({ kube }: ReconcileContext): Promise<string> {
  const { mode, title, object } = await findInstalled(kube);
  const look = `look at "kubectl -n ${await kube.home()} describe pods"`;
  if (mode === "external") return "no pod of Drover's is installed, so its functions run elsewhere";
  if (!object) throw new DroverError(`${title} is missing; install the chart again`);
  if (mode === "cronjob") {
    if (dig(object, "spec", "suspend"))
      throw new DroverError(`${title} is suspended, so nothing sweeps; set spec.suspend to false`);
    return `${title} sweeps at "${digText(object, "spec", "schedule")}"`;
  }
  const [ready = 0, wanted] = [dig(object, "status", "readyReplicas"), dig(object, "spec", "replicas")];
  // No pod has been made, so there is none to describe.
  const failure = digList(object, "status", "conditions").find(
    (condition) => dig(condition, "type") === "ReplicaFailure" && dig(condition, "status") === "True",
  );
  if (failure)
    throw new DroverError(
      `${title} cannot make its pods: ${digText(failure, "message")}; lift that rule, or change the chart's values to meet it`,
    );
  if (!ready) throw new DroverError(`${title} has no ready pod, of ${wanted}; ${look}`);
  return `${title} has ${ready} of ${wanted} pods ready`;
}

export async function isAnswered(kube: KubeClient, probe: string): Promise<boolean> {
  const body = { metadata: { generateName: "drover-doctor-", annotations: { [PROBE_KEY]: probe } } };
  const node = await kube.request<Node>({ method: "POST", path: PATHS.nodes, query: { dryRun: "All" }, body });
  return node.metadata.annotations?.[PROBE_KEY] === PROBES.answer;
}

export async function webhook({ kube }: ReconcileContext): Promise<string> {
  const started = performance.now();
  if (await isAnswered(kube, PROBES.webhook))
    return `a dry-run Node came back patched in ${Math.round(performance.now() - started)} ms`;
  // shell-operator registers it under a name of its own.
  const hooks = (await listAll(kube, PATHS.webhooks)).flatMap((configuration) => digList(configuration, "webhooks"));
  const client = dig(
    hooks.find((hook) => dig(hook, "name") === "nodes.drover.dev"),
    "clientConfig",
  );
  if (!client) {
    const { mode, title } = await findInstalled(kube);
    if (mode !== "webhook") return "none is registered, so a new Node waits for the next event or sweep";
    throw new DroverError(
      `${title} serves a webhook, but none is registered; install the chart again, or apply "drover manifests" with --webhook-url`,
    );
  }
  if (dig(client, "service") && !dig(client, "caBundle"))
    throw new DroverError(
      "the webhook has no caBundle; Drover's pods add it as they start, or else cert-manager's injector or --ca-file, so check those",
    );
  throw new DroverError(
    "a dry-run Node came back unpatched; check the webhook's URL, token and CA, that the API server can reach its port (the chart's webhook.port and webhook.hostNetwork), and that it can read the policy",
  );
}
