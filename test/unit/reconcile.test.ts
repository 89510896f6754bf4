/** The loop, with its clock and every fault in the test's hands. What the API server does is tested in test/cluster. */

import { expect, it } from "vitest";
import { ApiError } from "../../shared/kube/api-error.ts";
import { shapeIdOf } from "../../shared/policy/revision.ts";
import { createContext } from "../../shared/reconcile/context.ts";
import { follow, reconcileFleet, reconcileNodes } from "../../shared/reconcile/reconcile.ts";
import { resultFor } from "../../shared/reconcile/result.ts";
import { boundedAdder, emptyReport } from "../../shared/report/report.ts";
import { cordonWhenBad, group } from "../support/builders.ts";
import { applyPatch, NOW, node, policyOf } from "../support/engine.ts";

const TEAM = group("g", { template: { labels: { team: "ml" } } });
const BAD = { labels: { bad: "true" } };

/** `before(request, nodes)` may change the Nodes, or return the status of a fault. Each write takes a second. */
function rig(initial, groups, before = () => {}) {
  const nodes = new Map(initial.map((item) => [item.metadata.name, item]));
  const clock = {
    time: +NOW,
    now: () => clock.time,
    sleep: async (ms) => void Object.assign(clock, { time: clock.time + ms }),
  };
  async function request({ method = "GET", path, body }) {
    const status = path.endsWith("/drover-pause") ? 404 : before({ method, path }, nodes);
    if (status) throw new ApiError(`injected ${status}`, status);
    const name = path.split("/")[4];
    if (path.endsWith("/drover-accepted")) return { metadata: {}, data: { "state.json": JSON.stringify(accepted) } };
    if (!path.startsWith("/api/v1/nodes")) return { metadata: {}, items: [] };
    if (!name) return { items: [...nodes.values()] };
    if (method === "PATCH") {
      await clock.sleep(1000);
      nodes.set(name, applyPatch(nodes.get(name), body.slice(1)));
    }
    return nodes.get(name);
  }
  const kube = { request, until: () => kube, share: (_, read) => read(kube), home: async () => "drover-system" };
  const policy = policyOf(...groups);
  const states = policy.groups.map(({ name, spec }) => [name, { accepted: shapeIdOf(spec), joins: shapeIdOf(spec) }]);
  const accepted = { version: 1, groups: Object.fromEntries(states) };
  const runtime = { kube, clock, fights: new Map(), policySource: async () => ({ policy }), log() {}, measure() {} };
  return {
    nodes,
    clock,
    start: initial.map(resultFor),
    context: (ms = Infinity) => createContext(runtime, clock.time + ms),
  };
}

function conflictOnce(metadata) {
  let met = false;
  return ({ method }, nodes) => {
    if (method !== "PATCH" || met) return undefined;
    met = true;
    nodes.set("n1", node({ labels: { team: "theirs" }, metadata: { resourceVersion: "2", ...metadata } }));
    return 409;
  };
}

it("plans again from the Node as it is after a conflict, and leaves its input alone", async () => {
  const { context, start } = rig([node()], [TEAM], conflictOnce());
  const [result] = await reconcileNodes(context(), start);
  expect([result.changes, start]).toMatchObject([[{ key: "team", from: "theirs", to: "ml" }], [{ patch: [] }]]);
});

it("carries out no intent on the next machine that takes the name", async () => {
  const { context, start, nodes } = rig([node()], [], conflictOnce({ uid: "another" }));
  const [{ gone }] = await reconcileNodes(context(), start, { intent: { type: "cordon" } });
  expect([gone, nodes.get("n1").spec]).toEqual([true, {}]);
});

it("gives up on a Node that keeps changing, and does the others", async () => {
  let tries = 0;
  const { context, start } = rig([node({ name: "a" }), node({ name: "b" })], [TEAM], ({ method, path }, nodes) => {
    if (method !== "PATCH" || !path.endsWith("/a")) return undefined;
    nodes.set("a", node({ name: "a", metadata: { resourceVersion: String(++tries) } }));
    return 409;
  });
  const [a, b] = await reconcileNodes(context(), start);
  expect([tries, a.error, a.plan.groups, b.node.metadata.labels]).toEqual([8, "injected 409", ["g"], { team: "ml" }]);
});

it("stops paging when its share of the time is over, and says where to carry on", async () => {
  const fleet = Array.from({ length: 40 }, (_, index) => node({ name: `n${index + 10}` }));
  const { context, nodes } = rig(fleet, [TEAM]);
  const done = [];
  const onResult = (result) => done.push(result.node.metadata.name);
  const from = await reconcileFleet(context(20_000), { onResult });
  expect([done.length < 30, from.after]).toEqual([true, done.at(-1)]);
  expect([await reconcileFleet(context(), { from, onResult }), done]).toEqual([undefined, [...nodes.keys()]]);
});

it("blames a contended ledger only for what waits for the budget", async () => {
  const closed = group("h", cordonWhenBad({}, { windows: [{ days: ["Sun"] }] }));
  const { context, start } = rig(
    [node(BAD)],
    [group("g", cordonWhenBad()), closed],
    ({ method }) => method === "PUT" && 409,
  );
  const [{ plan, patch }] = await reconcileNodes(context(), start);
  expect([patch, plan.waiting.map(({ why }) => why)]).toEqual([
    [],
    [expect.stringContaining("other functions are using the budget"), expect.stringContaining("no window is open")],
  ]);
});

it.each([
  [60_000, true],
  [10_000, undefined],
])("follows a waiting Node for %i ms, and cordons it if room comes in that time", async (ms, cordoned) => {
  const { context, start, clock } = rig([node(BAD)], [group("g", cordonWhenBad())], (_, nodes) => {
    nodes.set("other", node({ name: "other", unschedulable: clock.time < +NOW + 30_000 }));
  });
  const [result] = await follow(context(), start, { goOn: () => true, until: clock.time + ms });
  expect([result.node.spec.unschedulable, clock.time - NOW]).toEqual([cordoned, cordoned ? 31_000 : ms]);
});

it("keeps a report within 100,000 changes, and still lists each Node that failed", () => {
  const report = emptyReport();
  const add = boundedAdder(report);
  const written = { patch: [{ op: "add", path: "/x", value: "" }], changes: Array(40_000).fill({ kind: "record" }) };
  for (const name of ["a", "b", "c"]) add({ ...resultFor(node({ name })), ...written });
  add({ ...resultFor(node({ name: "d" })), error: "refused" });
  expect([report.nodes.map(({ name }) => name), report.truncated]).toEqual([["a", "b", "d"], true]);
});
