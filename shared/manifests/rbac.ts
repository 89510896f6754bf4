/** What each function may do in the cluster. EKS access entries map the functions' roles to these groups. */

import { API_GROUP, DECKHOUSE, NAMESPACE, NAMESPACE_ANNOTATION, SERVICE_ACCOUNT } from "../api/keys.ts";
import type { JsonObject } from "../base/json.ts";
import {
  ACCEPTED_NAME,
  BOOKMARK_NAME,
  INSTALL_ROLE,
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
}

/** No identity of Drover's has it. An administrator binds it to those who may ask for maintenance. */
export const REQUESTER_ROLE = "drover-maintenance-requester";
export const OBJECTS_ROLE = "drover-read-objects";

function rule(apiGroup: string, resources: string[], verbs: string[], resourceNames?: string[]): Rule {
  return { apiGroups: [apiGroup], resources, verbs, resourceNames };
}

export function grants({ nodeSets, deckhouse, readObjects = [], namespace = NAMESPACE }: Features): Grant[] {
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
        // A review judges a workload by its template, and by what its RuntimeClass adds to that.
        rule("apps", ["daemonsets", "deployments", "statefulsets"], ["list"]),
        rule("batch", ["cronjobs", "jobs"], ["list"]),
        rule("node.k8s.io", ["runtimeclasses"], ["list"]),
        // A volume can tie its pod to Nodes with certain labels.
        rule("", ["persistentvolumes"], ["list"]),
        rule(API_GROUP, ["nodemaintenances"], ["list"]),
      ],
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
  const rules = readObjects.map((name) => {
    const [resource = "", ...group] = name.split(".");
    return rule(group.join("."), [resource], ["get"]);
  });
  const forObjects = rules.length > 0 ? [{ name: OBJECTS_ROLE, groups: writers, rules }] : [];
  return [...base, ...(nodeSets ? forNodeSets : []), ...forObjects];
}

/** It has no right to the status, which says which Nodes are done, nor to any Node or group. */
export function requesterRole(): JsonObject {
  const verbs = ["get", "list", "watch", "create", "update", "patch", "delete"];
  const rules = [rule(API_GROUP, ["nodemaintenances"], verbs)];
  return { apiVersion: `${RBAC_GROUP}/v1`, kind: "ClusterRole", metadata: { name: REQUESTER_ROLE }, rules };
}

/** The service account is for `drover serve`, which is every function at once. */
export function rbac(features: Features): JsonObject[] {
  const { namespace: home = NAMESPACE } = features;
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
        metadata: { ...metadata, annotations: name === INSTALL_ROLE ? { [NAMESPACE_ANNOTATION]: home } : undefined },
        rules,
      },
      { apiVersion, kind: `${kind}Binding`, metadata, roleRef: { apiGroup, kind, name }, subjects },
    ];
  });
}
