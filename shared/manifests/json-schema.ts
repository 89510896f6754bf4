/** The resource schemas in the two dialects that others read: structural OpenAPI for CRDs, JSON Schema for editors. */

import * as z from "zod/mini";
import { API_VERSION } from "../api/keys.ts";
import { isObject, type JsonObject } from "../base/json.ts";
import { maintenanceSpec } from "../policy/schema/maintenance.ts";
import { nodeGroupSpec } from "../policy/schema/node-group.ts";
import { nodeClassSpec, nodeSetSpec } from "../policy/schema/node-set.ts";
import { policyTestSpec } from "../policy/schema/policy-test.ts";

export const SPECS = {
  NodeGroup: nodeGroupSpec,
  NodeClass: nodeClassSpec,
  NodeSet: nodeSetSpec,
  NodeMaintenance: maintenanceSpec,
} as const;
export type Kind = keyof typeof SPECS;

/** Applies `adapt` to a schema and to every schema inside it. */
function rewrite(schema: JsonObject, adapt: (schema: JsonObject) => JsonObject): JsonObject {
  const result = { ...schema };
  const { properties, items, additionalProperties } = schema;
  if (isObject(properties)) {
    result.properties = Object.fromEntries(
      Object.entries(properties).map(([name, inner]) => [name, rewrite(inner as JsonObject, adapt)]),
    );
  }
  if (isObject(items)) result.items = rewrite(items, adapt);
  if (isObject(additionalProperties)) result.additionalProperties = rewrite(additionalProperties, adapt);
  return adapt(result);
}

/** A PolicyTest is a file, and has no CRD. */
const IN_FILES = { ...SPECS, PolicyTest: policyTestSpec } as const;
type FileKind = keyof typeof IN_FILES;

function jsonSchemaOf(kind: FileKind): JsonObject {
  const { $schema: _, ...schema } = z.toJSONSchema(IN_FILES[kind], { io: "input", target: "draft-7" });
  return schema;
}

/**
 * https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definitions/#specifying-a-structural-schema
 */
export function structuralSchema(kind: Kind): JsonObject {
  return rewrite(jsonSchemaOf(kind), ({ propertyNames: _, anyOf: __, additionalProperties, ...schema }) => {
    const kept = additionalProperties && !schema["x-kubernetes-preserve-unknown-fields"];
    return withLeanNesting(kept ? { ...schema, additionalProperties } : schema);
  });
}

/**
 * A CRD cannot refer to a schema, so each predicate holds four copies of the clauses. The nested ones go without their
 * texts and CEL rules: kubectl apply keeps the whole CRD in a 256 KiB annotation, and the rules' cost has a limit too.
 * Those of a `startWhen`, which has the most clauses, go without their patterns as well. Drover itself checks them all.
 */
function withLeanNesting(schema: JsonObject): JsonObject {
  const { properties } = schema;
  if (!isObject(properties) || !isObject(properties.anyOf)) return schema;
  const omitted = ["description", "x-kubernetes-validations", ...(properties.objects ? ["pattern", "maxLength"] : [])];
  const lean = (nested: unknown): JsonObject => ({
    ...rewrite(nested as JsonObject, (inner) =>
      Object.fromEntries(Object.entries(inner).filter(([keyword]) => !omitted.includes(keyword))),
    ),
    description: (nested as JsonObject).description,
  });
  return { ...schema, properties: { ...properties, anyOf: lean(properties.anyOf), not: lean(properties.not) } };
}

export function editorSchema(): JsonObject {
  const kinds = Object.keys(IN_FILES) as FileKind[];
  const specOf = (kind: FileKind): JsonObject =>
    rewrite(jsonSchemaOf(kind), (schema) =>
      Object.fromEntries(
        Object.entries(schema).filter(([key]) => !key.startsWith("x-") && !(schema.anyOf && key === "pattern")),
      ),
    );
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: `${API_VERSION} resources`,
    type: "object",
    required: ["apiVersion", "kind", "metadata"],
    additionalProperties: false,
    properties: {
      apiVersion: { const: API_VERSION },
      kind: { enum: kinds },
      metadata: { type: "object", required: ["name"], properties: { name: { type: "string" } } },
      spec: { type: "object" },
      status: { type: "object" },
    },
    // As "not this kind, or else its spec", which is what if/then means.
    allOf: kinds.map((kind) => ({
      anyOf: [{ properties: { spec: specOf(kind) } }, { properties: { kind: { not: { const: kind } } } }],
    })),
  };
}
