/**
 * A loopback server that plays the API server for a fleet too large for a real one here. It keeps what is written, makes
 * each page of pods as it is asked for, and counts the bytes that it sends.
 */
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import jsonPatch from "fast-json-patch";
import { planNode } from "../../shared/engine/index.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { parsePolicy } from "../../shared/policy/compile/groups.ts";
import { nodeAt } from "./fleet.ts";
import { nodeOfPod, PODS_PER_NODE, podText } from "./pods.ts";

const NOT_FOUND = [404, JSON.stringify({ kind: "Status", code: 404, message: "not found" })];
const CONFLICT = [409, JSON.stringify({ kind: "Status", code: 409, message: "conflict" })];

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

  function listPods(query) {
    const [, node] = /spec\.nodeName=([^,]*)/.exec(query.get("fieldSelector") ?? "") ?? [];
    if (!replay.hasPods || node === "") return page(0, podText, query);
    if (!node) return page(size * PODS_PER_NODE, (index) => podText(index, size), query);
    const all = Array.from({ length: size * PODS_PER_NODE }, (_, index) => index);
    const number = Number(node.split("-")[1]);
    const own = all.filter((index) => nodeOfPod(index, size) === number);
    return page(own.length, (place) => podText(own[place], size), query);
  }

  function answer(method, { pathname, searchParams }, body) {
    if (pathname === PATHS.pods) return listPods(searchParams);
    if (method === "POST") return pathname === PATHS.events ? [201, body] : store(pathname, JSON.parse(body));
    if (/\/(nodes|nodegroups|nodesets|nodeclasses|controllerrevisions|persistentvolumes)$/.test(pathname)) {
      // Drover selects by label only the Nodes of NodeSets, and there are none.
      const items = pathname === PATHS.nodes && searchParams.has("labelSelector") ? [] : [...within(pathname).values()];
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
    const kind = url.pathname === PATHS.pods || url.pathname.endsWith("/drover-pod-check") ? "check" : "other";
    replay.sent[kind] += body.length;
    if (url.pathname === PATHS.pods) replay.sent.podLists++;
    response.writeHead(status, { "content-type": "application/json" }).end(body);
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const replay = {
    url: `http://127.0.0.1:${server.address().port}`,
    hasPods: false,
    /** `check` is the bytes of pods and of the stored check. */
    sent: { check: 0, other: 0, podLists: 0 },
    apply(groups) {
      for (const { metadata, ...rest } of groups)
        store(PATHS.nodeGroups, { ...rest, metadata: { ...metadata, generation: ++version } });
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
