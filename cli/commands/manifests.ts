/** `drover manifests`: what Drover needs in a cluster, for `kubectl apply -f -`. */

import type { Command } from "commander";
import { InvalidArgumentError, Option } from "commander";
import { isObjectName } from "../../shared/api/syntax.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { isLoopback } from "../../shared/base/http.ts";
import { certificatesIn } from "../../shared/base/pem.ts";
import { readTextFile } from "../../shared/files/files.ts";
import type { ClientConfig } from "../../shared/manifests/admission.ts";
import type { GuardAction } from "../../shared/manifests/guard.ts";
import { GUARD_ACTIONS } from "../../shared/manifests/guard.ts";
import { installManifests } from "../../shared/manifests/install.ts";
import type { Features } from "../../shared/manifests/rbac.ts";
import { commaSeparated, dependentsOption, examples, outputOption } from "../options.ts";
import { type DataFormat, printDocuments, warn } from "../terminal.ts";

interface ManifestFlags extends Features {
  webhookUrl?: string;
  webhookService?: boolean;
  caFile?: string;
  guard: GuardAction;
  output: DataFormat;
}

export function manifestsCommand(program: Command): void {
  program
    .command("manifests")
    .description("Print the CRDs, RBAC, webhook and admission policies")
    .option("--webhook-url <url>", "the webhook's whole URL, as https://HOST/admit/TOKEN")
    .option("--webhook-service", "reach the URL's host, NAME.NAMESPACE.svc, as a Service of this cluster")
    .option("--ca-file <path>", "PEM certificate of the webhook's CA, unless it is a public one")
    .addOption(
      new Option(
        "--guard <action>",
        "what the API server does when a group without a rollout spreads a NoExecute taint",
      )
        .choices(GUARD_ACTIONS)
        .default("warn"),
    )
    .option("-n, --namespace <name>", "where Drover keeps its own objects (default: drover-system)", parseNamespace)
    .option("--node-sets", "grant the right to create and delete Nodes, which NodeSets need")
    .option("--deckhouse", "grant the right to read deckhouse.io NodeGroups")
    .option(
      "--read-objects <resources>",
      "grant the right to get these for a startWhen, such as cephclusters.ceph.rook.io,deployments.apps",
      parseResources,
    )
    .addOption(dependentsOption("review these kinds too, and grant the right to list them"))
    .addOption(outputOption("yaml", "json"))
    .addHelpText(
      "after",
      examples('drover manifests --webhook-url "https://drover.example.com/admit/$TOKEN" | kubectl apply -f -'),
    )
    .action(({ webhookUrl, webhookService, caFile, output, ...options }: ManifestFlags) => {
      if (webhookUrl === undefined)
        warn("without --webhook-url there is no webhook, so a Node waits for the next event or sweep");
      const url = webhookUrl === undefined ? undefined : checkUrl(webhookUrl);
      const caBundle = caFile === undefined ? undefined : btoa(readCertificates(caFile));
      const clientConfig = url && { ...(webhookService ? { service: serviceAt(url) } : { url: webhookUrl }), caBundle };
      printDocuments(installManifests({ clientConfig, ...options }), output);
    });
}

function parseNamespace(text: string): string {
  if (isObjectName(text) && !text.includes(".") && text.length <= 63) return text;
  throw new InvalidArgumentError("Write at most 63 lower-case letters, digits and '-'.");
}

function parseResources(text: string, earlier: string[] = []): string[] {
  const names = commaSeparated(text);
  if (names.includes("secrets")) throw new InvalidArgumentError("Drover reads no Secret.");
  if (names.every(isObjectName)) return [...earlier, ...names];
  throw new InvalidArgumentError('Write each as "kubectl api-resources -o name" prints it, such as deployments.apps.');
}

/** The messages leave the URL out, since it holds the token. */
function checkUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:")
    throw new DroverError("--webhook-url: the API server calls only https:// URLs; write https://HOST/admit/TOKEN");
  if (url.search || url.hash || url.username || url.password) {
    throw new DroverError(
      "--webhook-url: the API server takes no query, fragment or user name; put the token in the path",
    );
  }
  const doubt = doubtAboutPath(url);
  if (doubt) warn(`--webhook-url ${doubt}`);
  return url;
}

/** The API server carries on without a webhook that answers 404, so nothing else would show a wrong path. */
function doubtAboutPath({ hostname, pathname }: URL): string | undefined {
  if (/\/admit\/[^/]+\/?$/.test(pathname)) return undefined;
  const remedy = "end it in /admit/TOKEN, with the value of DROVER_ADMIT_TOKEN";
  if (pathname.endsWith("/admit/")) return `has an empty token, as from an unset variable; ${remedy}`;
  if (!pathname.endsWith("/admit")) return "does not end in /admit/TOKEN, where Drover answers";
  return isLoopback(hostname)
    ? undefined
    : `has no token, and only on loopback does Drover answer without one; ${remedy}`;
}

/** The API server does not use the cluster's DNS, so it finds a Service only by reference. */
function serviceAt({ hostname, port, pathname }: URL): ClientConfig["service"] {
  const [name, namespace, suffix] = hostname.split(".");
  if (name && namespace && suffix === "svc") return { namespace, name, port: Number(port || 443), path: pathname };
  throw new DroverError("--webhook-service: write the URL as https://NAME.NAMESPACE.svc/admit/TOKEN");
}

/** Only the certificates: a private key in the same file must not end up in the cluster. */
function readCertificates(path: string): string {
  const certificates = certificatesIn(readTextFile(path));
  if (certificates.length === 0) throw new DroverError(`${path}: holds no PEM certificate; pass the CA's .crt file`);
  return `${certificates.join("\n")}\n`;
}
