/**
 * The keys that Drover and Kubernetes give a meaning to, and who may write them.
 * https://kubernetes.io/docs/reference/access-authn-authz/admission-controllers/#noderestriction
 */

export const API_GROUP = "drover.dev";
export const API_VERSION = "drover.dev/v1";
export const OWN_PREFIX = "drover.dev/";
export const FIELD_MANAGER = "drover";

/** Drover's home, unless the install names another. */
export const NAMESPACE = "drover-system";
export const SERVICE_ACCOUNT = "drover";

/** On the ClusterRole `drover-policy`: Drover's home, and the mode in which the chart has installed it. */
export const NAMESPACE_ANNOTATION = "drover.dev/namespace";
export const DEPENDENTS_ANNOTATION = "drover.dev/dependents";
export const MODE_ANNOTATION = "drover.dev/mode";

export const STATE_ANNOTATION = "drover.dev/state";
/**
 * Repeats the record's uid, with the machine's name. No kubelet can register with it, so it shows that a re-created
 * Node's record is a true one.
 */
export const SEAL_ANNOTATION = "drover.dev/seal";
export const PAUSED_ANNOTATION = "drover.dev/paused";
export const DRAINED_ANNOTATION = "drover.dev/drained";
/** An override that the webhook saw. It may post no Event, so it leaves the words here for the next reconcile. */
export const OVERRIDE_ANNOTATION = "drover.dev/overridden";
/** What a NodeClass wrote, in the format of the record. */
export const CLASS_RECORD_ANNOTATION = "drover.dev/node-class-state";
/** On a dry-run Node, asks the webhook to show that it works, by setting this annotation. */
export const PROBE_KEY = "drover.dev/probe";
/** Its values. The webhook answers `pause` only if it can see whether there is one. */
export const PROBES = { webhook: "", pause: "pause", answer: "answered" } as const;

/** The prefix tells cluster-autoscaler that the taint is temporary. */
export const JOIN_TAINT = "startup-taint.cluster-autoscaler.kubernetes.io/drover";

export const ROLE_PREFIX = "node-role.kubernetes.io/";
export const LEGACY_ROLE_LABEL = "kubernetes.io/role";
export const HOSTNAME_LABEL = "kubernetes.io/hostname";

/** Karpenter labels a Node with its pool, and sets `registered` once it has added the pool's taints. */
export const KARPENTER = { poolLabel: "karpenter.sh/nodepool", registeredLabel: "karpenter.sh/registered" } as const;

export const NO_LOAD_BALANCER_LABEL = "node.kubernetes.io/exclude-from-external-load-balancers";

export const DECKHOUSE = {
  apiGroup: "deckhouse.io",
  groupLabel: "node.deckhouse.io/group",
  typeLabel: "node.deckhouse.io/type",
  joinTaint: "node.deckhouse.io/uninitialized",
  lastApplied: "node-manager.deckhouse.io/last-applied-node-template",
} as const;

/** The kubelet and the controller manager put these back, so a template could only fight them. */
export const IDENTITY_LABELS: readonly string[] = [
  HOSTNAME_LABEL,
  "kubernetes.io/os",
  "kubernetes.io/arch",
  "beta.kubernetes.io/os",
  "beta.kubernetes.io/arch",
];

/** Long obsolete, but the API server still parses their values, and refuses a Node over one that it cannot read. */
export const PARSED_ANNOTATIONS: readonly string[] = [
  "scheduler.alpha.kubernetes.io/preferAvoidPods",
  "scheduler.alpha.kubernetes.io/taints",
];

export const MANAGED_TAINT_PREFIXES: readonly string[] = ["node.kubernetes.io/", "node.cloudprovider.kubernetes.io/"];

const WELL_KNOWN_KUBELET_LABELS = new Set([
  ...IDENTITY_LABELS,
  "topology.kubernetes.io/zone",
  "topology.kubernetes.io/region",
  "failure-domain.beta.kubernetes.io/zone",
  "failure-domain.beta.kubernetes.io/region",
  "beta.kubernetes.io/instance-type",
]);

function isUnder(key: string, domain: string): boolean {
  return key.startsWith(`${domain}/`) || key.includes(`.${domain}/`);
}

/** A label that NodeRestriction forbids a kubelet to set. */
export function isPrivilegedLabel(key: string): boolean {
  if (!isKubernetesKey(key)) return false;
  return !(
    WELL_KNOWN_KUBELET_LABELS.has(key) ||
    isUnder(key, "node.kubernetes.io") ||
    isUnder(key, "kubelet.kubernetes.io")
  );
}

export function isRestrictedLabel(key: string): boolean {
  return isUnder(key, "node-restriction.kubernetes.io");
}

export function isManagedTaint(key: string): boolean {
  return MANAGED_TAINT_PREFIXES.some((prefix) => key.startsWith(prefix));
}

/** Karpenter and cluster-autoscaler keep pods off a Node with these while it registers, or before they remove it. */
export function isAutoscalerTaint(key: string): boolean {
  return key.startsWith("karpenter.sh/") || /^(ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler$/.test(key);
}

/** An annotation in which another manager of Nodes lists what it wrote. */
export function isForeignRecord(key: string): boolean {
  return key === DECKHOUSE.lastApplied;
}

export function isReservedLabel(key: string): boolean {
  return key.startsWith(OWN_PREFIX) || IDENTITY_LABELS.includes(key);
}

/** An annotation that Drover believes, and so one that no kubelet and no template may write. */
export function isReservedAnnotation(key: string): boolean {
  return key.startsWith(OWN_PREFIX) || isForeignRecord(key);
}

export function isReservedTaint(key: string): boolean {
  return key.startsWith(OWN_PREFIX) || key === JOIN_TAINT || isManagedTaint(key);
}

/** The role that a label gives, if it gives one. */
export function roleOf(key: string, value: string): string | undefined {
  if (key.startsWith(ROLE_PREFIX)) return key.slice(ROLE_PREFIX.length);
  return key === LEGACY_ROLE_LABEL ? value : undefined;
}

/** A taint's identity, written as kubectl writes it. */
export function taintId(taint: { key: string; effect: string }): string {
  return `${taint.key}:${taint.effect}`;
}

export function splitTaintId(id: string): { key: string; effect: string } {
  const colon = id.lastIndexOf(":");
  return { key: id.slice(0, colon), effect: id.slice(colon + 1) };
}

/** Without an effect, it stands for every taint with that key. */
export interface TaintPattern {
  key: string;
  effect?: string;
}

export function matchesTaint(pattern: TaintPattern, id: string): boolean {
  const { key, effect } = splitTaintId(id);
  return pattern.key === key && (pattern.effect ?? effect) === effect;
}

/** Kubernetes and its own projects keep their keys under these. */
export function isKubernetesKey(key: string): boolean {
  return /(^|\.)(kubernetes|k8s)\.io\//.test(key);
}

/** An autoscaler has decided to remove the Node. */
export function isRemovalTaint(key: string): boolean {
  return ["ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted", "karpenter.sh/disruption"].includes(key);
}
