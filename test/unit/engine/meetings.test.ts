/** Where the features meet: rollouts, drains, conditional taints, pauses, interruptions and restores, in any order. */
import fc from "fast-check";
import { expect, it } from "vitest";
import { planFleet, planNode } from "../../../shared/engine/index.ts";
import { seeded } from "../../support/arbitraries.ts";
import { cordonWhenBad, group, recordOf, taint, taintsOf } from "../../support/builders.ts";
import { ADMIN_CREATE, edit, later, policyOf, relabel } from "../../support/engine.ts";
import { inFlight, pool } from "../../support/rollouts.ts";

const policyAt = (version, topologyKey) =>
  policyOf(
    group("g", {
      template: { labels: { team: `v${version}` }, taints: version % 2 ? [taint("paced:NoExecute")] : [] },
      rollout: { maxNodes: 1, ...topologyKey },
      conditionalTemplates: [
        {
          name: "c",
          when: { matchLabels: { hot: "true" } },
          maxNodes: 1,
          template: { taints: [taint("hot:NoExecute")] },
        },
      ],
      ...cordonWhenBad({ drain: true, whileDrained: { labels: { reboot: "now" } } }, { ...topologyKey }),
    }),
  );

const cordoned = (nodes) => nodes.filter(({ spec }) => spec.unschedulable);
const hot = (nodes) => nodes.filter((node) => taintsOf(node).includes("hot:NoExecute"));
const isInterrupted = (node) => recordOf(node)?.cordon?.reasons.some(({ source }) => source === "cloud");

function startFleet(topologyKey) {
  const state = { version: 0, minutes: 0, pause: undefined, restores: 0, wasInterrupted: false };
  const policies = [0, 1, 2, 3].map((version) => policyAt(version, topologyKey));
  const input = () => ({
    policy: { ...policies[state.version], pause: state.pause },
    now: later(state.minutes),
  });
  const plan = (node, more) => planNode({ ...input(), node, ...more }).node;
  const nodes = pool(4, (index) => ({ labels: { zone: `z${index % 2}` } })).map((node) =>
    plan(node, { actor: ADMIN_CREATE }),
  );
  const finish = (node, order) =>
    order
      ? plan(node, {
          intent: { type: "progress", taints: order.taints, progress: { ...order.progress, state: "Drained" } },
        })
      : node;

  function sweep(podsLeave) {
    for (const [index, { node, drain, eviction }] of planFleet({ ...input(), nodes }).entries()) {
      const before = nodes[index];
      // Only the end of an eviction lands a NoExecute taint.
      expect(taintsOf(before)).toEqual(expect.arrayContaining(taintsOf(node).filter((id) => id.endsWith("NoExecute"))));
      if (isInterrupted(node)) expect(drain?.urgent).toBe(true);
      if (state.pause) {
        const evicts = !!eviction || (drain?.urgent === false && drain.progress.state !== "Drained");
        expect([evicts, node.metadata.labels.team]).toEqual([false, before.metadata.labels.team]);
      }
      nodes[index] = podsLeave ? finish(finish(node, drain), eviction) : node;
    }
    const counts = [inFlight(nodes), hot(nodes), state.wasInterrupted ? [] : cordoned(nodes)].map(
      ({ length }) => length,
    );
    expect(Math.max(...counts)).toBeLessThanOrEqual(1);
  }

  const onNode = (change) => (index) => nodes.splice(index, 1, change(nodes[index]));
  const toggle = (key) => onNode((node) => relabel(node, { [key]: node.metadata.labels[key] ? undefined : "true" }));
  const steps = {
    sweep: (number) => sweep(number % 2 === 1),
    wait: () => Object.assign(state, { minutes: state.minutes + 6 }),
    edit: (version) => Object.assign(state, { version }),
    pause: () => Object.assign(state, { pause: state.pause ? undefined : {} }),
    bad: toggle("bad"),
    hot: toggle("hot"),
    interrupt: onNode((node) => {
      state.wasInterrupted = true;
      return plan(node, {
        intent: { type: "cloud", event: "interruption", until: later(state.minutes + 60).toISOString() },
      });
    }),
    restore: onNode((node) => {
      const created = plan(
        edit(node, ({ metadata }) => delete metadata.uid),
        { actor: ADMIN_CREATE },
      );
      return edit(created, ({ metadata }) => Object.assign(metadata, { uid: `restored-${++state.restores}` }));
    }),
  };
  function settle() {
    for (let round = 0; round < 14; round++) {
      Object.assign(state, { pause: undefined, minutes: state.minutes + 30 });
      sweep(true);
    }
  }
  sweep(true);
  return { state, nodes, steps, settle };
}

const kinds = fc.constantFrom(
  "sweep",
  "sweep",
  "sweep",
  "sweep",
  "wait",
  "edit",
  "pause",
  "bad",
  "hot",
  "interrupt",
  "restore",
);
const histories = fc.array(fc.tuple(kinds, fc.nat(3)), { minLength: 10, maxLength: 40, size: "max" });

it("no history passes a budget or a pause, and each ends where the policy says", () => {
  const property = fc.property(histories, fc.constantFrom({}, { topologyKey: "zone" }), (history, topologyKey) => {
    const { state, nodes, steps, settle } = startFleet(topologyKey);
    for (const [kind, number] of history) steps[kind](number);
    settle();
    const having = (key) => Math.min(1, nodes.filter(({ metadata }) => metadata.labels[key]).length);
    expect(cordoned(nodes).length > 0).toBe(having("bad") > 0);

    // An eviction before a taint needs the place that a cordon may hold.
    nodes.splice(0, 4, ...nodes.map((node) => relabel(node, { bad: undefined })));
    settle();
    expect([nodes.map(({ metadata }) => metadata.labels.team), inFlight(nodes), hot(nodes).length]).toEqual([
      Array(4).fill(`v${state.version}`),
      [],
      having("hot"),
    ]);

    nodes.splice(0, 4, ...nodes.map((node) => relabel(node, { bad: undefined, hot: undefined })));
    settle();
    expect([cordoned(nodes), hot(nodes), having("reboot")]).toEqual([[], [], 0]);
  });
  fc.assert(property, seeded(100));
});
