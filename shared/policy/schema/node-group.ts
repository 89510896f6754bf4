/** The NodeGroup resource. */

import * as z from "zod/mini";
import { ROLE_PREFIX, taintId } from "../../api/keys.ts";
import { MAX_KEY_LENGTH } from "../../api/syntax.ts";
import { cordonSchema } from "./cordon.ts";
import { conditionalTemplatesSchema, groupTemplateSchema } from "./group-template.ts";
import { field, keyedBy, list, optional, qualifiedName, rule, segment, text, unique } from "./parts.ts";
import { predicateSchema, taintEffect } from "./predicate.ts";
import { rolloutSchema } from "./rollout.ts";
import { selectorSchema } from "./selector.ts";
import { taintFields } from "./template.ts";

const startupTaint = z.strictObject({
  ...taintFields,
  until: optional("Drover lifts the taint once this holds. Without it, the taint's owner lifts it.", predicateSchema),
});

export type StartupTaint = z.infer<typeof startupTaint>;

const taintRemoval = z.strictObject({
  key: field(
    "A key or a glob. A glob spares startup taints that still wait, and the taints of Kubernetes and of autoscalers.",
    text(/^[-A-Za-z0-9_./*?]+$/, MAX_KEY_LENGTH, "can match no taint's key; write a key, with '*' for any run"),
  ),
  effect: optional("Only taints with this effect. Default: any.", taintEffect),
  when: optional("Only while this holds. Default: always.", predicateSchema),
});

const keyRemoval = z.lazy(() =>
  z.strictObject({
    key: field(
      "A key or a glob. What a template sets or a selector reads is spared, and by a glob all of kubernetes.io and k8s.io.",
      text(/^[-A-Za-z0-9_./*?]+$/, MAX_KEY_LENGTH, "can match no key; write a key, with '*' for any run"),
    ),
    when: optional("Only while this holds. Default: always.", predicateSchema),
  }),
);

const MAX_RECORDED_ROLLOUT = 4096;

export const excludeSchema = list(selectorSchema, 32);

const fields = z.strictObject({
  nodes: field("Selects the members, by the Node without Drover's own changes. {} is every Node.", selectorSchema),
  exclude: optional("Selectors; a Node that matches any of them is no member.", excludeSchema),
  priority: z._default(field("Of groups that set one key, the highest wins, then the first by name.", z.int32()), 0),
  mode: z._default(
    field("Observe reports what would change and writes nothing.", z.enum(["Enforce", "Observe"])),
    "Enforce",
  ),
  trustKubeletLabels: optional(
    "Allows the group to grant control-plane roles or node-restriction labels by labels that a kubelet can set itself.",
    z.boolean(),
  ),
  role: optional("Adds the label node-role.kubernetes.io/<role>.", segment),
  template: optional(
    "What every member has. A key that leaves the template gets its earlier value back.",
    groupTemplateSchema,
  ),
  adopt: optional(
    "A key that already has the template's value becomes Drover's, and goes when it leaves the template. Default: false.",
    z.boolean(),
  ),
  conditionalTemplates: optional(
    "Templates that a member has only while a predicate holds.",
    conditionalTemplatesSchema,
    keyedBy("name"),
  ),
  appliedBy: optional(
    "Provisioner: Drover writes no template, and lifts the join taint once the template's taints are there. Default: Drover.",
    z.enum(["Drover", "Provisioner"]),
  ),
  startupTaints: optional(
    "Taints that are added once, as a Node joins.",
    list(startupTaint, 32).check(unique(taintId, "the taint")),
    keyedBy("key", "effect"),
  ),
  removeTaints: optional("Taints to take off members for good, whoever added them.", list(taintRemoval, 32)),
  removeLabels: optional("Labels to take off members for good, whoever added them.", list(keyRemoval, 32)),
  removeAnnotations: optional("Annotations to take off members for good, whoever added them.", list(keyRemoval, 32)),
  cordon: optional("When members are cordoned and drained, and how many at a time.", cordonSchema),
  rollout: optional(
    "Paces edits of the group: they reach running Nodes a few at a time. {} takes the defaults.",
    rolloutSchema,
  ),
  deletionPolicy: optional(
    "Withdraw: deleting the group takes back what it wrote, at the pace of its rollout. Default: Orphan, which leaves it.",
    z.enum(["Orphan", "Withdraw"]),
  ),
  compatibility: optional(
    "Deckhouse: also lift node.deckhouse.io/uninitialized, and adopt and keep Deckhouse's last-applied annotation.",
    z.enum(["Deckhouse"]),
  ),
  lastAppliedKeys: optional(
    "With compatibility: keys that Deckhouse gives by itself, and that its last-applied annotation lists all the same. drover import sets it.",
    list(qualifiedName, 3),
  ),
});
export type NodeGroupSpec = z.infer<typeof fields>;

export const nodeGroupSpec = fields.check(
  rule((spec, report) => {
    const permanent = new Set(spec.template?.taints?.map(taintId));
    for (const [index, taint] of (spec.startupTaints ?? []).entries()) {
      if (permanent.has(taintId(taint))) {
        report(["startupTaints", index], `${taintId(taint)} is in the template too, so it would never lift; keep one`);
      }
    }
    const roleLabel = ROLE_PREFIX + spec.role;
    if (spec.role && spec.template?.labels?.[roleLabel]) {
      report(["role"], `the template gives ${roleLabel} another value; keep one of the two`);
    }
    if (spec.deletionPolicy === "Withdraw" && JSON.stringify(spec.rollout ?? {}).length > MAX_RECORDED_ROLLOUT) {
      report(
        ["rollout"],
        `is over ${MAX_RECORDED_ROLLOUT} characters, and under Withdraw every member records it; shorten healthy`,
      );
    }
    if (spec.appliedBy === "Provisioner" && spec.template?.labelsFrom) {
      report(
        ["template", "labelsFrom"],
        "never applies, since a provisioner applies this template; move it to a group of its own",
      );
    }
  }),
);

export type KeyRemoval = z.infer<typeof keyRemoval>;
export type TaintRemoval = z.infer<typeof taintRemoval>;
