export const LEDGER_NAME = "drover-ledger";
export const BOOKMARK_NAME = "drover-sweep";
export const PAUSE_NAME = "drover-pause";
export const ROLLOUTS_NAME = "drover-rollouts";
export const ACCEPTED_NAME = "drover-accepted";
export const POOLS_NAME = "drover-pools";
export const INSTALL_ROLE = "drover-policy";
export const LEASE_NAME = "drover";
export const WEBHOOK_NAME = "drover";

export const PATHS = {
  nodes: "/api/v1/nodes",
  pods: "/api/v1/pods",

  namespaces: "/api/v1/namespaces",
  clusterRoles: "/apis/rbac.authorization.k8s.io/v1/clusterroles",
  webhooks: "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations",
  // Events about cluster-scoped objects live in the default namespace.
  events: "/api/v1/namespaces/default/events",
  nodeLeases: "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases",
  nodeGroups: "/apis/drover.dev/v1/nodegroups",
  nodeClasses: "/apis/drover.dev/v1/nodeclasses",
  nodeSets: "/apis/drover.dev/v1/nodesets",
  requests: "/apis/drover.dev/v1/nodemaintenances",
  deckhouseGroups: "/apis/deckhouse.io/v1/nodegroups",
} as const;

export function pathOf(collection: string, name: string, subresource?: string): string {
  return `${collection}/${encodeURIComponent(name)}${subresource ? `/${subresource}` : ""}`;
}

const NAMESPACED = {
  pods: "/api/v1",
  configmaps: "/api/v1",
  serviceaccounts: "/api/v1",
  deployments: "/apis/apps/v1",
  cronjobs: "/apis/batch/v1",
  daemonsets: "/apis/apps/v1",
  controllerrevisions: "/apis/apps/v1",
  leases: "/apis/coordination.k8s.io/v1",
  poddisruptionbudgets: "/apis/policy/v1",
} as const;

export function inNamespace(namespace: string, resource: keyof typeof NAMESPACED): string {
  return `${NAMESPACED[resource]}/namespaces/${encodeURIComponent(namespace)}/${resource}`;
}
