/** Random stories, as plain data. Groups and workloads draw from few keys, so that edits often matter to a workload. */
import fc from "fast-check";
import { taint } from "../../support/builders.ts";
import { CNI } from "../support.ts";
import { ABSENT_DAEMON_SET, roleLabel } from "./model.ts";

const oneOf = (...values) => fc.constantFrom(...values);
const record = (fields) => fc.record(fields, { noNullPrototype: true });
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const oneIn = (count, arbitrary) => weighted([count - 1, oneOf(undefined)], [1, arbitrary]);

export const GATE = { apiVersion: "v1", kind: "ConfigMap", namespace: "ops", name: "gate" };
const READY = { conditions: [{ type: "Ready" }] };

const inPool = (pool) => ({ matchLabels: { pool } });
const inPools = (...values) => ({ matchExpressions: [{ key: "pool", operator: "In", values }] });
const selector = oneOf(
  inPool("p"),
  inPool("q"),
  inPool("r"),
  inPools("p", "q"),
  inPools("q", "r"),
  {},
  {
    matchLabels: { zone: "z1" },
  },
);
const taints = oneOf([taint("t=x")], [taint("t=x")], [taint("e=x:NoExecute")]);
const whenReady = (labels) => [{ name: "ready", when: READY, template: { labels } }];
const startingUntil = (until) => [{ ...taint("starting"), until }];
const startupTaints = oneOf(startingUntil(READY), startingUntil({ daemonSets: [CNI] }));
const rollout = record({
  maxNodes: oneOf(1, 1, "50%"),
  soak: oneOf("1m", "2m"),
  startWhen: oneIn(4, oneOf({ objects: [{ ...GATE, fieldPath: "data.state", value: "open" }] })),
  allowStranding: oneIn(4, oneOf([{ namespaces: ["lab"] }])),
});

const fields = {
  nodes: selector,
  priority: oneOf(0, 0, 1),
  role: oneIn(4, oneOf("edge")),
  labels: oneOf({ tier: "x" }, { tier: "y" }, { team: "ml" }, { tier: "x", team: "ml" }, {}),
  taints: oneIn(5, taints),
  conditionalTemplates: oneIn(4, oneOf(whenReady({ net: "up" }))),
  startupTaints: oneIn(6, startupTaints),
  rollout: oneIn(2, rollout),
  deletionPolicy: oneOf(undefined, "Withdraw"),
};

const podSpec = record({
  nodeSelector: oneOf(
    ...[{ tier: "x" }, { tier: "x" }, { tier: "x" }, { pool: "p" }, { pool: "p" }, undefined, { pool: "q" }],
    ...[{ tier: "y" }, { team: "ml" }, { net: "up" }, { [roleLabel("edge")]: "" }, { tier: "x", zone: "z1" }],
  ),
  tolerations: oneIn(3, oneOf([{ key: "t", operator: "Exists" }], [{ key: "e", operator: "Exists" }])),
});

/** A step for a group, a pool or a workload that is not there does nothing. */
const group = oneOf("a", "a", "a", "a", "b", "b", "c");
const pool = oneOf("p", "p", "p", "q", "r");
const key = oneOf("shop/web", "shop/web", "shop/db", "lab/job");
const step = (action, more = {}) => record({ do: oneOf(action), wait: oneOf(0, 1, 1, 2, 4), ...more });
const atOnce = { wait: oneOf(0) };
const swept = { wait: oneOf(1, 2) };

const riskyChange = weighted(
  [4, record({ labels: fields.labels })],
  [4, record({ taints })],
  [2, record({ nodes: selector })],
  [1, record({ role: oneOf(undefined), conditionalTemplates: oneOf(undefined) })],
  [1, record({ startupTaints: oneOf(startingUntil({ daemonSets: [ABSENT_DAEMON_SET] })) })],
);
const otherChange = fc.oneof(
  record({ note: oneOf("1", "2") }),
  record({ taints: oneOf(undefined) }),
  record({ startupTaints }),
  ...["priority", "role", "conditionalTemplates", "rollout", "deletionPolicy"].map((name) =>
    record({ [name]: fields[name] }),
  ),
);

const risky = (more) => step("edit", { group, set: riskyChange, ...more });
const replace = step("replace", { pool, how: oneOf("rolling", "together", "one") });
const relabel = step("relabel", { pool, to: oneOf("p2", "p2", "q", "p"), isWholePool: oneOf(true, true, false) });
const deploy = step("deploy", { key, replicas: oneOf(2, 1, 0), spec: podSpec });
const request = step("request", { pool, maxNodes: oneOf(1, 2) });

const anyStep = weighted(
  [6, risky()],
  [4, step("edit", { group, set: otherChange })],
  [2, step("apply", { group: oneOf("b", "c"), spec: record(fields) })],
  [1, step("editTwo", { set: riskyChange, other: fc.oneof(riskyChange, otherChange) })],
  [2, step("revert")],
  [2, step("rename", { group })],
  [2, step("move", { group, to: oneOf("b", "c", "a"), key: oneOf("tier", "tier", "team") })],
  [2, step("delete", { group })],
  [1, step("edit", { group, set: record({ mode: oneOf("Observe", "Observe", "Enforce") }) })],
  [1, step("edit", { group, set: oneOf({ isInvalid: true }) })],
  [1, step("undo", { group, thenReplace: oneIn(2, pool) })],
  [1, step("continue", { group })],
  [1, step("pause")],
  [1, step("resume")],
  [2, step("webhook", { state: oneOf("slow", "down", "up") })],
  [1, step("gate", { state: oneOf("shut", "open") })],
  [3, replace],
  [1, step("empty", { pool })],
  [1, step("fill", { pool })],
  [2, relabel],
  [2, deploy],
  [1, step("sleep", { key })],
  [1, step("wake", { key })],
  [1, step("mend", { key, how: oneOf("tolerate", "unselect") })],
  [1, step("restart", { key })],
  [1, request],
  [1, step("finishRequest")],
  [2, step("settle", atOnce)],
);

const first = oneOf("p");
const main = oneOf("a");
const web = oneOf("shop/web");

/** In most stories the group `a` gives `shop/web` its only pool, and these edits take that away. */
const harmful = (more) =>
  weighted(
    [
      3,
      step("edit", {
        group: main,
        set: fc.oneof(record({ taints }), oneOf({ labels: { tier: "y" } }, { labels: {} })),
        ...more,
      }),
    ],
    [1, step("delete", { group: main, ...more })],
    [1, risky({ group: main, ...more })],
  );

/** These orders of steps are where a hold is hardest to keep, and chance alone would seldom bring them. */
const sequence = fc.oneof(
  fc.tuple(harmful(swept), step("sleep", { key: web })),
  fc.tuple(step("sleep", { key: web }), harmful(swept), step("wake", { key: web })),
  fc.tuple(step("empty", { pool: first }), harmful(swept), step("fill", { pool: first })),
  fc.tuple(
    harmful(swept),
    step("empty", { pool: first }),
    step("edit", { group: main, set: otherChange }),
    step("fill", { pool: first }),
  ),
  fc.tuple(harmful(swept), step("webhook", { state: oneOf("slow") }), replace),
  fc.tuple(harmful(atOnce), replace),
  fc.tuple(step("pause"), fc.oneof(relabel, relabel, harmful()), step("settle", atOnce)),
  fc.tuple(risky({ group: oneOf("a"), wait: oneOf(4) }), risky({ group: oneOf("b") })),
  fc.tuple(
    step("edit", { group: main, set: record({ labels: oneOf({ tier: "x", team: "ml" }), rollout }), ...swept }),
    step("deploy", { key, replicas: oneOf(1), spec: oneOf({ nodeSelector: { team: "ml" } }) }),
    harmful(swept),
    replace,
  ),
  fc.tuple(
    step("edit", { group: main, set: oneOf({ mode: "Observe" }) }),
    harmful(),
    step("edit", { group: main, set: oneOf({ mode: "Enforce" }) }),
  ),
  fc.tuple(
    harmful(swept),
    fc.oneof(step("mend", { key: web, how: oneOf("tolerate", "unselect") }), step("continue", { group: main })),
  ),
  fc.tuple(request, harmful(swept)),
);

const zones = oneOf(["z1"], ["z1", "z2"], ["z2"]);

export const anyStory = record({
  /** A pool has one Node in each of its zones. */
  pools: record({ p: oneOf(["z1", "z2"], ["z1"], ["z1", "z2", "z3"]), q: zones, r: oneIn(2, oneOf(["z2"], ["z1"])) }),
  withJoinTaint: oneOf(false, false, true),
  groups: record({
    a: record({
      ...fields,
      nodes: oneOf(inPool("p"), inPool("p"), inPool("p"), inPools("p", "q"), {}),
      labels: oneOf({ tier: "x" }, { tier: "x" }, { tier: "x", team: "ml" }),
      taints: oneIn(10, taints),
    }),
    b: weighted(
      [1, oneOf(undefined)],
      [3, record({ ...fields, nodes: oneOf(inPool("q"), inPool("q"), inPools("q", "r"), {}) })],
    ),
  }),
  deployments: record({
    "shop/web": fc.oneof(oneOf({ nodeSelector: { tier: "x" } }), podSpec),
    "shop/db": oneIn(2, podSpec),
    "lab/job": oneIn(3, podSpec),
  }),
  criticalDaemonSet: oneIn(4, podSpec),
  steps: fc
    .array(weighted([3, fc.tuple(anyStep)], [2, sequence]), { minLength: 2, maxLength: 7, size: "max" })
    .map((lists) => lists.flat()),
  lastReplacement: oneOf("together", "together", "rolling"),
});
