/** The CustomResourceDefinitions. Their specs come from the schemas that Drover itself validates with. */

import { API_GROUP } from "../api/keys.ts";
import type { JsonObject } from "../base/json.ts";
import { PHASES } from "../policy/requests.ts";
import { MAX_SET_NAME_LENGTH } from "../policy/schema/node-set.ts";
import { cel } from "../policy/schema/parts.ts";
import { type Kind, structuralSchema } from "./json-schema.ts";

const text = { type: "string" };

function count(description: string): JsonObject {
  return { type: "integer", description };
}

function conditions(description: string): JsonObject {
  const properties = {
    type: text,
    status: { ...text, enum: ["True", "False", "Unknown"] },
    reason: text,
    message: text,
    observedGeneration: { type: "integer" },
    lastTransitionTime: { ...text, format: "date-time" },
  };
  return {
    observedGeneration: count("The generation that this status describes."),
    conditions: {
      description,
      type: "array",
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["type"],
      items: { type: "object", required: ["type", "status"], properties },
    },
  };
}

function column(name: string, type: string, jsonPath: string, priority?: number): JsonObject {
  return { name, type, jsonPath, priority };
}

function conditionPath(type: string, field: string): string {
  return `.status.conditions[?(@.type=="${type}")].${field}`;
}

interface Definition {
  plural: string;
  description: string;
  columns: JsonObject[];
  status?: JsonObject;
  subresources?: JsonObject;
  metadata?: JsonObject;
  /** Keywords for the object as a whole. */
  keywords?: object;
}

const DEFINITIONS: Record<Kind, Definition> = {
  NodeGroup: {
    plural: "nodegroups",
    description: "A NodeGroup declares the labels, annotations, taints and cordon policy of the Nodes that it selects.",
    columns: [
      column("Mode", "string", ".spec.mode"),
      column("Priority", "integer", ".spec.priority"),
      column("Members", "integer", ".status.members"),
      column("In-sync", "integer", ".status.inSync"),
      column("Cordoned", "integer", ".status.cordoned"),

      column("Waiting", "integer", ".status.waiting"),
      column("Valid", "string", conditionPath("Valid", "status")),
      column("Updated", "integer", ".status.updated"),
      column("In-flight", "integer", ".status.inFlight"),
      column("Status", "string", conditionPath("Ready", "reason")),
      column("Message", "string", conditionPath("Ready", "message"), 1),
    ],
    status: {
      members: count("Nodes that the group matches."),
      inSync: count("Members that are as the group declares."),
      cordoned: count("Members that are cordoned, by anyone."),
      conditional: count("Members on which a conditional template applies."),
      updated: count("Members that have every edit, and are no longer in flight."),
      inFlight: count("Nodes that have taken an edit, and soak or are not healthy yet."),
      failed: count("Nodes that have the revision which is rolling out and are not healthy, deleted ones included."),
      acceptedRevision: { ...text, description: "The last revision that a review has accepted. Nodes see no other." },
      finishedRevision: { ...text, description: "The last revision that reached every Node." },
      heldWithdrawal: {
        ...text,
        description: "A deleted group whose deletion is held. It has no status of its own.",
      },
      waiting: count(
        "Nodes whose edit, conditional template or cordon waits for a turn, a window or the end of a pause.",
      ),
      waitingNodes: {
        description: "The first of the waiting Nodes, and why they wait.",
        type: "array",
        items: { type: "object", properties: { name: text, reason: text } },
      },
      ...conditions(
        "Valid: Drover can use the group. Ready: its edits have reached every Node. Until then it is Reconciling, or Stalled.",
      ),
    },
  },
  NodeClass: {
    plural: "nodeclasses",
    description: "A NodeClass describes the Node objects that NodeSets create.",
    columns: [
      column("Controller", "string", ".spec.controller"),
      column("Provider", "string", ".spec.virtual.provider"),
    ],
  },
  NodeSet: {
    plural: "nodesets",
    description: "A NodeSet keeps a number of Node objects of one NodeClass. Deleting it deletes them.",
    metadata: { properties: { name: { ...text, maxLength: MAX_SET_NAME_LENGTH } } },
    columns: [
      column("Class", "string", ".spec.nodeClass"),
      column("Desired", "integer", ".spec.replicas"),
      column("Current", "integer", ".status.replicas"),
      column("Ready", "integer", ".status.readyReplicas"),
      column("Status", "string", conditionPath("Ready", "reason")),
      column("Message", "string", conditionPath("Ready", "message"), 1),
    ],
    status: {
      replicas: count("Nodes that the set has."),
      readyReplicas: count("Those of them that are Ready."),
      selector: { ...text, description: "Selects the set's Nodes by label." },
      ...conditions(
        "Valid: the set and its class can be used. Scaled: it has its replicas. Ready: they are all Ready.",
      ),
    },
    subresources: {
      scale: {
        specReplicasPath: ".spec.replicas",
        statusReplicasPath: ".status.replicas",
        labelSelectorPath: ".status.selector",
      },
    },
  },
  NodeMaintenance: {
    plural: "nodemaintenances",
    description:
      "A NodeMaintenance takes some Nodes out of service once, within their groups' budgets, and returns each when it is done. Deleting it ends its cordons.",
    columns: [
      column("Nodes", "integer", ".status.total"),
      column("Out", "integer", ".status.out"),
      column("Done", "integer", ".status.done"),
      column("Status", "string", conditionPath("Complete", "reason")),
      column("Reason", "string", ".spec.reason"),
      column("Message", "string", conditionPath("Complete", "message"), 1),
    ],
    keywords: cel([
      "!has(oldSelf.status) || !has(oldSelf.status.nodes) || self.spec.nodes == oldSelf.spec.nodes",
      "spec.nodes cannot change once the request has begun; list a Node in spec.done to pass it over, or make another request",
    ]),
    status: {
      nodes: {
        description: "The Nodes that matched when the request began.",
        type: "array",
        items: {
          type: "object",
          required: ["name", "phase"],
          properties: {
            name: text,
            phase: { ...text, description: `One of ${PHASES.join(", ")}.` },
            message: { ...text, description: "What the Node waits for." },
            drainedAt: { ...text, description: "When the Node was first drained for the request." },
            bootID: { ...text, description: "Its bootID then, with which doneWhen.rebooted compares." },
            removal: { ...text, description: "The taint of an autoscaler that is removing the Node." },
          },
        },
      },
      unmatched: { description: "The names in spec.nodes that no Node had.", type: "array", items: text },
      total: count("Nodes that the request has taken."),
      out: count("Those that are Draining, Drained or Returning."),
      done: count("Those that are Done."),
      ...conditions(
        "Complete: every Node is Done. Drained: a Node is ready for its work, and none is still draining. Stalled: time alone will not finish the request.",
      ),
    },
  },
};

export function crds(): JsonObject[] {
  return Object.entries(DEFINITIONS).map(([kind, definition]) => {
    const { plural, description, columns, status, subresources, metadata, keywords } = definition;
    const properties = {
      apiVersion: text,
      kind: text,
      metadata: { type: "object", ...metadata },
      spec: { description: `What the ${kind} declares.`, ...structuralSchema(kind as Kind) },
      // Without the default, Flux would take an object that no sweep has seen yet for one that is done.
      status: status && {
        description: "What the last sweep found.",
        type: "object",
        default: { observedGeneration: -1 },
        properties: status,
      },
    };
    const version = {
      name: "v1",
      served: true,
      storage: true,
      schema: { openAPIV3Schema: { description, type: "object", required: ["spec"], properties, ...keywords } },
      subresources: status && { status: {}, ...subresources },
      additionalPrinterColumns: [...columns, column("Age", "date", ".metadata.creationTimestamp")],
    };
    const names = { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase(), categories: ["drover"] };
    return {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `${plural}.${API_GROUP}` },
      spec: { group: API_GROUP, scope: "Cluster", names, versions: [version] },
    };
  });
}
