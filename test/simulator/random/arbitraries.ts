/** Random stories, as plain data. Groups draw from few keys and values, so that they collide. */
import fc from "fast-check";
import { taint } from "../../support/builders.ts";
import { CNI } from "../support.ts";

const oneOf = (...values) => fc.constantFrom(...values);
const maybe = (arbitrary, freq = 2) => fc.option(arbitrary, { nil: undefined, freq });
const record = (fields) => fc.record(fields, { noNullPrototype: true });
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const condition = (type, more) => ({ conditions: [{ type, ...more }] });

export const READY = condition("Ready");
/** Values of the label `config`. A Node that has the first goes down. */
export const BAD = "bad";
export const HARMLESS = "harmless";
const HOT = condition("Hot");
const RACK = { key: "rack", fieldPath: "metadata.labels['place']" };

const labels = record({ tier: oneOf(undefined, "x", "y"), team: oneOf(undefined, undefined, "x", "y") });
const taints = (...texts) => oneOf(...texts.map((text) => text && [taint(text)]));
const template = record({
  labels,
  taints: taints(undefined, undefined, undefined, "t=x", "e=x:NoExecute", "e=y:NoExecute"),
  labelsFrom: oneOf(undefined, undefined, undefined, [RACK]),
});

/**
 * Only an entry that ends when the Nodes recover has a budget or makes a Node sick. Otherwise the shape at the end
 * would depend on who came first, and a rollout could rightly stall for good.
 */
const trouble = oneOf(HOT, HOT, { not: { daemonSets: [CNI] } }, condition("Ready", { status: "False" }));
const entry = (fields) => record({ name: oneOf("c", "c", "d"), holdFor: oneOf(undefined, "2m"), ...fields });
const conditionalTemplates = fc.uniqueArray(
  fc.oneof(
    entry({ when: oneOf(READY), template: record({ labels: record({ tier: oneOf("x", "y", "z") }) }) }),
    entry({
      when: trouble,
      maxNodes: oneOf(undefined, 1, "50%"),
      template: record({ labels: record({ tier: oneOf(undefined, "x", "z") }), taints: taints("sick") }),
    }),
    entry({ when: trouble, maxNodes: oneOf(1, 2), template: record({ taints: taints("e=x:NoExecute") }) }),
  ),
  { minLength: 1, maxLength: 2, selector: ({ name }) => name },
);

const rollout = record({
  maxNodes: oneOf(1, 1, 2, "50%"),
  soak: oneOf("1m", "3m"),
  healthy: oneOf(undefined, { not: HOT }, { daemonSets: [CNI] }, { not: { taints: [{ key: "sick" }] } }),
  topologyKey: oneOf(undefined, undefined, "zone", "zone", "rack"),
  allowStranding: oneOf(undefined, [{ namespaces: ["shop"] }]),
  onFailure: oneOf(undefined, undefined, "Undo"),
});

const cordon = record({
  maxUnavailable: oneOf(1, 2, "50%"),
  topologyKey: oneOf(undefined, "zone"),
  uncordonWhen: oneOf(undefined, condition("Ready", { for: "3m" }), { not: HOT }),
  whileCordoned: oneOf(undefined, { labels: { out: "true" } }),
  rules: fc.tuple(
    record({
      name: oneOf("r"),
      when: oneOf(condition("Deadlock"), condition("Ready", { status: "False", for: "1m" })),
      drain: fc.boolean(),
    }),
  ),
});

const fields = {
  nodes: oneOf({}, {}, {}, { matchLabels: { pool: "p" } }, { matchLabels: { pool: "q" } }),
  priority: oneOf(0, 1, 2),
  template: maybe(template, 6),
  conditionalTemplates: maybe(conditionalTemplates),
  rollout: maybe(rollout, 3),
  cordon: maybe(cordon),
  deletionPolicy: oneOf(undefined, "Withdraw", "Withdraw"),
  startupTaints: oneOf(undefined, undefined, [{ ...taint("starting"), until: READY }]),
};

const group = oneOf("a", "b", "c");
/** A step for a Node that is not there does nothing, but for a join. */
const node = oneOf("n1", "n1", "n2", "n2", "n3", "n4", "n5");
const nodeLabels = record({ pool: oneOf("p", "q"), zone: oneOf("z1", "z2", undefined), place: oneOf("r1", "r2") });
const step = (action, more = {}) => record({ do: oneOf(action), ...more, wait: oneOf(0, 1, 1, 2, 4) });
const editOf = (...names) => fc.oneof(...names.map((name) => record({ [name]: fields[name] })));
const problem = oneOf("NotReady", "Hot", "Deadlock", "NoNetwork");

const run = step("run", { node, heldFor: oneOf(undefined, "5m", "1h") });
const update = (...edits) => step("update", { node, edit: oneOf(...edits) });
const tainting = (text) => ({ addTaints: [taint(text)] });

const anyStep = weighted(
  [2, step("apply", { group, spec: record(fields) })],
  [4, step("edit", { group, set: editOf("template", "template", "conditionalTemplates") })],
  [2, step("edit", { group, set: editOf("nodes", "priority", "rollout", "cordon") })],
  [2, step("revert")],
  [1, step("undo", { group })],
  [1, step("continue", { group })],
  [2, step("edit", { group, set: record({ mode: oneOf("Observe", "Enforce") }) })],
  [1, step("delete", { group })],
  [1, step("pause")],
  [1, step("resume")],
  [1, step("webhook", { state: oneOf("down", "up") })],
  [1, step("join", { node, labels: nodeLabels, withJoinTaint: fc.boolean() })],
  [1, step("leave", { node })],
  [4, step("fail", { node, problem })],
  [2, step("failEverywhere", { problem })],
  [2, step("recover", { node })],
  [1, step("recoverEverywhere", { problem })],
  [3, run],
  [
    2,
    update(
      ...[{ tier: "mine" }, { tier: null }, { pool: "p" }, { pool: "q" }].map((values) => ({ labels: values })),
      ...["theirs=mine", "t=mine", "e=mine:NoExecute"].map(tainting),
      { unschedulable: true },
      { unschedulable: false },
    ),
  ],
);

/** Most taints strand the pods of a small fleet, so in most stories someone continues each rollout that is held. */
const isBold = oneOf(true, true, true, false);

const broadStory = record({
  isBold,
  nodes: fc.array(nodeLabels, { minLength: 2, maxLength: 5 }),
  /** What others have done before there is any policy. */
  prelude: fc.array(fc.oneof(run, update(tainting("e=mine:NoExecute"), tainting("t=mine"), { unschedulable: true })), {
    maxLength: 2,
  }),
  groups: record({ a: maybe(record(fields), 20), b: maybe(record(fields), 5), c: maybe(record(fields)) }),
  /** The minutes for which the first policy has the fleet to itself. */
  wait: oneOf(0, 1, 4, 12),
  steps: fc.array(anyStep, { maxLength: 20, size: "max" }),
});

/** Every group has every Node, and all that it writes is one label and one taint. */
const rivalFields = {
  priority: fields.priority,
  template: maybe(
    record({ labels: record({ tier: oneOf("x", "x", "y") }), taints: taints(undefined, "e=x:NoExecute") }),
    4,
  ),
  conditionalTemplates: oneOf(undefined, undefined, [{ name: "c", when: READY, template: { labels: { tier: "z" } } }]),
  rollout: oneOf(undefined, { maxNodes: 1, soak: "1m" }),
  deletionPolicy: oneOf("Withdraw"),
};
const rival = record(rivalFields);

/** Faults of ranking need three groups on one key, which a broad story seldom has. */
const rivalStory = record({
  isBold,
  nodes: fc.array(nodeLabels, { minLength: 2, maxLength: 3 }),
  prelude: fc.array(update(tainting("e=mine:NoExecute")), { maxLength: 2 }),
  groups: record({ a: maybe(rival, 20), b: maybe(rival, 5) }),
  wait: oneOf(1, 4),
  steps: fc.array(
    weighted(
      [3, step("apply", { group, spec: rival })],
      [2, step("edit", { group, set: record({ template: rivalFields.template }) })],
      [1, step("edit", { group, set: record({ mode: oneOf("Observe", "Enforce") }) })],
      [1, step("delete", { group })],
      [1, step("revert")],
      [1, step("pause")],
      [1, step("resume")],
      [3, run],
    ),
    { maxLength: 8, size: "max" },
  ),
});

const plainFields = {
  nodes: oneOf({}, { matchLabels: { pool: "p" } }, { matchLabels: { pool: "q" } }, { matchLabels: { zone: "z1" } }),
  template: record({
    labels: record({ tier: oneOf(undefined, "x", "x", "y") }),
    taints: taints(undefined, "t=x", "e=x:NoExecute"),
  }),
  rollout: maybe(
    record({ maxNodes: oneOf(1, 2), soak: oneOf("1m"), allowStranding: oneOf(undefined, [{ namespaces: ["lab"] }]) }),
  ),
  deletionPolicy: oneOf("Withdraw"),
};
const deploy = step("deploy", {
  key: oneOf("shop/web", "shop/db", "lab/job"),
  replicas: oneOf(1, 3),
  spec: record({
    nodeSelector: oneOf(undefined, undefined, { tier: "x" }, { tier: "x" }, { pool: "p" }),
    tolerations: oneOf(undefined, undefined, [{ key: "t", value: "x" }], [{ key: "e", operator: "Exists" }]),
  }),
});

/** Deployments that select what the groups write, and edits that take their Nodes away. */
const workloadStory = record({
  nodes: fc.array(nodeLabels, { minLength: 3, maxLength: 4 }),
  hasPods: oneOf(false),
  groups: record({
    a: record({ ...plainFields, template: oneOf({ labels: { tier: "x" } }) }),
    b: maybe(record(plainFields)),
  }),
  wait: oneOf(1, 5),
  steps: fc
    .tuple(
      fc.array(deploy, { minLength: 1, maxLength: 3 }),
      fc.array(
        weighted(
          [4, step("edit", { group: oneOf("a"), set: record({ template: plainFields.template }) })],
          [1, step("edit", { group: oneOf("a"), set: record({ nodes: plainFields.nodes }) })],
          [1, step("apply", { group: oneOf("a", "b"), spec: record(plainFields) })],
          [1, step("delete", { group: oneOf("b") })],
          [1, step("revert")],
          [1, step("undo", { group: oneOf("a") })],
          [1, step("continue", { group: oneOf("a") })],
          [1, deploy],
        ),
        { minLength: 3, maxLength: 6 },
      ),
    )
    .map((lists) => lists.flat()),
});

/** A fleet that has finished its first revision gets the label `config` with this value, and then the steps follow. */
const configStory = (config, steps, more) =>
  record({
    nodes: fc.array(nodeLabels, { minLength: 4, maxLength: 6 }),
    groups: record({ a: record({ template: oneOf({ labels: { config: "good" } }) }) }),
    wait: oneOf(1),
    steps: fc
      .tuple(
        step("edit", {
          group: oneOf("a"),
          set: record({
            template: oneOf({ labels: { config } }),
            rollout: record({
              maxNodes: oneOf(1, 1, 2, "30%"),
              soak: oneOf("2m", "3m"),
              topologyKey: oneOf(undefined, "zone"),
              onFailure: oneOf(undefined, undefined, "Undo"),
            }),
          }),
        }),
        steps,
      )
      .map((lists) => lists.flat()),
    ...more,
  });
const scaleUp = step("scaleUp", { labels: nodeLabels, withJoinTaint: fc.boolean() });

/** The harm shows some minutes after the edit, and an autoscaler may replace the Node some minutes after that. */
const harmStory = configStory(
  BAD,
  fc.array(weighted([4, step("idle")], [1, scaleUp]), { minLength: 6, maxLength: 12 }),
  { harm: record({ after: oneOf(0, 1, 3, 4, 6), replacedAfter: oneOf(undefined, 1, 1, 3) }) },
);

const churn = fc.array(
  weighted(
    [3, scaleUp],
    [3, step("scaleDown", { index: fc.nat(5), isAbrupt: fc.boolean() })],
    [1, step("webhook", { state: oneOf("down", "up") })],
    [1, step("deploy", { key: oneOf("lab/gpu"), replicas: oneOf(1, 3), spec: oneOf({ nodeSelector: { gpu: "a" } }) })],
    [1, step("deploy", { key: oneOf("shop/web"), replicas: oneOf(2, 4) })],
  ),
  { minLength: 2, maxLength: 6 },
);
const harmlessStory = configStory(HARMLESS, step("churn", { group: oneOf("a"), cycle: churn }));

export const anyStory = weighted(
  [9, broadStory],
  [3, rivalStory],
  [3, workloadStory],
  [2, harmStory],
  [1, harmlessStory],
);

const WEB = { key: oneOf("shop/web") };
const demand = step("scale", { ...WEB, replicas: oneOf(2, 6, 10, 12) });

/** A stand-in for an autoscaler has most of the Nodes. These stories have a search, and so seeds, of their own. */
export const scaledStory = record({
  nodes: fc.array(nodeLabels, { minLength: 1, maxLength: 2 }),
  autoscaler: record({
    kind: oneOf("Karpenter", "cluster-autoscaler"),
    seed: fc.nat(9999),
    cloud: record({ neverReady: oneOf(0, 0.02, 0.05), spotLife: oneOf(Infinity, 7200, 14_400) }),
    withJoinTaint: fc.boolean(),
    expireAfter: oneOf(600, 1800),
    givesUp: oneOf(0, 0.5),
  }),
  groups: record({ a: record({ template: oneOf({ labels: { config: "good" } }) }) }),
  wait: oneOf(1),
  steps: fc.tuple(
    record({
      do: oneOf("deploy"),
      ...WEB,
      replicas: oneOf(6, 10),
      spec: oneOf({ nodeSelector: { pool: "scaled" } }),
      wait: oneOf(2, 8),
    }),
    step("edit", {
      group: oneOf("a"),
      set: record({
        template: oneOf({ labels: { config: HARMLESS } }),
        rollout: record({
          maxNodes: oneOf(1, 1, 2, "30%"),
          soak: oneOf("2m", "5m"),
          onFailure: oneOf(undefined, "Undo"),
        }),
      }),
    }),
    step("churn", {
      group: oneOf("a"),
      cycle: fc.array(weighted([2, step("idle")], [1, demand]), { minLength: 2, maxLength: 6 }),
    }),
  ),
});
