/** The webhook's registration, and the policy that keeps kubelets away from what Drover believes. */

import { API_GROUP, DECKHOUSE, FIELD_MANAGER, KARPENTER, OWN_PREFIX, STATE_ANNOTATION } from "../api/keys.ts";
import type { JsonObject } from "../base/json.ts";
import { WEBHOOK_NAME } from "../kube/paths.ts";

const apiVersion = "admissionregistration.k8s.io/v1";

export const POLICY_NAME = "drover-kubelets";

// Each optional field is read with `?`: a plain read of an absent one is an error, and that would skip the webhook.
const IS_KUBELET =
  "'system:nodes' in request.userInfo.?groups.orValue([]) && request.userInfo.?username.orValue('').startsWith('system:node:')";
const WATCHED = [
  "metadata.?labels.orValue({})",
  "metadata.?annotations.orValue({})",
  "?spec.?taints.orValue([])",
  "?spec.?unschedulable.orValue(false)",
];

export const GROUP_WRITES = {
  apiGroups: [API_GROUP],
  apiVersions: ["v1"],
  operations: ["CREATE", "UPDATE"],
  resources: ["nodegroups"],
};

function nodeRule(resources: string[]): JsonObject {
  return { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE", "UPDATE"], resources, scope: "Cluster" };
}

export interface ClientConfig {
  url?: string;
  service?: { namespace: string; name: string; port: number; path: string };
  caBundle?: string;
}

export function matchConditions(): JsonObject[] {
  const createOr = (name: string, expression: string): JsonObject => ({
    name,
    expression: `request.operation == 'CREATE' || ${expression}`,
  });
  return [
    createOr("not-drovers-own-update", `request.?options.?fieldManager.orValue('') != '${FIELD_MANAGER}'`),
    createOr("not-a-kubelets-update", `!(${IS_KUBELET})`),
    createOr("shape-changed", WATCHED.map((field) => `object.${field} != oldObject.${field}`).join(" || ")),
  ];
}

export function webhook(clientConfig: ClientConfig): JsonObject {
  return {
    apiVersion,
    kind: "MutatingWebhookConfiguration",
    metadata: { name: WEBHOOK_NAME },
    webhooks: [
      {
        name: "nodes.drover.dev",
        admissionReviewVersions: ["v1"],
        clientConfig,
        rules: [nodeRule(["nodes"])],
        failurePolicy: "Ignore",
        sideEffects: "None",
        timeoutSeconds: 5,
        // A later webhook may add the label that puts a Node in a group.
        reinvocationPolicy: "IfNeeded",
        matchConditions: matchConditions(),
      },
    ],
  };
}

export function kubeletPolicy(): JsonObject[] {
  const unguarded = `!(key.startsWith('${OWN_PREFIX}') || key == '${DECKHOUSE.lastApplied}')`;
  const registered = (object: string): string =>
    `${object}.metadata.?labels[?'${KARPENTER.registeredLabel}'].orValue('')`;
  const refuse = (expression: string, message: string): JsonObject => ({ expression, message, reason: "Forbidden" });
  const spec = {
    // The policy runs inside the API server and reads only optional fields, so it has no way to fail.
    failurePolicy: "Fail",
    matchConstraints: { resourceRules: [nodeRule(["nodes", "nodes/status"])] },
    matchConditions: [{ name: "kubelets-only", expression: IS_KUBELET }],
    variables: [
      { name: "after", expression: "object.metadata.?annotations.orValue({})" },
      { name: "before", expression: "oldObject == null ? {} : oldObject.metadata.?annotations.orValue({})" },
    ],
    validations: [
      refuse(
        `request.operation != 'CREATE' || variables.after.all(key, ${unguarded} || key == '${STATE_ANNOTATION}')`,
        `a kubelet may not register with ${OWN_PREFIX} annotations or ${DECKHOUSE.lastApplied}`,
      ),
      refuse(
        `request.operation == 'CREATE' || (variables.before.all(key, ${unguarded} || key in variables.after) && ` +
          `variables.after.all(key, ${unguarded} || (key in variables.before && variables.before[key] == variables.after[key])))`,
        `a kubelet may not change ${OWN_PREFIX} annotations or ${DECKHOUSE.lastApplied}`,
      ),
      refuse(
        `${registered("object")} != 'true' || (oldObject != null && ${registered("oldObject")} == 'true')`,
        `a kubelet may not set the label ${KARPENTER.registeredLabel}`,
      ),
      // CEL cannot parse JSON. The record is written in one way, and quotes inside its values are escaped.
      refuse(
        "request.operation == 'CREATE' || !oldObject.?spec.?unschedulable.orValue(false) || object.?spec.?unschedulable.orValue(false) || " +
          `!variables.before[?'${STATE_ANNOTATION}'].orValue('').contains('"cordon":{"owned":')`,
        "a kubelet may not uncordon a Node that Drover keeps cordoned",
      ),
    ],
  };
  return admissionPolicy(POLICY_NAME, spec, "Deny");
}

/** A ValidatingAdmissionPolicy and its binding. */
export function admissionPolicy(name: string, spec: JsonObject, action: "Warn" | "Deny"): JsonObject[] {
  const metadata = { name };
  return [
    { apiVersion, kind: "ValidatingAdmissionPolicy", metadata, spec },
    {
      apiVersion,
      kind: "ValidatingAdmissionPolicyBinding",
      metadata,
      spec: { policyName: name, validationActions: [action] },
    },
  ];
}
