/** `npm run chart`: writes the chart's CRDs, RBAC and admission objects, from the same source as `drover manifests`. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { dump } from "js-yaml";
import { MODE_ANNOTATION } from "../shared/api/keys.ts";
import type { JsonObject } from "../shared/base/json.ts";
import { digText } from "../shared/base/json.ts";
import { INSTALL_ROLE, WEBHOOK_NAME } from "../shared/kube/paths.ts";
import { GUARD_NAME } from "../shared/manifests/guard.ts";
import type { InstallOptions } from "../shared/manifests/install.ts";
import { installManifests } from "../shared/manifests/install.ts";
import { DEPENDENTS_ROLE, OBJECTS_ROLE } from "../shared/manifests/rbac.ts";

/** Stands for the release's namespace while the objects are made. */
const HOME = "RELEASE-NAMESPACE";
const HEADER = '{{- /* Written by "npm run chart" from shared/manifests. Do not edit. */}}\n';

/** Deleting a CRD deletes its objects, and with a NodeSet its Nodes. So no uninstall or prune may. */
const KEEP = {
  "helm.sh/resource-policy": "keep",
  "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
  "kustomize.toolkit.fluxcd.io/prune": "disabled",
};

function render(objects: readonly JsonObject[]): string {
  const text = objects
    .map((object) => `---\n${dump(object, { noRefs: true, skipInvalid: true, lineWidth: -1 })}`)
    .join("");
  if (text.includes("{{")) throw new Error("a manifest holds {{, which Helm would take for its own");
  return text.replaceAll(HOME, "{{ .Release.Namespace | quote }}");
}

function annotated(object: JsonObject, annotations: object): JsonObject {
  const metadata = object.metadata as JsonObject;
  return { ...object, metadata: { ...metadata, annotations: { ...(metadata.annotations as object), ...annotations } } };
}

function when(condition: string, text: string, otherwise?: string): string {
  return `{{- if ${condition} }}\n${text}${otherwise ? `{{- else }}\n${otherwise}` : ""}{{- end }}\n`;
}

/** By the name of the file in `templates/`. */
export function chartTemplates(): Record<string, string> {
  const select = (options: InstallOptions, isWanted: (kind: string, name: string) => boolean): JsonObject[] =>
    installManifests({ ...options, namespace: HOME }).filter(({ kind, metadata }) =>
      isWanted(kind as string, digText(metadata, "name") ?? ""),
    );
  const isRole = (kind: string, name: string): boolean => kind === "ClusterRole" && name === INSTALL_ROLE;
  const isAccess = (kind: string, name: string): boolean =>
    /Role|ServiceAccount|ConfigMap/.test(kind) && !isRole(kind, name);
  const role = (deckhouse: boolean): string =>
    render(
      select({ deckhouse, dependents: ["KINDS"] }, isRole).map((object) =>
        annotated(object, { [MODE_ANNOTATION]: "MODE" }),
      ),
    )
      .replace("MODE", "{{ .Values.mode }}")
      .replace("KINDS", '{{ join "," .Values.dependents | quote }}');
  const access = select({}, isAccess);
  const withRules = (value: "readObjects" | "dependents", roleName: string): string =>
    when(
      `.Values.${value}`,
      render(
        select({ [value]: ["any"] }, (_, name) => name === roleName).map((object) =>
          object.rules ? { ...object, rules: "RULES" } : object,
        ),
      ).replace("RULES", `{{- include "drover.${value}" . | nindent 2 }}`),
    );
  const isBinding = (kind: string, name: string): boolean => kind.endsWith("PolicyBinding") && name === GUARD_NAME;
  const hook = render(
    select({ clientConfig: { url: "CLIENT" } }, (kind) => kind.includes("Webhook")).map((object) =>
      annotated(object, { INJECT: "" }),
    ),
  )
    .replace(`name: ${WEBHOOK_NAME}\n`, 'name: {{ include "drover.webhookName" . }}\n')
    .replace("url: CLIENT", '{{- include "drover.clientConfig" . | nindent 6 }}')
    .replace(/INJECT: .*/, '{{- include "drover.caInjection" . | nindent 4 }}');
  const files = {
    "crds.yaml": when(
      ".Values.crds",
      render(select({}, (kind) => kind === "CustomResourceDefinition").map((crd) => annotated(crd, KEEP))),
    ),
    "rbac.yaml":
      render(access) +
      when(".Values.deckhouse", role(true), role(false)) +
      when(".Values.nodeSets", render(select({ nodeSets: true }, isAccess).slice(access.length))) +
      withRules("readObjects", OBJECTS_ROLE) +
      withRules("dependents", DEPENDENTS_ROLE),
    "admission.yaml":
      render(select({}, (kind, name) => kind.includes("AdmissionPolicy") && !isBinding(kind, name))) +
      when(
        'eq .Values.guard "deny"',
        render(select({ guard: "deny" }, isBinding)),
        render(select({ guard: "warn" }, isBinding)),
      ) +
      when('or (eq .Values.mode "webhook") .Values.external.webhookUrl', hook),
  };
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [name, HEADER + text]));
}

if (process.argv[1] === import.meta.filename) {
  for (const [name, text] of Object.entries(chartTemplates()))
    writeFileSync(join(import.meta.dirname, "../charts/drover/templates", name), text);
}
