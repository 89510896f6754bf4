/** Random pods and Nodes for each of the scheduler's rules, from pools small enough for them to meet. */
import fc from "fast-check";

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
/** These two stand for the name of the pair's Node, which is also its pod's label `app`, and for some other name. */
export const OWN_NAME = "own-name";
const OTHER_NAME = "other-name";

const oneOf = (...values) => fc.constantFrom(...values);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const some = (arbitrary, maxLength = 2) => fc.array(arbitrary, { minLength: 1, maxLength });
const someByKey = (arbitrary, selector) => fc.uniqueArray(arbitrary, { minLength: 1, maxLength: 2, selector });

const key = oneOf("a", "constructor", "example.com/c");
const value = oneOf("", "x");
const INTEGERS = ["0", "7", "007", "10", "9"];
const FRACTIONS = ["1.5", "7.0", "1e1", "0x8", "1_0", ""];
/** Neighbours that are one double. The last two lie on either side of the end of the 64-bit integers. */
const HUGE = [2n ** 53n, 2n ** 63n - 2n, 2n ** 63n - 1n].map((lower) => [`${lower}`, `${lower + 1n}`]);

const labels = fc.record({
  a: maybe(value),
  constructor: fc.option(value, { nil: undefined }),
  "example.com/c": maybe(value),
  size: oneOf(...INTEGERS),
});
const taint = fc.record({
  key: oneOf("t", "u"),
  value: maybe(oneOf("x")),
  effect: oneOf("NoSchedule", "NoExecute", "PreferNoSchedule"),
});
const taints = someByKey(taint, ({ key, effect }) => key + effect);
const toleration = fc
  .tuple(
    fc.oneof(
      fc.record({ key: oneOf("t", "u", undefined), operator: oneOf("Exists") }),
      fc.record({ key: oneOf("t", "u"), operator: oneOf("Equal", undefined), value: maybe(oneOf("x")) }),
    ),
    oneOf({}, {}, { effect: "NoSchedule" }, { effect: "NoExecute" }, { effect: "NoExecute", tolerationSeconds: 60 }),
  )
  .map(([match, effect]) => ({ ...match, ...effect }));

const among = (...operators) => fc.record({ key, operator: oneOf(...operators), values: some(value) });
const existence = fc.record({ key, operator: oneOf("Exists", "DoesNotExist") });
const comparison = (bounds) =>
  fc.record({ key: oneOf("size"), operator: oneOf("Gt", "Lt"), values: fc.tuple(oneOf(...bounds)) });
const requirement = fc.oneof(among("In", "NotIn"), existence, comparison(INTEGERS));
const field = fc.record({
  key: oneOf("metadata.name"),
  operator: oneOf("In", "NotIn"),
  values: fc.tuple(oneOf(OWN_NAME, OTHER_NAME)),
});
const termOf = (arbitrary) => fc.record({ matchExpressions: fc.tuple(arbitrary) });
const emptyTerm = oneOf({}, { matchExpressions: [], matchFields: [] });
const term = fc.record({ matchExpressions: some(requirement), matchFields: maybe(some(field, 1)) });

/** No other pod has this label, so that only the topology key can rule a Node out. */
const labelSelector = fc.constant({ matchLabels: { app: OWN_NAME } });
const podTerm = fc.record({ topologyKey: key, labelSelector });
const spreads = (...modes) =>
  someByKey(
    fc.record({ topologyKey: key, maxSkew: oneOf(1), whenUnsatisfiable: oneOf(...modes), labelSelector }),
    ({ topologyKey }) => topologyKey,
  );
const nodeSelector = fc.dictionary(key, value, { minKeys: 1, maxKeys: 1 });
const nodeAffinity = (terms) => fc.record({ [REQUIRED]: fc.record({ nodeSelectorTerms: terms }) });

/** `volumes` has the terms of each of the pod's volumes, and `node` lies over the Node's usual parts. */
const pair = (spec, { volumes = fc.constant([]), ...node } = {}) =>
  fc.record({ spec: fc.record(spec), volumes, node: fc.record({ labels, ...node }) });
const requiring = (terms, node) => pair({ affinity: fc.record({ nodeAffinity: nodeAffinity(terms) }) }, node);
const comparing = (sizes, bounds) =>
  requiring(fc.tuple(termOf(comparison(bounds))), { labels: fc.record({ size: oneOf(...sizes) }) });

/** Each of these must get both answers. */
export const DECIDING = {
  "a nodeSelector": pair({ nodeSelector }),
  "In and NotIn": requiring(fc.tuple(termOf(among("In", "NotIn")))),
  "In and NotIn on an absent label": requiring(fc.tuple(termOf(among("In", "NotIn"))), { labels: fc.constant({}) }),
  "Exists and DoesNotExist": requiring(fc.tuple(termOf(existence))),
  "Gt and Lt": comparing([...INTEGERS, undefined], INTEGERS),
  "Gt and Lt on huge numbers": fc.oneof(...HUGE.flatMap(([a, b]) => [comparing([a], [b]), comparing([b], [a])])),
  matchFields: requiring(fc.tuple(fc.record({ matchFields: some(field) }))),
  "several terms": requiring(fc.tuple(term, term, term)),
  "an empty term beside another": requiring(fc.tuple(emptyTerm, termOf(existence))),
  tolerations: pair({ tolerations: some(toleration, 3) }, { taints }),
  "bound volumes": pair({}, { volumes: some(some(fc.oneof(termOf(requirement), term))) }),
  "spread constraints": pair({ topologySpreadConstraints: spreads("DoNotSchedule") }),
  "required pod affinity": pair({ affinity: fc.record({ podAffinity: fc.record({ [REQUIRED]: some(podTerm) }) }) }),
  "all rules at once": pair(
    {
      nodeSelector: fc.oneof(maybe(nodeSelector), fc.constant(undefined)),
      affinity: fc.record({ nodeAffinity: maybe(nodeAffinity(fc.tuple(term, term, termOf(requirement)))) }),
      topologySpreadConstraints: maybe(spreads("DoNotSchedule", "ScheduleAnyway", "ScheduleAnyway")),
      tolerations: fc.tuple(toleration, toleration, toleration),
    },
    { taints: maybe(taints), volumes: fc.array(fc.tuple(term, termOf(requirement)), { maxLength: 1 }) },
  ),
};

export const NEVER_FITTING = {
  "an empty term": requiring(some(emptyTerm)),
  "Gt and Lt on fractions": fc.oneof(comparing(FRACTIONS, INTEGERS), comparing(INTEGERS, FRACTIONS)),
};

export const ALWAYS_FITTING = {
  "a volume's matchFields": pair({}, { volumes: fc.tuple(fc.tuple(fc.record({ matchFields: some(field) }))) }),
  "preferences and anti-affinity": pair(
    {
      topologySpreadConstraints: spreads("ScheduleAnyway"),
      affinity: fc.record({
        nodeAffinity: fc.record({ [PREFERRED]: some(fc.record({ weight: oneOf(1), preference: term })) }),
        podAffinity: fc.record({ [PREFERRED]: some(fc.record({ weight: oneOf(1), podAffinityTerm: podTerm })) }),
        podAntiAffinity: fc.record({ [REQUIRED]: some(podTerm) }),
      }),
    },
    { taints: fc.constant([{ key: "t", effect: "PreferNoSchedule" }]) },
  ),
};

/** A number with a sign is no label value. Newer API servers refuse these, but keep the pods that older ones stored. */
export const NO_LABEL_VALUES = fc.oneof(
  comparing(INTEGERS, ["-1", "+8", "-0"]),
  requiring(fc.tuple(termOf(fc.record({ key, operator: oneOf("In", "NotIn"), values: oneOf(["x", "", "no good"]) })))),
);

const requests = fc.record({
  cpu: oneOf("100m", "0.2", "700m", "1", "1500u"),
  memory: maybe(oneOf("64Mi", "1.1Gi", "129e6", "1.1G", "1500m")),
});
const resources = fc.oneof(
  { weight: 3, arbitrary: fc.record({ requests }) },
  fc.record({ limits: requests }),
  fc.record({ requests, limits: fc.record({ "example.com/gpu": oneOf("1", "2") }) }),
);
const container = fc.record({ resources });
const sidecar = fc.record({ resources, restartPolicy: oneOf("Always") });
const largeContainer = fc.record({ resources: oneOf({ requests: { cpu: "2100m" } }, { requests: { memory: "3Gi" } }) });
const containers = some(container, 3);
const HUGE_PAGES = { "hugepages-2Mi": "8Mi" };

export const OVERHEAD = { cpu: "250m", memory: "120Mi" };

/** Pod specs, whose containers have no names yet. The RuntimeClass `heavy` has `OVERHEAD`. */
export const REQUESTING = {
  containers: fc.record({ containers }),
  "init containers": fc.record({ containers, initContainers: some(fc.oneof(container, largeContainer)) }),
  sidecars: fc.record({
    containers,
    initContainers: fc.tuple(sidecar, fc.oneof(container, largeContainer), fc.oneof(sidecar, container)),
  }),
  "pod-level requests": fc.record({
    containers,
    resources: oneOf(
      { requests: { cpu: "5" } },
      { requests: { memory: "9Gi" } },
      { requests: { cpu: "5" }, limits: { memory: "9Gi" } },
      { requests: { cpu: "5", ...HUGE_PAGES }, limits: HUGE_PAGES },
    ),
    runtimeClassName: maybe(oneOf("heavy")),
  }),
  overhead: fc.record({ containers, initContainers: maybe(some(largeContainer)), runtimeClassName: oneOf("heavy") }),
};
