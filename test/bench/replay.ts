/**
 * A loopback server that plays the API server for a fleet too large for a real one here. It keeps what is written, makes
 * each page of pods and Deployments as it is asked for, and notes each exchange.
 */
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import jsonPatch from "fast-json-patch";
import { sleep } from "../../shared/base/async.ts";
import { CONTROLLERS, planNode } from "../../shared/engine/index.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { parsePolicy } from "../../shared/policy/compile/groups.ts";
import { nodeAt } from "./fleet.ts";
import { deploymentText, nodeOfPod, PODS_PER_NODE, podText, REPLICAS } from "./pods.ts";

const NOT_FOUND = [404, JSON.stringify({ kind: "Status", code: 404, message: "not found" })];
const CONFLICT = [409, JSON.stringify({ kind: "Status", code: 409, message: "conflict" })];

/** The resources that a review reads beside the Nodes. */
export const DEPENDENTS = [
  "pods",
  "persistentvolumes",
  "runtimeclasses",
  "storageclasses",
  "services",
  ...Object.values(CONTROLLERS).map(({ resource }) => resource),
];
const KEPT = ["nodes", "nodegroups", "nodesets", "nodeclasses", "nodemaintenances", "controllerrevisions"];

/** It knows only `key` and `key=value`. */
function selects(selector, { metadata: { labels = {} } }) {
  return selector.split(",").every((term) => {
    const [key, value] = term.split("=");
    return value === undefined ? key in labels : labels[key] === value;
  });
}

function page(count, textAt, query) {
  const from = Number(query.get("continue") || 0);
  const to = Math.min(count, from + Number(query.get("limit") || count));
  const items = Array.from({ length: to - from }, (_, index) => textAt(from + index));
  return [200, `{"metadata":${JSON.stringify(to < count ? { continue: String(to) } : {})},"items":[${items}]}`];
}

export async function startReplay(size) {
  /** By collection, then by name, as text. */
  const collections = new Map();
  const within = (path) => collections.get(path) ?? collections.set(path, new Map()).get(path);
  let version = 0;
  function store(path, object) {
    const { name } = object.metadata;
    const metadata = { uid: `uid-${name}`, creationTimestamp: "2025-01-01T00:00:00Z", ...object.metadata };
    const stored = JSON.stringify({ ...object, metadata: { ...metadata, resourceVersion: String(++version) } });
    within(path).set(name, stored);
    return [200, stored];
  }
  for (let index = 0; index < size; index++) {
    const node = nodeAt(index);
    store(PATHS.nodes, { ...node, status: { ...node.status, conditions: [{ type: "Ready", status: "True" }] } });
  }
  store("/api/v1/namespaces/drover-system/configmaps", { metadata: { name: "drover-ledger" } });

  const pods = size * PODS_PER_NODE;
  const podsByNode = Array.from({ length: size }, () => []);
  for (let index = 0; index < pods; index++) podsByNode[nodeOfPod(index, size)].push(index);

  /** Every name ends in the object's number. */
  function listDependents(resource, query) {
    const [, field, name] = /(spec\.nodeName|metadata\.name)=([^,]*)/.exec(query.get("fieldSelector") ?? "") ?? [];
    const made = { pods: [pods, (index) => podText(index, size)], deployments: [pods / REPLICAS, deploymentText] };
    const [count, textAt] = (replay.hasWorkloads && name !== "" && made[resource]) || [0];
    if (count === 0 || !field) return page(count, textAt, query);
    const number = Number(name.split("-").at(-1));
    const own = field === "spec.nodeName" ? podsByNode[number] : [number];
    return page(own.length, (place) => textAt(own[place]), query);
  }

  function answer(method, { pathname, searchParams }, body) {
    const resource = pathname.split("/").at(-1);
    if (DEPENDENTS.includes(resource)) return listDependents(resource, searchParams);
    if (pathname === PATHS.events) return [201, body];
    if (method === "POST")
      return within(pathname).has(JSON.parse(body).metadata.name) ? CONFLICT : store(pathname, JSON.parse(body));
    if (KEPT.includes(resource)) {
      const selector = searchParams.get("labelSelector");
      const items = [...within(pathname).values()].filter((item) => !selector || selects(selector, JSON.parse(item)));
      return page(items.length, (index) => items[index], searchParams);
    }
    const [, path, name] = /^(.*)\/([^/]+)$/.exec(pathname.replace(/\/status$/, ""));
    const stored = within(path).get(name);
    if (!stored) return NOT_FOUND;
    if (method === "DELETE") within(path).delete(name);
    if (method === "GET" || method === "DELETE") return [200, stored];
    const [current, sent] = [JSON.parse(stored), JSON.parse(body)];
    const metadata = { ...current.metadata, ...sent.metadata };
    const next = Array.isArray(sent)
      ? jsonPatch.applyPatch(JSON.parse(stored), sent).newDocument
      : { ...current, ...sent, metadata };
    return next.metadata.resourceVersion === current.metadata.resourceVersion ? store(path, next) : CONFLICT;
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, replay.url);
    const [status, body] = answer(request.method, url, await text(request));
    const exchange = { path: url.pathname, query: url.searchParams, bytes: body.length, received: performance.now() };
    replay.exchanges.push(exchange);
    if (replay.delayMs) await sleep(replay.delayMs);
    exchange.answered = performance.now();
    response.writeHead(status, { "content-type": "application/json" }).end(body);
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const replay = {
    url: `http://127.0.0.1:${server.address().port}`,
    hasWorkloads: false,
    delayMs: 0,
    exchanges: [],
    apply(groups) {
      for (const { metadata, ...rest } of groups) {
        const { status } = JSON.parse(within(PATHS.nodeGroups).get(metadata.name) ?? "{}");
        store(PATHS.nodeGroups, { ...rest, metadata: { ...metadata, generation: ++version }, status });
      }
    },
    /** Gives the Nodes what these groups ask for, as if each had joined under them. */
    shape(groups) {
      const policy = parsePolicy(JSON.stringify(groups));
      for (const node of within(PATHS.nodes).values())
        store(PATHS.nodes, planNode({ node: JSON.parse(node), policy, now: new Date() }).node);
    },
    countNodes: (test) => [...within(PATHS.nodes).values()].filter((node) => test(JSON.parse(node))).length,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return replay;
}
