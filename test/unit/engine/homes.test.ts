/** A Node is a home only if it has the pod's size, its volumes and its devices. */
import { describe, expect, it } from "vitest";
import {
  asking,
  asleep,
  edit,
  HOST,
  inShop,
  LANDS,
  machine,
  object,
  pods,
  REQUIRED,
  review,
  TAINTING,
  ZONE,
} from "../../support/dependents.ts";

const TAINTED = "it does not tolerate dedicated=x:NoSchedule";
const BETA_ZONE = "failure-domain.beta.kubernetes.io/zone";
const GPU = "example.com/gpu";
const term = (key, ...values) => ({ nodeSelectorTerms: [{ matchExpressions: [{ key, operator: "In", values }] }] });
const heldFor = (...items) => review(TAINTING, ...items).held;

describe("size", () => {
  const gpuNode = (name) => machine(name, { allocatable: { [GPU]: "1" } });

  it.each([
    ["a running pod", pods("infer", ["x1"], asking({ [GPU]: "1" }))],
    ["a template that gives only a limit", asleep("infer", { containers: [{ resources: { limits: { [GPU]: 1 } } }] })],
  ])("takes no Node without the device for a home of %s", (_, workload) => {
    expect(heldFor(gpuNode("x1"), machine("y1"), workload)).toEqual([`infer: ${TAINTED}`]);
    expect(review(TAINTING, gpuNode("x1"), gpuNode("y1"), workload)).toEqual(LANDS);
  });

  it("adds a RuntimeClass's overhead to a template", () => {
    const heavy = object("node.k8s.io/v1", "RuntimeClass", "heavy", { overhead: { podFixed: { cpu: "1" } } });
    const fleet = [machine("x1", { allocatable: { cpu: "8" } }), machine("y1"), heavy];
    expect(heldFor(fleet, asleep("big", { ...asking({ cpu: "4" }), runtimeClassName: "heavy" }))).toHaveLength(1);
    expect(review(TAINTING, fleet, asleep("big", asking({ cpu: "4" })))).toEqual(LANDS);
  });

  it.each([{ cpu: "5" }, { [GPU]: "1" }])(
    "holds nothing for a Pending pod that requests %j, which no Node has",
    (requests) => {
      expect(review(TAINTING, machine("x1"), pods("forgotten", [undefined], asking(requests)))).toEqual(LANDS);
    },
  );

  it("asks no Node for a device that none lists, of a pod that runs all the same", () => {
    const running = pods("infer", ["x1"], asking({ [GPU]: "1" }));
    expect(heldFor(machine("x1"), running)).toEqual([`infer: ${TAINTED}`]);
    expect(review(TAINTING, machine("x1"), machine("y1"), running)).toEqual(LANDS);
  });
});

describe("volumes", () => {
  const mounting = { volumes: [{ persistentVolumeClaim: { claimName: "data" } }] };
  const db = pods("db", ["x1"], mounting, { kind: "StatefulSet" });
  const volume = (labels, spec, name = "disk") =>
    object("v1", "PersistentVolume", name, {
      metadata: { labels },
      spec: { claimRef: { namespace: "shop", name: "data" }, ...spec },
    });
  const storageClass = (rest) => object("storage.k8s.io/v1", "StorageClass", "fast", rest);
  const inZoneA = storageClass({ allowedTopologies: [{ matchLabelExpressions: [{ key: ZONE, values: ["a"] }] }] });
  const claim = { metadata: { name: "data" }, spec: { storageClassName: "fast" } };

  it.each([
    [{ [ZONE]: "a" }, { zone: "b" }, true],
    [{ [ZONE]: "a" }, { zone: "a" }, false],
    [{ [ZONE]: "a__b" }, { zone: "b" }, false],
    [{ [ZONE]: "a" }, {}, false],
    [{ [BETA_ZONE]: "a" }, { zone: "a" }, false],
    [{ [BETA_ZONE]: "a" }, { zone: "b" }, true],
  ])("with the labels %j, and another Node in %j, hold the edit: %s", (labels, other, isHeld) => {
    expect(heldFor(machine("x1", { zone: "a" }), machine("y1", other), db, volume(labels))).toHaveLength(
      isHeld ? 1 : 0,
    );
  });

  it.each([
    [{ awsElasticBlockStore: { volumeID: "v" } }, []],
    [{ csi: { driver: "d" } }, [`db: its volume shop/data requires ${BETA_ZONE} In (a)`]],
  ])("lets the beta zone label go only from under a migrated volume: %j", (source, held) => {
    const node = machine("x1", { zone: "a", labels: { [BETA_ZONE]: "a" } });
    const bound = volume({}, { ...source, nodeAffinity: { required: term(BETA_ZONE, "a") } });
    expect(review(edit({ removeLabels: [{ key: BETA_ZONE }] }), node, db, bound).held).toEqual(held);
  });

  it.each([
    [
      "an ephemeral volume",
      pods("app", ["x1"], { volumes: [{ name: "tmp", ephemeral: { volumeClaimTemplate: claim } }] }),
    ],
    ["a StatefulSet that has no claim yet", asleep("app", {}, "StatefulSet", { volumeClaimTemplates: [claim] })],
    ["a claim that is not bound", [asleep("app", mounting), inShop("v1", "PersistentVolumeClaim", "data", claim)]],
  ])("keeps %s to its class's topologies, or its class's local volumes", (_, workload) => {
    const local = (host) =>
      object("v1", "PersistentVolume", host, {
        spec: { storageClassName: "fast", nodeAffinity: { required: term(HOST, host) } },
      });
    const [x1, y1, y2] = [machine("x1", { zone: "a" }), machine("y1", { zone: "b" }), machine("y2", { zone: "a" })];
    const noProvisioner = storageClass({ provisioner: "kubernetes.io/no-provisioner" });
    expect([
      heldFor(x1, y1, workload, inZoneA),
      heldFor(x1, y2, workload, inZoneA),
      heldFor(x1, y1, workload, noProvisioner, local("x1")),
      heldFor(x1, y1, workload, noProvisioner, local("x1"), local("y1")),
    ]).toEqual([[`app: ${TAINTED}`], [], [`app: ${TAINTED}`], []]);
  });
});

describe("ResourceClaims", () => {
  const API = "resource.k8s.io/v1";
  const requests = { devices: { requests: [{ name: "one", exactly: { deviceClassName: "large" } }] } };
  const deviceClass = (expression) =>
    object(API, "DeviceClass", "large", { spec: { selectors: [{ cel: { expression } }] } });
  const slice = (nodeName) =>
    object(API, "ResourceSlice", nodeName, { spec: { driver: "example.com", nodeName, devices: [{}] } });
  const fleet = [machine("x1"), machine("y1"), slice("x1")];
  const fromTemplate = { resourceClaims: [{ name: "gpu", resourceClaimTemplateName: "one" }] };
  const template = inShop(API, "ResourceClaimTemplate", "one", { spec: { spec: requests } });

  it("keeps a pod to the Nodes of its allocated claim", () => {
    const claim = inShop(API, "ResourceClaim", "shared", {
      status: { allocation: { nodeSelector: term(HOST, "x1") } },
    });
    const workload = pods("infer", ["x1"], { resourceClaims: [{ name: "gpu", resourceClaimName: "shared" }] });
    expect(heldFor(fleet, slice("y1"), claim, workload)).toEqual([`infer: ${TAINTED}`]);
  });

  it("keeps a template's claim to the Nodes that have its class's driver", () => {
    const rest = [template, deviceClass('device.driver == "example.com"'), asleep("infer", fromTemplate)];
    expect([heldFor(fleet, rest), heldFor(fleet, slice("y1"), rest)]).toEqual([[`infer: ${TAINTED}`], []]);
  });

  it("warns where it cannot tell the driver", () => {
    expect(review(TAINTING, fleet, template, deviceClass("true"), pods("infer", ["x1"], fromTemplate))).toEqual({
      held: [],
      warnings: ["the edit displaces ReplicaSet shop/infer, and Drover has not looked at its ResourceClaim gpu"],
    });
  });
});

describe("what admission adds", () => {
  const relabel = edit({ template: { labels: { env: "prod" } } });
  const live = machine("x1", { labels: { env: "live" } });

  it("is read from a DaemonSet's pods, and from its RuntimeClass", () => {
    const injected = pods("agent", ["x1"], { nodeSelector: { env: "live" } }, { kind: "DaemonSet" });
    const sandbox = object("node.k8s.io/v1", "RuntimeClass", "sandbox", {
      scheduling: { nodeSelector: { env: "live" } },
    });
    const why = "agent: it selects the label env=live";
    expect(review(relabel, live, asleep("agent", {}, "DaemonSet"), injected).held).toEqual([why]);
    expect(
      review(relabel, live, asleep("agent", { runtimeClassName: "sandbox" }, "DaemonSet"), sandbox).held,
    ).toContain(why);
  });
});

it("warns of a displaced pod's affinity to other pods, and only of a displaced one's", () => {
  const near = {
    affinity: { podAffinity: { [REQUIRED]: [{ topologyKey: HOST, labelSelector: { matchLabels: { app: "db" } } }] } },
  };
  const fleet = [machine("x1"), machine("y1")];
  expect(review(TAINTING, fleet, pods("cache", ["x1"], near), pods("other", ["y1"], near))).toEqual({
    held: [],
    warnings: ["the edit displaces ReplicaSet shop/cache, and Drover has not looked at its affinity to other pods"],
  });
});

describe("an edit lands beside", () => {
  const [pod] = pods("app", ["x1"]);
  const unowned = (metadata) => ({ ...pod, metadata: { ...pod.metadata, ownerReferences: undefined, ...metadata } });
  const job = (type) =>
    inShop("batch/v1", "Job", "done", {
      spec: { template: { spec: {} } },
      status: { conditions: [{ type, status: "True" }] },
    });

  it.each([
    ["a mirror pod", unowned({ annotations: { "kubernetes.io/config.mirror": "x" } })],
    ["a running pod with no controller", unowned()],
    [
      "a workload that names its Node",
      [asleep("app", { nodeName: "x1" }, "StatefulSet"), pods("app", ["x1"], {}, { kind: "StatefulSet" })].flat(),
    ],
    ["finished Jobs", [job("Complete"), job("Failed"), { ...pod, status: { phase: "Succeeded" } }]],
    ["an old ReplicaSet at zero", asleep("old", {}, "ReplicaSet")],
    ["a DaemonSet that matches no Node", asleep("agent", { nodeSelector: { os: "windows" } }, "DaemonSet")],
  ])("%s", (_, objects) => {
    expect(review(TAINTING, machine("x1"), objects)).toEqual(LANDS);
  });

  it("a startup taint with no until", () => {
    expect(review(edit({ startupTaints: [{ key: "starting", effect: "NoSchedule" }] }), machine("x1"), pod)).toEqual(
      LANDS,
    );
  });
});
