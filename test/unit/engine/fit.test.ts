/** What the comparison with the real scheduler cannot show: the words, DaemonSets, and pods that no API server stores. */
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { catalogOf } from "../../../shared/engine/fit/catalog.ts";
import { findMisfit, findUnfit, siteOf, siteOfNode } from "../../../shared/engine/fit/fit.ts";
import { labelsNeededBy, placementOf } from "../../../shared/engine/fit/placement.ts";
import {
  daemonSetOf,
  describeWorkload,
  isUnschedulable,
  matchesPod,
  needsHome,
  tolerationsAmong,
  workloadOf,
} from "../../../shared/engine/fit/pods.ts";
import { requestsOf } from "../../../shared/engine/fit/requests.ts";
import { seeded } from "../../support/arbitraries.ts";
import { JOIN, taint } from "../../support/builders.ts";

const whyUnfit = (placement, at) => findUnfit(placement, at)?.why;
const whyHomeless = (placement, at) => findMisfit(placement, at)?.why;

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const NO_VOLUMES = catalogOf({});

const pod = (spec, metadata) => ({ metadata: { namespace: "shop", name: "p", ...metadata }, spec });
const ownedBy = (kind, name, apiVersion = "apps/v1") => ({
  ownerReferences: [{ apiVersion, kind, name, controller: true }],
});
const site = (labels = {}, ...taints) => ({
  name: "n1",
  labels: new Map(Object.entries(labels)),
  taints: taints.map(taint),
});
const term = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });
const requiring = (...nodeSelectorTerms) => ({ affinity: { nodeAffinity: { [REQUIRED]: { nodeSelectorTerms } } } });
const volume = (name, claimRef, phase = "Bound") => ({
  metadata: { name },
  spec: { claimRef, nodeAffinity: { required: { nodeSelectorTerms: [term("zone", "In", "a")] } } },
  status: { phase },
});
const DATA = { namespace: "shop", name: "data" };
const MOUNTING = { volumes: [{ persistentVolumeClaim: { claimName: "data" } }] };
const asking = (requests, more) => ({ resources: { requests }, ...more });

describe("whether a pod fits", () => {
  it.each([
    [{ nodeSelector: { tier: "web" } }, "it selects the label tier=web"],
    [
      requiring(term("zone", "In", "a", "c"), term("gpu", "Exists")),
      "its node affinity requires zone In (a, c), or gpu Exists",
    ],
    [requiring({}), "its node affinity requires an empty term, which no Node meets"],
    [MOUNTING, "its volume shop/data requires zone In (a)"],
    [
      { topologySpreadConstraints: [{ topologyKey: "rack", whenUnsatisfiable: "DoNotSchedule" }] },
      "it needs the topology label rack",
    ],
    [{}, "it does not tolerate dedicated=db:NoSchedule"],
  ])("names what keeps %j off a Node", (spec, why) => {
    const placement = placementOf(pod(spec), catalogOf({ persistentVolumes: [volume("v", DATA)] }));
    expect(whyUnfit(placement, site({ zone: "b" }, "dedicated=db"))).toBe(why);
  });

  it.each([
    [term("size", "Gt", "-1"), false],
    [term("size", "Lt", "+8"), false],
    [term("size", "NotIn", "no good"), false],
    [term("size", "In", "7", "no good"), false],
    [term("size", "Gt", "1", "2"), false],
    [term("size", "Near", "7"), false],
    [term("size", "Gt", 6), true],
    [{ matchFields: [{ key: "metadata.name", operator: "NotIn", values: ["long".repeat(20)] }] }, true],
  ])("judges the term %j as the scheduler does", (one, fits) => {
    expect(!whyUnfit(placementOf(pod(requiring(one)), NO_VOLUMES), site({ size: "7" }))).toBe(fits);
  });

  it("has no lasting home where the first toleration that matches has a time limit", () => {
    const [timed, lasting] = [{ key: "t", operator: "Exists", tolerationSeconds: 0 }, { operator: "Exists" }];
    const why = (judge, ...tolerations) =>
      judge(placementOf(pod({ tolerations }), NO_VOLUMES), site({}, "t:NoExecute"));
    expect([why(whyUnfit, timed), why(whyHomeless, lasting, timed), why(whyHomeless, timed, lasting)]).toEqual([
      undefined,
      undefined,
      "it tolerates t:NoExecute only for a time",
    ]);
  });

  it("passes over the taints that follow a Node's state", () => {
    const keys = ["node.kubernetes.io/unschedulable", "ToBeDeletedByClusterAutoscaler", JOIN, "dedicated"];
    const taints = new Map(keys.map((key) => [`${key}:NoSchedule`, ""]));
    expect(siteOf("n1", { labels: new Map(), taints }).taints.map(({ key }) => key)).toEqual(["dedicated"]);
  });

  it("goes by a DaemonSet's template, and not by the affinity that pins its pod", () => {
    const pinned = requiring({ matchFields: [{ key: "metadata.name", operator: "In", values: ["n2"] }] });
    const daemon = pod(pinned, ownedBy("DaemonSet", "agent"));
    const template = pod(requiring(term("gpu", "Exists")));
    expect([daemon, template].map((one) => whyUnfit(placementOf(one, NO_VOLUMES), site()))).toEqual([
      undefined,
      "its node affinity requires gpu Exists",
    ]);
  });

  it("finds a volume's claim from either side, but not a claim that has released it", () => {
    const claims = [{ metadata: { namespace: "shop", name: "logs" }, spec: { volumeName: "unnamed" } }];
    const volumes = [volume("v", DATA), volume("unnamed"), volume("old", { ...DATA, name: "gone" }, "Released")];
    const catalog = catalogOf({ persistentVolumes: volumes, persistentVolumeClaims: claims });
    const mounts = ["data", "logs", "gone"].map((claimName) => ({ persistentVolumeClaim: { claimName } }));
    expect(placementOf(pod({ volumes: mounts }), catalog).ties.map(({ name }) => name)).toEqual([
      "its volume shop/data",
      "its volume shop/logs",
    ]);
  });
});

describe("what a pod asks for", () => {
  it("counts an init container beside the sidecars that start before it, and adds the overhead", () => {
    const sidecar = (cpu) => asking({ cpu }, { restartPolicy: "Always" });
    const spec = {
      initContainers: [sidecar("100m"), asking({ cpu: "2", memory: "1Mi" }), sidecar("500m")],
      containers: [asking({ cpu: "1", memory: "1Gi" })],
      overhead: { cpu: "50m" },
    };
    expect(Object.fromEntries(requestsOf(pod(spec)))).toEqual({ cpu: 2.15, memory: 2 ** 30 });
  });

  it("lets 100m and 200m fill a Node of 300m, and needs a resource that the Node does not list", () => {
    const fits = (...containers) =>
      !findUnfit(
        placementOf(pod({ containers }), NO_VOLUMES),
        siteOfNode({ metadata: {}, status: { allocatable: { cpu: "300m" } } }),
      );
    expect([
      fits(asking({ cpu: "100m" }), asking({ cpu: "200m" })),
      fits(asking({ cpu: "301m" })),
      fits(asking({ "example.com/gpu": 1 })),
    ]).toEqual([true, false, false]);
  });
});

it.each([
  [{ ...ownedBy("ReplicaSet", "cart-5d9"), labels: { "pod-template-hash": "5d9" } }, "Deployment shop/cart"],
  [ownedBy("ReplicaSet", "cart-5d9"), "ReplicaSet shop/cart-5d9"],
  [ownedBy("StatefulSet", "db"), "StatefulSet shop/db"],
  [{}, "Pod shop/p"],
])("names the workload of a pod with %j", (metadata, name) => {
  expect(describeWorkload(workloadOf(pod({}, metadata)))).toBe(name);
});

describe("a malformed pod", () => {
  const WHOLE = {
    pod: {
      ...pod(
        {
          ...MOUNTING,
          nodeSelector: { tier: "web" },
          affinity: {
            ...requiring({
              ...term("size", "Gt", "1"),
              matchFields: term("metadata.name", "In", "n1").matchExpressions,
            }).affinity,
            podAffinity: { [REQUIRED]: [{ topologyKey: "zone" }] },
          },
          topologySpreadConstraints: [{ topologyKey: "zone", whenUnsatisfiable: "DoNotSchedule" }],
          tolerations: [{ key: "t", operator: "Equal", value: "x", effect: "NoExecute", tolerationSeconds: 5 }],
          containers: [asking({ cpu: "1" })],
          initContainers: [asking({ cpu: "1" }, { restartPolicy: "Always" })],
          overhead: { cpu: "1" },
        },
        { ...ownedBy("DaemonSet", "agent"), labels: { app: "agent" }, annotations: {} },
      ),
      status: { phase: "Pending", conditions: [{ type: "PodScheduled", reason: "Unschedulable" }] },
    },
    volume: volume("v", DATA),
  };
  const pathsIn = (value, path = []) =>
    typeof value === "object"
      ? Object.entries(value).flatMap(([key, item]) => [[...path, key], ...pathsIn(item, [...path, key])])
      : [];
  // Whoever reads a list makes sure that each of its objects has a name.
  const paths = pathsIn(WHOLE).filter((path) => !/^\w+(\.metadata(\.name|\.namespace)?)?$/.test(path.join(".")));
  const ODD = [undefined, null, 5, true, "", "text", [], [null], [[]], {}, { toString: 1 }, [{ toString: 1 }]];

  function answersWith(path, value) {
    const { pod: odd, volume: oddVolume } = withValue(path, value);
    // The affinity of a DaemonSet's pod is passed over, so the rules are judged for one with no owner.
    const placement = placementOf({ ...odd, metadata: pod().metadata }, catalogOf({ persistentVolumes: [oddVolume] }));
    return {
      texts: [
        whyHomeless(placement, site({ tier: "web", size: "7", zone: "a" }, "t=x:NoExecute")) ?? "",
        describeWorkload(workloadOf(odd)),
        daemonSetOf(odd) ?? "",
        JSON.stringify([placementOf(odd, NO_VOLUMES), tolerationsAmong([odd]), needsHome(odd), isUnschedulable(odd)]),
        String(matchesPod({ namespaces: ["sh*"], matchLabels: { app: "agent" } }, odd)),
        ...labelsNeededBy(placement),
      ],
      amounts: [...requestsOf(odd).values()],
    };
  }

  function withValue(path, value) {
    const copy = structuredClone(WHOLE);
    path.slice(0, -1).reduce((holder, key) => holder[key], copy)[path.at(-1)] = value;
    return copy;
  }

  function isAnswered(path, value) {
    try {
      const { texts, amounts } = answersWith(path, value);
      return texts.every((text) => typeof text === "string") && !amounts.some(Number.isNaN);
    } catch {
      return false;
    }
  }

  it("gets an answer, whichever of its fields has the wrong type", () => {
    expect(paths.length).toBeGreaterThan(80);
    const unanswered = paths.filter((path) => ODD.some((value) => !isAnswered(path, value)));
    expect(unanswered.map((path) => path.join("."))).toEqual([]);
  });

  it("gets an answer with any JSON in any field", () => {
    const property = fc.property(fc.constantFrom(...paths), fc.jsonValue(), (path, value) => {
      expect(isAnswered(path, value)).toBe(true);
    });
    fc.assert(property, seeded(300));
  });

  it("keeps the rules that can still be read", () => {
    const spec = { nodeSelector: { gpu: true }, tolerations: "all", affinity: [], volumes: [null] };
    const why = (...parts) => whyUnfit(placementOf(pod(spec), NO_VOLUMES), site(...parts));
    expect([why({}), why({ gpu: "true" }, "t"), why({ gpu: "true" })]).toEqual([
      "it selects the label gpu=true",
      "it does not tolerate t:NoSchedule",
      undefined,
    ]);
  });
});
