/** One seeded history of a paced edit in a fleet whose Nodes come and go. An autoscaler replaces each Node that goes. */

import { diceOf } from "./sites/dice.ts";

const START = new Date("2026-06-03T12:00:00Z");
const YESTERDAY = "2026-06-02T12:00:00Z";
const DAY_MINUTES = 1440;
const NEVER_READY = 0.02;
const REMOVAL = { key: "karpenter.sh/disrupted", effect: "NoSchedule" };

/** With `harmAfter`, a Node goes silent that many minutes after it gets the edit, just as a lost machine does. */
export function playHistory(seed, { Simulation, parsePolicy, hasStopped = (state) => state.isStopped }, harmAfter) {
  const { random } = diceOf(seed);
  const between = (least, most) => least * (most / least) ** random();
  const [size, meanLife, abruptShare] = [Math.round(between(6, 200)), between(8, 240), random() / 4];
  const rollout = random() < 0.5 ? {} : { maxNodes: "10%" };
  const maxNodes = rollout.maxNodes ? Math.ceil(size / 10) : 1;
  const policyWith = (config, pace) =>
    parsePolicy(
      JSON.stringify({
        apiVersion: "drover.dev/v1",
        kind: "NodeGroup",
        metadata: { name: "g" },
        spec: { nodes: {}, template: { labels: { config } }, rollout: pace },
      }),
    );

  let made = 0;
  const lifeFrom = (minute, mayFail) => ({
    name: `n${++made}`,
    endsAt: minute - meanLife * Math.log(1 - random()),
    isAbrupt: random() < abruptShare,
    lag: 1 + Math.floor(random() * 4),
    isStillborn: mayFail && random() < NEVER_READY,
  });
  const lives = new Set(Array.from({ length: size }, () => lifeFrom(0, false)));
  const conditions = [{ type: "Ready", status: "True", lastTransitionTime: YESTERDAY }];
  const nodes = [...lives].map(({ name }) => ({
    metadata: { name, uid: `old-${name}`, creationTimestamp: YESTERDAY },
    spec: {},
    status: { conditions },
  }));
  const sim = new Simulation({ start: START, nodes, keepsHistory: false });
  sim.setPolicy(policyWith("v1"));
  sim.wait("2m");
  sim.setPolicy(policyWith("v2", rollout));

  function age(life, minute) {
    const { name, lag } = life;
    const isHarmed = minute >= life.harmedAt;
    if (life.goesAt === undefined && (isHarmed || minute >= life.endsAt)) {
      if (isHarmed || life.isAbrupt) sim.setConditions(name, [{ type: "Ready", status: "Unknown" }]);
      else sim.edit(name, { addTaints: [REMOVAL] });
      // A machine that still exists is removed only after a quarter of an hour, and a quarter of removals show to no sweep.
      life.goesAt = minute + (isHarmed ? 15 + lag : life.isAbrupt ? lag : Math.min(1, lag - 1));
    }
    if (!(minute >= life.goesAt)) return;
    sim.deleteNode(name);
    lives.delete(life);
    const next = lifeFrom(minute, true);
    sim.join({ name: next.name }, { becomesReady: !next.isStillborn });
    lives.add(next.isStillborn ? { ...next, goesAt: minute + 15 + next.lag } : next);
  }

  const outcome = { harmAfter, hurt: 0, isFinished: false, wasStalled: false };
  for (let minute = 1; minute <= DAY_MINUTES; minute++) {
    for (const life of [...lives]) age(life, minute);
    sim.wait("1m");
    for (const life of harmAfter ? lives : []) {
      const isDoomed = life.goesAt === undefined && life.endsAt > minute + harmAfter;
      if (!isDoomed || life.harmedAt || sim.node(life.name).metadata.labels?.config !== "v2") continue;
      life.harmedAt = minute + harmAfter;
      outcome.hurt++;
    }
    const state = sim.rolloutOf("g");
    outcome.wasStalled ||= !!state.halted;
    outcome.isFinished = state.finished === (state.accepted ?? state.revision);
    if (outcome.isFinished || hasStopped(state, sim, maxNodes)) break;
  }
  return outcome;
}
