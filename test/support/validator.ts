/** Another admission controller, which refuses some writes of Nodes. */

import { expect } from "vitest";

const API = "admissionregistration.k8s.io/v1";
const metadata = { name: "validator" };
const PROBE = "validator-probe";

/** Refuses the writes for which `expression` is false. Resolves once that is in force, to a function that ends it. */
export async function refuseNodes(cluster, { expression, message, operations = ["UPDATE"] }) {
  const rule = (resource, verbs) => ({
    apiGroups: [""],
    apiVersions: ["v1"],
    operations: verbs,
    resources: [resource],
  });
  const spec = {
    matchConstraints: { resourceRules: [rule("nodes", operations), rule("namespaces", ["CREATE"])] },
    validations: [
      { expression: `object.kind != 'Node' || (${expression})`, message, reason: "Forbidden" },
      { expression: `object.metadata.name != '${PROBE}'`, message },
    ],
  };
  await cluster.post(`/apis/${API}/validatingadmissionpolicies`, { metadata, spec });
  const binding = { metadata, spec: { policyName: metadata.name, validationActions: ["Deny"] } };
  await cluster.post(`/apis/${API}/validatingadmissionpolicybindings`, binding);
  const probe = {
    method: "POST",
    path: "/api/v1/namespaces",
    query: { dryRun: "All" },
    body: { metadata: { name: PROBE } },
  };
  const isInForce = () =>
    cluster.plane.admin.request(probe).then(
      () => false,
      () => true,
    );
  await expect.poll(isInForce).toBe(true);
  return async () => {
    for (const kind of ["policybindings", "policies"])
      await cluster.remove(`/apis/${API}/validatingadmission${kind}/${metadata.name}`);
    await expect.poll(isInForce).toBe(false);
  };
}
