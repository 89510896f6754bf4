/** Drover's home: the namespace of its ledger, its bookmark, its pause and its service account. */

import { DEPENDENTS_ANNOTATION, NAMESPACE, NAMESPACE_ANNOTATION } from "../api/keys.ts";
import { dig, digText } from "../base/json.ts";
import { ignoreNotFound } from "./api-error.ts";
import type { KubeClient } from "./client.ts";
import { INSTALL_ROLE, PATHS, pathOf } from "./paths.ts";

/** Every part of Drover must use the same ledger and see the same pause, so the install says where they are. */
export async function findHome(kube: KubeClient): Promise<string> {
  return digText(await readInstallNotes(kube), NAMESPACE_ANNOTATION) ?? NAMESPACE;
}

/** The annotations of the role that every function has. Where Drover is not installed, there are none. */
export async function readInstallNotes(kube: KubeClient): Promise<unknown> {
  const role = await ignoreNotFound(kube.request({ path: pathOf(PATHS.clusterRoles, INSTALL_ROLE) }));
  return dig(role, "metadata", "annotations");
}

/** The kinds that the install adds to those which select Nodes. Every function and command takes them from there. */
export async function readMoreDependents(kube: KubeClient): Promise<string[]> {
  return (
    digText(await readInstallNotes(kube), DEPENDENTS_ANNOTATION)
      ?.split(",")
      .filter(Boolean) ?? []
  );
}
