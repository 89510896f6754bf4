/** The labels and taints that something else keeps up to date. A group that set them would fight it, or go stale. */

import {
  isAutoscalerTaint,
  isKubernetesKey,
  isReservedLabel,
  isReservedTaint,
  ROLE_PREFIX,
} from "../../shared/api/keys.ts";

/** Each stands for its subdomains too. */
const DOMAINS = [
  ...["amazonaws.com", "aws.com", "k8s.aws", "eksctl.io", "bottlerocket.aws"],
  ...["google.com", "gke.io", "azure.com", "digitalocean.com", "oraclecloud.com", "hetzner.cloud", "linode.com"],
  ...["karpenter.sh", "x-k8s.io", "deckhouse.io", "openshift.io", "k3s.io", "cattle.io", "gardener.cloud", "talos.dev"],
  "kubevirt.io",
];
/** AKS's, which have no prefix. */
const BARE_LABELS = ["agentpool", "storageprofile", "storagetier"];
/** An agent takes such a taint off once it has started, or puts it on for a while. */
const PASSING_TAINT = /not-?ready$|uninitialized$|^weave\.works\/kured/i;

function isUnderManagedDomain(key: string): boolean {
  const prefix = key.includes("/") ? `.${key.slice(0, key.indexOf("/"))}` : "";
  return isKubernetesKey(key) || DOMAINS.some((domain) => prefix.endsWith(`.${domain}`));
}

export function isManagedLabelKey(key: string): boolean {
  if (key.startsWith(ROLE_PREFIX)) return false;
  // A storage driver's topology, and what a device's operator has found, are read from the machine.
  const isDiscovered =
    /^(topology\.|csi\.|(nvidia|(beta\.)?amd)\.com\/|gpu\.intel\.com\/)/.test(key) && key.includes("/");
  return isReservedLabel(key) || isUnderManagedDomain(key) || isDiscovered || BARE_LABELS.includes(key);
}

export function isManagedTaintKey(key: string): boolean {
  return isReservedTaint(key) || isAutoscalerTaint(key) || isUnderManagedDomain(key) || PASSING_TAINT.test(key);
}
