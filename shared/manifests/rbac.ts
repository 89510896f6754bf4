/** What each function may do in the cluster. EKS access entries map the functions' roles to these groups. */

import {
  API_GROUP,
  DECKHOUSE,
  DEPENDENTS_ANNOTATION,
  NAMESPACE,
  NAMESPACE_ANNOTATION,
  SERVICE_ACCOUNT,
} from "../api/keys.ts";
import { AUTOSCALER_STATUS, CATALOG, NODE_POOLS, selectingKinds, splitResource } from "../api/resources.ts";
import type { JsonObject } from "../base/json.ts";
import { append } from "../base/lists.ts";
import {
  ACCEPTED_NAME,
  BOOKMARK_NAME,
  INSTALL_ROLE,
  LEASE_NAME,
  LEDGER_NAME,
  PAUSE_NAME,
  POOLS_NAME,
  ROLLOUTS_NAME,
} from "../kube/paths.ts";

export const GROUPS = {
  admit: "drover:admit",
  /** `sweep` and `node-event`. */
  reconcile: "drover:reconcile",
  interruption: "drover:interruption",
  heartbeat: "drover:heartbeat",
} as const;

const RBAC_GROUP = "rbac.authorization.k8s.io";

export interface Rule {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
  resourceNames?: string[];
}

export interface Grant {
  name: string;
  /** Absent for a ClusterRole. */
  namespace?: string;
  groups: string[];
  rules: Rule[];
}

export interface Features {
  /** Drover's home. Default: `drover-system`. */
  namespace?: string;
  nodeSets?: boolean;
  deckhouse?: boolean;
  /** What `objects` in a `startWhen` may read, each as kubectl names it: `resource` or `resource.group`. */
  readObjects?: readonly string[];
  /** More kinds that select Nodes, named likewise. */
  dependents?: readonly string[];
}

/** No identity of Drover's has it. An administrator binds it to those who may ask for maintenance. */
export const REQUESTER_ROLE = "drover-maintenance-requester";
export const DEPENDENTS_ROLE = "drover-more-dependents";
export const OBJECTS_ROLE = "drover-read-objects";

function rule(apiGroup: string, resources: string[], verbs: string[], resourceNames?: string[]): Rule {
  return { apiGroups: [apiGroup], resources, verbs, resourceNames };
}

/** One rule for each API group of these kinds. */
function rulesFor(kinds: Iterable<string>, verb: string): Rule[] {
  const byGroup = new Map<string, string[]>();
  for (const { group, resource } of [...new Set(kinds)].map(splitResource)) append(byGroup, group, resource);
  return [...byGroup].map(([group, resources]) => rule(group, resources, [verb]));
}

export function grants(features: Features): Grant[] {
  const { nodeSets, deckhouse, readObjects = [], dependents = [], namespace = NAMESPACE } = features;
  const { admit, reconcile, interruption, heartbeat } = GROUPS;
  const writers = [reconcile, interruption];
  const base: Grant[] = [
    {
      name: INSTALL_ROLE,
      groups: [admit, ...writers],
      rules: [
        ...[API_GROUP, ...(deckhouse ? [DECKHOUSE.apiGroup] : [])].map((group) =>
          rule(group, ["nodegroups"], ["list"]),
        ),
        // The role names Drover's home.
        rule(RBAC_GROUP, ["clusterroles"], ["get"], [INSTALL_ROLE]),
      ],
    },
    {
      name: "drover-nodes",
      groups: writers,
      rules: [
        rule("", ["nodes"], ["get", "list", "patch"]),
        // `delete` serves only `onTimeout: Delete`.
        rule("", ["pods"], ["list", "delete"]),
        rule("", ["pods/eviction"], ["create"]),
        rule("apps", ["daemonsets"], ["get"]),
        // A review judges a workload by its template.
        rule("apps", ["daemonsets", "deployments", "statefulsets"], ["list"]),
        rule("batch", ["cronjobs", "jobs"], ["list"]),

        rule(API_GROUP, ["nodemaintenances"], ["list"]),
      ],
    },
    {
      name: "drover-dependents",
      groups: writers,
      rules: rulesFor([...Object.values(CATALOG), ...selectingKinds().keys(), NODE_POOLS], "list"),
    },
    {
      name: "drover-autoscaler",
      namespace: AUTOSCALER_STATUS.namespace,
      groups: writers,
      rules: [rule("", ["configmaps"], ["get"], [AUTOSCALER_STATUS.name])],
    },
    {
      name: "drover-status",
      groups: [reconcile],
      rules: [
        rule(API_GROUP, ["nodesets", "nodeclasses"], ["get", "list"]),
        rule(API_GROUP, ["nodegroups/status", "nodesets/status", "nodemaintenances/status"], ["patch"]),
        rule("policy", ["poddisruptionbudgets"], ["list"]),
      ],
    },
    {
      name: "drover-pause",
      namespace,
      groups: [admit, ...writers],
      rules: [rule("", ["configmaps"], ["get"], [PAUSE_NAME])],
    },
    {
      name: "drover-rollouts",
      namespace,
      groups: [admit, ...writers],
      rules: [
        rule("", ["configmaps"], ["get"], [ACCEPTED_NAME, ROLLOUTS_NAME]),
        rule("apps", ["controllerrevisions"], ["get"]),
      ],
    },
    {
      name: "drover-history",
      namespace,
      groups: [reconcile],
      rules: [
        rule("", ["configmaps"], ["update"], [ACCEPTED_NAME, ROLLOUTS_NAME]),
        rule("", ["configmaps"], ["get", "update"], [POOLS_NAME]),
        rule("apps", ["controllerrevisions"], ["list", "create", "patch", "delete"]),
      ],
    },
    {
      name: "drover-watch",
      groups: [reconcile],
      rules: [rule("", ["nodes"], ["watch"]), rule(API_GROUP, ["nodegroups", "nodemaintenances"], ["watch"])],
    },
    {
      name: "drover-watch",
      namespace,
      groups: [reconcile],
      rules: [
        rule("", ["configmaps"], ["list", "watch"], [ACCEPTED_NAME, PAUSE_NAME]),
        rule("coordination.k8s.io", ["leases"], ["get", "update"], [LEASE_NAME]),
        rule("coordination.k8s.io", ["leases"], ["create"]),
      ],
    },
    { name: "drover-events", namespace: "default", groups: writers, rules: [rule("", ["events"], ["create"])] },
    {
      name: "drover-state",
      namespace,
      groups: writers,
      rules: [
        rule("", ["configmaps"], ["get", "update"], [LEDGER_NAME, BOOKMARK_NAME]),
        rule("", ["configmaps"], ["create"]),
        rule("", ["namespaces"], ["get"], [namespace]),
      ],
    },
  ];
  const status = rule("", ["nodes/status"], ["patch"]);
  const forNodeSets: Grant[] = [
    { name: "drover-node-sets", groups: [reconcile], rules: [rule("", ["nodes"], ["create", "delete"]), status] },
    { name: "drover-heartbeat", groups: [heartbeat], rules: [rule("", ["nodes"], ["list"]), status] },
    {
      name: "drover-heartbeat",
      namespace: "kube-node-lease",
      groups: [heartbeat],
      rules: [rule("coordination.k8s.io", ["leases"], ["create", "patch"])],
    },
  ];
  const optional: Grant[] = [
    { name: OBJECTS_ROLE, groups: writers, rules: rulesFor(readObjects, "get") },
    { name: DEPENDENTS_ROLE, groups: writers, rules: rulesFor(dependents, "list") },
  ];
  return [...base, ...(nodeSets ? forNodeSets : []), ...optional.filter(({ rules }) => rules.length > 0)];
}

/** It has no right to the status, which says which Nodes are done, nor to any Node or group. */
export function requesterRole(): JsonObject {
  const verbs = ["get", "list", "watch", "create", "update", "patch", "delete"];
  const rules = [rule(API_GROUP, ["nodemaintenances"], verbs)];
  return { apiVersion: `${RBAC_GROUP}/v1`, kind: "ClusterRole", metadata: { name: REQUESTER_ROLE }, rules };
}

/** The service account is for `drover serve`, which is every function at once. */
export function rbac(features: Features): JsonObject[] {
  const { namespace: home = NAMESPACE, dependents } = features;
  const notes = { [NAMESPACE_ANNOTATION]: home, [DEPENDENTS_ANNOTATION]: dependents?.join() || undefined };
  const apiGroup = RBAC_GROUP;
  const apiVersion = `${apiGroup}/v1`;
  const account = { kind: "ServiceAccount", name: SERVICE_ACCOUNT, namespace: home };
  return grants(features).flatMap(({ name, namespace, groups, rules }) => {
    const kind = namespace ? "Role" : "ClusterRole";
    const metadata = { name, namespace };
    const subjects = [...groups.map((group) => ({ apiGroup, kind: "Group", name: group })), account];
    return [
      {
        apiVersion,
        kind,
        metadata: { ...metadata, annotations: name === INSTALL_ROLE ? notes : undefined },
        rules,
      },
      { apiVersion, kind: `${kind}Binding`, metadata, roleRef: { apiGroup, kind, name }, subjects },
    ];
  });
}
