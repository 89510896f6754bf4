/** Checks that Drover may read what a `startWhen` names, and that no drain or request is stuck. */

import type { Condition } from "../../shared/api/node.ts";
import { conditionOf } from "../../shared/api/node.ts";
import { DroverError, messageOf } from "../../shared/base/errors.ts";
import { plural } from "../../shared/base/text.ts";
import { describeObject, questionsOf } from "../../shared/engine/index.ts";
import { hasStatus, ignoreNotFound } from "../../shared/kube/api-error.ts";
import { addressOf } from "../../shared/kube/discovery.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { isAllowed } from "../../shared/kube/permissions.ts";
import { GROUPS } from "../../shared/manifests/rbac.ts";
import type { ReconcileContext } from "../../shared/reconcile/context.ts";
import { readSnapshot } from "../../shared/reconcile/context.ts";
import { describeGrant } from "../../shared/reconcile/facts/answers.ts";
import { describeRequestFaults } from "../../shared/reconcile/requests.ts";
import { accountIn } from "./rbac.ts";

export async function objects(context: ReconcileContext): Promise<string> {
  const { kube } = context;
  const clauses = questionsOf(await context.readPolicy()).flatMap((asked) =>
    asked.kind === "object" ? asked.object : [],
  );
  const identities = [accountIn(await kube.home()), { groups: [GROUPS.reconcile] }];
  const faults = new Set<string>();
  for (const clause of clauses) {
    const { namespace, name } = clause;
    try {
      const address = await addressOf(kube, clause);
      const permission = { verb: "get", group: address.group, resource: address.resource, namespace, name };
      // Only one of the two is in use: the account under the chart, and the group on Lambda.
      const allowed = await Promise.all(identities.map((identity) => isAllowed(kube, permission, identity)));
      if (!allowed.includes(true)) throw new DroverError(`Drover may not get it; ${describeGrant(address)}`);
      if (!(await ignoreNotFound(kube.request({ path: address.path }))))
        throw new DroverError("it does not exist; correct the entry, or create the object");
    } catch (error) {
      if (hasStatus(error, 403)) throw error;
      faults.add(`a startWhen reads ${describeObject(clause)}, but ${messageOf(error)}`);
    }
  }
  if (faults.size > 0) throw new DroverError([...faults].join("; "));
  return `startWhen reads ${plural(clauses.length, "object")}, and none is missing or forbidden`;
}

/** The check of the rollouts tells of the other reasons. */
const STALLS = ["DrainStuck", "UpdateRefused", "PodsBlocked"];

/** As the last sweep found them. */
export async function maintenance(context: ReconcileContext): Promise<string> {
  const { policy, stored } = await readSnapshot(context);
  const { valid = [], unreadable } = policy.requests ?? {};
  if (unreadable) await context.kube.request({ path: PATHS.requests });
  const stallOf = (object: object): Condition | undefined => {
    const condition = conditionOf(object, "Stalled");
    return condition?.status === "True" ? condition : undefined;
  };
  const faults = [
    ...describeRequestFaults(policy.requests),
    ...valid.flatMap(({ name, stored }) =>
      stallOf(stored) ? `NodeMaintenance ${name}: ${stallOf(stored)?.message}` : [],
    ),
    ...stored.flatMap((group) =>
      STALLS.includes(stallOf(group)?.reason ?? "") ? `group ${group.metadata.name}: ${stallOf(group)?.message}` : [],
    ),
  ];
  if (faults.length > 0) throw new DroverError(faults.join("; "));
  return `no drain is stuck, and none of ${plural(valid.length, "request")} is stalled`;
}
