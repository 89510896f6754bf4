/** The benchmarks' Deployments and their pods, with the fields that an API server stores. */
import { POOL } from "./fleet.ts";

export const PODS_PER_NODE = 20;
export const REPLICAS = 20;

const TIME = "2025-01-01T00:00:00Z";
const ENV = Array.from({ length: 8 }, (_, index) => ({ name: `SETTING_${index}`, value: `value-${index}` }));
const probe = { httpGet: { path: "/healthz", port: 8080, scheme: "HTTP" }, timeoutSeconds: 1, periodSeconds: 10 };
const resources = { limits: { memory: "512Mi" }, requests: { cpu: "100m", memory: "256Mi" } };
const volumeMounts = [{ name: "token", readOnly: true, mountPath: "/var/run/secrets/kubernetes.io/serviceaccount" }];
const forAWhile = (key) => ({ key, operator: "Exists", effect: "NoExecute", tolerationSeconds: 300 });

const metadata = {
  name: "app-@APP@-5d8f7c9b64-@POD@",
  generateName: "app-@APP@-5d8f7c9b64-",
  namespace: "shop",
  uid: "6f1c0a52-7c1e-4d0b-9a55-@POD@",
  resourceVersion: "1@POD@",
  creationTimestamp: TIME,
  labels: { app: "app-@APP@", "pod-template-hash": "5d8f7c9b64" },
  ownerReferences: [
    { apiVersion: "apps/v1", kind: "ReplicaSet", name: "app-@APP@-5d8f7c9b64", uid: "uid-@APP@", controller: true },
  ],
};
const spec = {
  volumes: [
    { name: "token", projected: { sources: [{ serviceAccountToken: { expirationSeconds: 3607, path: "token" } }] } },
  ],
  containers: [
    {
      name: "main",
      image: "example.invalid/shop/app-@APP@:1.24.3",
      ports: [{ name: "http", containerPort: 8080, protocol: "TCP" }],
      env: ENV,
      resources,
      volumeMounts,
      livenessProbe: probe,
      readinessProbe: probe,
      terminationMessagePath: "/dev/termination-log",
      imagePullPolicy: "IfNotPresent",
    },
  ],
  restartPolicy: "Always",
  terminationGracePeriodSeconds: 30,
  dnsPolicy: "ClusterFirst",
  nodeSelector: { [POOL]: "pool-@POOL@" },
  serviceAccountName: "default",
  nodeName: "node-@NODE@",
  schedulerName: "default-scheduler",
  tolerations: [
    { key: "example.com/dedicated", value: "pool-@POOL@", effect: "NoSchedule" },
    forAWhile("node.kubernetes.io/not-ready"),
    forAWhile("node.kubernetes.io/unreachable"),
  ],
};
const status = {
  phase: "Running",
  conditions: ["PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"].map((type) => ({
    type,
    status: "True",
    lastProbeTime: null,
    lastTransitionTime: TIME,
  })),
  hostIP: "192.0.2.1",
  podIP: "198.51.100.1",
  startTime: TIME,
  containerStatuses: [
    {
      name: "main",
      state: { running: { startedAt: TIME } },
      ready: true,
      restartCount: 0,
      image: "example.invalid/shop/app-@APP@:1.24.3",
      imageID: `example.invalid/shop/app-@APP@@sha256:${"0a".repeat(32)}`,
      containerID: `containerd://${"0b".repeat(29)}@POD@`,
      resources,
      volumeMounts,
    },
  ],
  qosClass: "Burstable",
};

function fieldsOf(value) {
  if (typeof value !== "object" || value === null) return {};
  const keyOf = (key, item) => (Array.isArray(value) ? `k:{"name":"${item.name ?? item.type ?? key}"}` : `f:${key}`);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [keyOf(key, item), fieldsOf(item)]));
}

const { nodeName, tolerations, ...common } = spec;
const labels = { app: "app-@APP@" };
const deployment = {
  spec: {
    replicas: REPLICAS,
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { ...common, volumes: undefined, tolerations: tolerations.slice(0, 1) } },
    strategy: { type: "RollingUpdate", rollingUpdate: { maxUnavailable: "25%", maxSurge: "25%" } },
  },
  status: { observedGeneration: 1, replicas: REPLICAS, updatedReplicas: REPLICAS, readyReplicas: REPLICAS },
};

/** Returns the function that gives the object as text, with a value in the place of each `@NAME@`. */
function asTemplate({ metadata, spec, status }) {
  const managedFields = [
    { manager: "creator", operation: "Update", time: TIME, fieldsV1: fieldsOf({ spec }) },
    { manager: "reporter", operation: "Update", time: TIME, fieldsV1: fieldsOf({ status }), subresource: "status" },
  ];
  const parts = JSON.stringify({ metadata: { ...metadata, managedFields }, spec, status }).split(/@([A-Z]+)@/);
  return (values) => parts.reduce((text, part, place) => text + (place % 2 ? values[part] : part), "");
}

const fillPod = asTemplate({ metadata, spec, status });
const fillDeployment = asTemplate({
  metadata: { name: "app-@APP@", namespace: "shop", uid: "app-@APP@", generation: 1, creationTimestamp: TIME, labels },
  ...deployment,
});

/** Each Deployment keeps to one of the 50 pools. */
const valuesOf = (app) => ({ APP: String(app).padStart(5, "0"), POOL: app % 50 });

export function deploymentText(app) {
  return fillDeployment(valuesOf(app));
}

/** The pods are in the order of their names. */
export function podText(index, nodes) {
  return fillPod({
    ...valuesOf(Math.floor(index / REPLICAS)),
    POD: String(index).padStart(6, "0"),
    NODE: String(nodeOfPod(index, nodes)).padStart(5, "0"),
  });
}

export function nodeOfPod(index, nodes) {
  const app = Math.floor(index / REPLICAS);
  const placeInPool = Math.floor(app / 50) * REPLICAS + (index % REPLICAS);
  return (placeInPool % (nodes / 50)) * 50 + (app % 50);
}
