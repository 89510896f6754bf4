export interface Taint {
  key: string;
  value?: string;
  effect: string;
  timeAdded?: string;
}

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
  lastHeartbeatTime?: string;
}

export interface ObjectMeta {
  name?: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: { apiVersion: string; kind: string; name: string; uid: string; controller?: boolean }[];
  managedFields?: { manager?: string; operation?: string; time?: string; fieldsV1?: unknown }[];
}

export interface Node {
  apiVersion?: string;
  kind?: string;
  metadata: ObjectMeta;
  spec?: { taints?: Taint[]; unschedulable?: boolean; providerID?: string };
  status?: {
    conditions?: Condition[];
    capacity?: Record<string, string | number>;
    allocatable?: Record<string, string | number>;
    addresses?: { address?: string }[];
    volumesAttached?: { name: string }[];
    volumesInUse?: string[];
    nodeInfo?: object;
  };
}

/** Empty for a Node that is being created with `generateName`. */
export function nameOf(node: Node): string {
  return node.metadata.name ?? "";
}

export function isCordoned(node: Node): boolean {
  return node.spec?.unschedulable === true;
}

export function conditionOf(object: { status?: { conditions?: Condition[] } }, type: string): Condition | undefined {
  return object.status?.conditions?.find((condition) => condition.type === type);
}

export function isReady(object: { status?: { conditions?: Condition[] } }): boolean {
  return object.status?.conditions?.some(({ type, status }) => type === "Ready" && status === "True") ?? false;
}

/** An update cannot change these, so the API server discards what it says of them, though only after admission. */
export function asStored(node: Node, previous: Node | undefined): Node {
  if (!previous) return node;
  const { uid = node.metadata.uid, creationTimestamp = node.metadata.creationTimestamp } = previous.metadata;
  return { ...node, metadata: { ...node.metadata, uid, creationTimestamp }, status: previous.status ?? node.status };
}

/** `namespace/name`, or the name alone. */
export function keyOf({ metadata: { namespace, name = "" } }: { metadata: ObjectMeta }): string {
  return namespace ? `${namespace}/${name}` : name;
}

/**
 * All of a Node that a plan depends on. Every read from the cluster goes through this, so that each path plans from the
 * same fields, and a large fleet fits in a small function.
 */
export function projectNode({ apiVersion, kind, metadata, spec, status: whole = {} }: Node): Node {
  const { conditions, capacity, allocatable, addresses, volumesAttached, volumesInUse, nodeInfo } = whole;
  const status = { conditions, capacity, allocatable, addresses, volumesAttached, volumesInUse, nodeInfo };
  // Who manages which field matters only to a cordon.
  const managedFields = spec?.unschedulable ? metadata.managedFields : undefined;
  return {
    apiVersion,
    kind,
    metadata: { ...metadata, managedFields },
    spec,
    status,
  };
}

/** A kubelet reports it, and could make it as long as it likes. */
export function bootIDOf({ status }: Node): string | undefined {
  const { bootID }: { bootID?: unknown } = status?.nodeInfo ?? {};
  return typeof bootID === "string" && bootID ? bootID.slice(0, 64) : undefined;
}
