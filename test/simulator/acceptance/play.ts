/** Plays a story, and keeps a scene after each thing that happens. A scene has only what a user could see or has written. */
import { isCordoned, isReady, keyOf } from "../../../shared/api/node.ts";
import { Simulation } from "../../../shared/simulator/index.ts";
import { JOIN_TAINT } from "../../support/builders.ts";
import { NOW } from "../../support/engine.ts";
import { CNI } from "../support.ts";
import { GATE } from "./arbitraries.ts";
import { COMMITS, compile, nameIn } from "./commits.ts";
import { idOf, isMisspelt, isSame } from "./model.ts";

/** This is longer than any soak, including the five minutes of a group with no `rollout`. */
const QUIET_MINUTES = 6;
/** A status may take a quarter of an hour to report pods that a startup taint keeps Pending. */
const QUIET_MINUTES_WHILE_PENDING = 17;
const MAX_SETTLING_MINUTES = 90;
const AGENT = "kube-system/agent";
const REQUEST = "repair";

const plain = (value) => JSON.parse(JSON.stringify(value));

export function play({ pools, withJoinTaint, groups, deployments, criticalDaemonSet, steps, lastReplacement }) {
  const sim = new Simulation({ start: NOW });
  /** A slot is a pool's place for one Node. Each Node in it registers with the slot's labels. */
  const slots = Object.entries(plain(pools)).flatMap(([pool, zones]) => zones.map((zone) => ({ pool, zone })));
  const machines = new Map();
  const versions = [];
  const scenes = [];
  let joins = 0;
  let state = { slots, registrations: slots, workloads: {}, isPaused: false, webhook: "up", gate: "open" };

  function note(type, change = {}, details = {}) {
    state = { ...state, ...change };
    const nodes = [...machines.values()].map((machine) => {
      const node = sim.node(machine.name);
      const taints = (node.spec?.taints ?? []).map(({ key }) => key);
      const pods = sim.pods.filter(({ spec }) => spec.nodeName === machine.name).map(keyOf);
      return {
        ...machine,
        labels: node.metadata.labels,
        taints,
        pods,
        isReady: isReady(node),
        isCordoned: isCordoned(node),
      };
    });
    const minute = (sim.now - sim.start) / 60_000;
    scenes.push({ ...state, ...details, type, minute, nodes, written: versions[0], stalled: new Map(sim.stalled) });
  }
  function pass(minutes) {
    for (let minute = 0; minute < minutes; minute++) {
      sim.wait("1m");
      note("sweep");
    }
  }
  function commit(next, how) {
    const [before = {}, after] = [versions[0], plain(next)];
    const changed = Object.keys({ ...before, ...after }).filter((name) => !isSame(before[name], after[name]));
    if (changed.length === 0) return;
    versions.unshift(after);
    sim.setPolicy(compile(after));
    note("commit", {}, { changed, how });
  }

  const slotsOf = (pool) => slots.filter((slot) => !pool || slot.pool === pool);
  const filled = (pool) => slotsOf(pool).filter((slot) => machines.has(slot));
  function join(slot) {
    const name = `${slot.pool}-${slot.zone}-${++joins}`;
    sim.join({ name, labels: { ...slot }, taints: withJoinTaint ? [JOIN_TAINT] : [] });
    machines.set(slot, { name, slot, own: slot, isRelabelled: false });
    note("join");
  }
  function leave(slot) {
    sim.deleteNode(machines.get(slot).name);
    machines.delete(slot);
    note("leave");
  }
  function setWorkload(type, key, change) {
    note(type, { workloads: { ...state.workloads, [key]: { ...state.workloads[key], key, ...change } } }, { key });
  }
  function scale(key, replicas) {
    if (!state.workloads[key] || state.workloads[key].replicas === replicas) return;
    sim.scale(key, replicas);
    setWorkload(replicas === 0 ? "sleep" : "wake", key, { replicas });
  }
  /** A command is refused for a group that no sweep has seen, or whose state is gone. */
  function command(type, group) {
    try {
      return sim[type](group) !== false;
    } catch (error) {
      if (sim.stalled.has(group) && versions[0][group]) throw error;
      return false;
    }
  }
  function waitForQuiet(quietMinutes) {
    for (let minute = 0, quiet = 0; minute < MAX_SETTLING_MINUTES && quiet < quietMinutes(); minute++) {
      const moments = sim.history.length;
      pass(1);
      quiet = sim.history.length === moments ? quiet + 1 : 0;
    }
  }
  function clearTheWay() {
    if (state.isPaused) actions.resume();
    if (state.webhook !== "up") actions.webhook({ state: "up" });
    if (state.gate !== "open") actions.gate({ state: "open" });
  }

  const actions = {
    /** The sweep after an undo is the one that reports it. */
    undo({ group: letter, thenReplace }) {
      const group = nameIn(versions[0], letter);
      if (!command("undo", group)) return;
      note("undo", {}, { group });
      if (thenReplace) actions.replace({ pool: thenReplace, how: "one" });
      pass(1);
    },
    /** No one accepts a misspelt `until`, since every later review would then count on Nodes that never start. */
    continue({ group: letter }) {
      const group = [...sim.stalled.keys()].find((name) => name[0] === letter) ?? nameIn(versions[0], letter);
      if (!Object.values(versions[0]).some(isMisspelt) && command("continue", group)) note("continue", {}, { group });
    },
    pause() {
      sim.pause();
      note("pause", { isPaused: true });
    },
    resume() {
      sim.resume();
      note("resume", { isPaused: false });
    },
    webhook({ state: webhook }) {
      sim.setWebhook(webhook);
      note("webhook", { webhook });
    },
    gate({ state: gate }) {
      const { apiVersion, kind, ...metadata } = GATE;
      sim.setObjects([{ apiVersion, kind, metadata, data: { state: gate } }]);
      note("gate", { gate });
    },
    empty: ({ pool }) => filled(pool).forEach(leave),
    fill({ pool }) {
      for (const slot of slotsOf(pool)) if (!machines.has(slot)) join(slot);
    },
    replace({ pool, how }) {
      const chosen = filled(pool).slice(0, how === "one" ? 1 : undefined);
      if (how === "together") chosen.forEach(leave);
      for (const slot of chosen) {
        if (how !== "together") leave(slot);
        join(slot);
        if (how === "rolling") pass(1);
      }
    },
    relabel({ pool, to, isWholePool }) {
      const chosen = filled(pool)
        .slice(0, isWholePool ? undefined : 1)
        .filter((slot) => machines.get(slot).own.pool !== to);
      if (chosen.length === 0) return;
      let { registrations } = state;
      for (const slot of chosen) {
        const [machine, own] = [machines.get(slot), { ...slot, pool: to }];
        sim.edit(machine.name, { labels: { pool: to } });
        machines.set(slot, { ...machine, own, isRelabelled: true });
        if (!registrations.some((other) => idOf(other) === idOf(own))) registrations = [...registrations, own];
      }
      note("relabel", { registrations }, { relabelled: chosen });
    },
    deploy({ key, replicas, spec }) {
      sim.deploy(key, replicas, plain(spec));
      setWorkload("deploy", key, { replicas, spec: plain(spec) });
    },
    /** A mended workload fits every Node that it fitted before. */
    mend({ key, how }) {
      if (!state.workloads[key]) return;
      const { replicas, spec: before } = state.workloads[key];
      const tolerations = ["t", "e"].map((taint) => ({ key: taint, operator: "Exists" }));
      const spec = plain({ ...before, ...(how === "tolerate" ? { tolerations } : { nodeSelector: undefined }) });
      sim.deploy(key, replicas, spec);
      setWorkload("mend", key, { spec });
    },
    sleep: ({ key }) => scale(key, 0),
    wake: ({ key }) => scale(key, state.workloads[key]?.replicas || 2),
    restart({ key }) {
      for (const pod of sim.pods) if (keyOf(pod).startsWith(`${key}-`)) sim.finishPod(keyOf(pod));
    },
    request({ pool, maxNodes }) {
      sim.request(REQUEST, { nodes: { matchLabels: { pool } }, maxNodes });
      note("request", { hasRequest: true });
    },
    finishRequest() {
      if (state.hasRequest) for (const { name } of machines.values()) sim.markDone(REQUEST, name);
    },
    settle() {
      clearTheWay();
      waitForQuiet(() => QUIET_MINUTES);
      note("settled");
    },
  };

  commit(groups, "apply");
  actions.gate({ state: "open" });
  sim.createDaemonSet(CNI, { tolerations: [{ operator: "Exists" }] });
  pass(1);
  actions.fill({});
  pass(1);
  for (const [key, spec] of Object.entries(plain(deployments))) actions.deploy({ key, replicas: 2, spec });
  if (criticalDaemonSet) {
    const spec = { ...plain(criticalDaemonSet), priorityClassName: "system-node-critical" };
    sim.createDaemonSet(AGENT, spec);
    setWorkload("deploy", AGENT, { spec, isDaemonSet: true });
  }
  pass(1);

  note("begin");
  for (const step of steps) {
    if (COMMITS[step.do]) commit(COMMITS[step.do](versions, step), step.do);
    else actions[step.do](step);
    pass(step.wait);
  }
  note("end");

  const keys = Object.keys(state.workloads).filter((key) => key !== AGENT);
  clearTheWay();
  if (state.hasRequest) sim.deleteRequest(REQUEST);
  actions.fill({});
  for (const key of keys) actions.wake({ key });
  actions.settle();
  actions.replace({ how: lastReplacement });
  for (const key of keys) actions.restart({ key });
  waitForQuiet(() => (sim.pods.some(({ spec }) => !spec.nodeName) ? QUIET_MINUTES_WHILE_PENDING : QUIET_MINUTES));
  note("settled");
  return { start: sim.start, history: sim.history, scenes };
}
