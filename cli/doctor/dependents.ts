/** Checks that Drover may read each kind that a review looks at, and that is installed. */

import { CATALOG, NODE_POOLS, selectingKinds, splitResource } from "../../shared/api/resources.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { plural } from "../../shared/base/text.ts";
import { readMoreDependents } from "../../shared/kube/home.ts";
import { isAllowed } from "../../shared/kube/permissions.ts";
import { GROUPS } from "../../shared/manifests/rbac.ts";
import type { ReconcileContext } from "../../shared/reconcile/context.ts";
import { accountIn } from "./rbac.ts";

export async function dependents({ kube, lookup }: ReconcileContext): Promise<string | { warning: string }> {
  const more = await readMoreDependents(kube);
  const identities = [accountIn(await kube.home()), { groups: [GROUPS.reconcile] }];
  const [installed, forbidden]: [string[], string[]] = [[], []];
  for (const name of new Set([...selectingKinds(more).keys(), ...Object.values(CATALOG), NODE_POOLS])) {
    if (!(await lookup.discover(name))) continue;
    installed.push(name);
    // Only one of the two is in use: the account under the chart, and the group on Lambda.
    const permission = { verb: "list", ...splitResource(name) };
    const allowed = await Promise.all(identities.map((identity) => isAllowed(kube, permission, identity)));
    if (!allowed.includes(true)) forbidden.push(name);
  }
  if (forbidden.length > 0)
    throw new DroverError(
      `Drover may not list ${forbidden.join(", ")}, so edits wait or go unchecked; upgrade the chart, or apply "drover manifests" again`,
    );
  const absent = more.filter((name) => !installed.includes(name));
  if (absent.length > 0)
    return {
      warning: `the install names ${absent.join(", ")} among its dependents, which the cluster does not serve; correct the name`,
    };
  return `a review reads ${plural(installed.length, "kind")} beside pods and their controllers, and none is forbidden`;
}
