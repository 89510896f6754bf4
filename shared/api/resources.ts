/** The kinds that a review reads beside pods and their controllers, each named as kubectl does: `resource.group`. */

/** What a pod names, and that can tie it to some Nodes. */
export const CATALOG = {
  runtimeClasses: "runtimeclasses.node.k8s.io",
  volumes: "persistentvolumes",
  claims: "persistentvolumeclaims",
  storageClasses: "storageclasses.storage.k8s.io",
  deviceClaims: "resourceclaims.resource.k8s.io",
  deviceClaimTemplates: "resourceclaimtemplates.resource.k8s.io",
  deviceClasses: "deviceclasses.resource.k8s.io",
  deviceSlices: "resourceslices.resource.k8s.io",
} as const;

export const SERVICES = "services";
export const NODE_POOLS = "nodepools.karpenter.sh";
/** cluster-autoscaler keeps this ConfigMap, on GKE and AKS too. */
export const AUTOSCALER_STATUS = { namespace: "kube-system", name: "cluster-autoscaler-status" } as const;

const CALICO = ["bgppeers", "ippools", "felixconfigurations"];

/** The fields may lie at any depth outside `status`. Many other kinds have fields of these names that select nothing. */
const TABLE: [group: string, resources: string[], fields: string[]][] = [
  ["node.k8s.io", ["runtimeclasses"], ["nodeSelector"]],
  ["storage.k8s.io", ["storageclasses"], ["allowedTopologies"]],
  ["metallb.io", ["bgppeers", "bgpadvertisements", "l2advertisements"], ["nodeSelectors"]],
  ["frrk8s.metallb.io", ["frrconfigurations"], ["nodeSelector"]],
  ["crd.projectcalico.org", CALICO, ["nodeSelector", "peerSelector"]],
  ["projectcalico.org", CALICO, ["nodeSelector", "peerSelector"]],
  [
    "cilium.io",
    [
      "ciliumbgpclusterconfigs",
      "ciliumbgppeeringpolicies",
      "ciliuml2announcementpolicies",
      "ciliumnodeconfigs",
      "ciliumegressgatewaypolicies",
      "ciliumclusterwidenetworkpolicies",
    ],
    ["nodeSelector"],
  ],
  ["kueue.x-k8s.io", ["resourceflavors"], ["nodeLabels"]],
  ["machineconfiguration.openshift.io", ["machineconfigpools"], ["nodeSelector"]],
];

/** The kinds that select Nodes, each with the names of its selecting fields. A kind among `more` may use any of the names. */
export function selectingKinds(more: readonly string[] = []): Map<string, string[]> {
  const anyField = [...new Set(TABLE.flatMap(([, , fields]) => fields))];
  return new Map([
    [SERVICES, []],
    ...more.filter((name) => name.includes(".")).map((name): [string, string[]] => [name, anyField]),
    ...TABLE.flatMap(([group, resources, fields]) =>
      resources.map((resource): [string, string[]] => [`${resource}.${group}`, fields]),
    ),
  ]);
}

export function splitResource(name: string): { resource: string; group: string } {
  const [resource = "", ...group] = name.split(".");
  return { resource, group: group.join(".") };
}

/** A file names only an object's kind, so this makes the plural as kubectl does where it has no cluster to ask. */
export function resourceOf({ apiVersion, kind }: { apiVersion?: unknown; kind?: unknown }): string | undefined {
  if (typeof kind !== "string") return undefined;
  const plural = `${kind
    .toLowerCase()
    .replace(/([^aeiou])y$/, "$1ie")
    .replace(/(s|x|ch|sh)$/, "$1e")}s`;
  if (typeof apiVersion !== "string")
    return Object.values(CATALOG).find((name) => name.startsWith(`${plural}.`)) ?? plural;
  return apiVersion.includes("/") ? `${plural}.${apiVersion.split("/")[0]}` : plural;
}
