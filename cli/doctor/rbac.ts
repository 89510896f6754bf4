/** Checks that each of Drover's identities may do all that `manifests` grants it. */

import { SERVICE_ACCOUNT } from "../../shared/api/keys.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { digList } from "../../shared/base/json.ts";
import { sample } from "../../shared/base/text.ts";
import { ignoreNotFound, ignoreStatus } from "../../shared/kube/api-error.ts";
import { inNamespace, PATHS, pathOf } from "../../shared/kube/paths.ts";
import { type Identity, isAllowed, type Permission } from "../../shared/kube/permissions.ts";
import { type Grant, grants } from "../../shared/manifests/rbac.ts";
import type { ReconcileContext } from "../../shared/reconcile/context.ts";

export function accountIn(namespace: string): Identity & { title: string } {
  return {
    title: `the service account ${namespace}/${SERVICE_ACCOUNT}`,
    user: `system:serviceaccount:${namespace}:${SERVICE_ACCOUNT}`,
    groups: ["system:serviceaccounts", `system:serviceaccounts:${namespace}`, "system:authenticated"],
  };
}

export async function rbac({ kube }: ReconcileContext): Promise<string> {
  const namespace = await kube.home();
  const own = accountIn(namespace);
  const sets = await ignoreStatus([403, 404], kube.request({ path: PATHS.nodeSets, query: { limit: "1" } }));
  const nodeSets = digList(sets, "items").length > 0;
  const account = await ignoreNotFound(
    kube.request({ path: pathOf(inNamespace(namespace, "serviceaccounts"), SERVICE_ACCOUNT) }),
  );
  const faults = account ? [] : [`${own.title} is missing`];
  let asked = 0;
  for (const grant of grants({ nodeSets, namespace })) {
    for (const identity of [...grant.groups.map((group) => ({ title: group, groups: [group] })), own]) {
      for (const permission of permissionsIn(grant)) {
        asked++;
        const { verb, resource, subresource, name } = permission;
        if (!(await isAllowed(kube, permission, identity)))
          faults.push(
            `${identity.title} may not ${verb} ${resource}${subresource ? `/${subresource}` : ""}${name ? ` ${name}` : ""}`,
          );
      }
    }
  }
  if (faults.length === 0) return `Drover's groups and service account have all ${asked} of their permissions`;
  throw new DroverError(
    `${sample(faults, faults.length)}; apply "drover manifests"${nodeSets ? " with --node-sets" : ""}`,
  );
}

function permissionsIn({ rules, namespace }: Grant): Permission[] {
  return rules.flatMap(({ apiGroups: [group], resources, verbs, resourceNames }) =>
    resources.flatMap((path) => {
      const [resource = "", subresource] = path.split("/");
      return verbs.flatMap((verb) =>
        (resourceNames ?? [undefined]).map((name) => ({ verb, group, resource, subresource, namespace, name })),
      );
    }),
  );
}
