/** Plays one PolicyTest in the simulator. */

import { fieldsOf } from "../../shared/api/fields.ts";
import type { Node } from "../../shared/api/node.ts";
import { isCordoned, nameOf } from "../../shared/api/node.ts";
import { durationMs, roughDuration } from "../../shared/api/syntax.ts";
import { DroverError, messageOf } from "../../shared/base/errors.ts";
import { formatFault } from "../../shared/base/fault.ts";
import { canonicalJson } from "../../shared/base/json.ts";
import { plural, sample, timestamp } from "../../shared/base/text.ts";
import type { NodePlan, Verdict, Workloads } from "../../shared/engine/index.ts";
import { describePredicate, evaluate, explainNode, matchSelector } from "../../shared/engine/index.ts";
import type { Path } from "../../shared/files/place.ts";
import { faultAt } from "../../shared/policy/compile/check.ts";
import { daemonSetsIn, predicatesOf } from "../../shared/policy/reads.ts";
import type { MaintenanceRequest } from "../../shared/policy/requests.ts";
import type { PolicyTestSpec, TestStep } from "../../shared/policy/schema/policy-test.ts";
import { resultFor } from "../../shared/reconcile/result.ts";
import { describeResult } from "../../shared/report/report.ts";
import { Simulation } from "../../shared/simulator/index.ts";
import { explanationLines } from "../explanation-view.ts";
import { plainText } from "../terminal.ts";
import { Holds } from "./holds.ts";
import type { Loader, PolicyTest, TestPolicy } from "./load.ts";

/** A Monday. */
const DEFAULT_START = Date.parse("2026-01-05T12:00:00Z");
/** A sweep of this many Nodes, all told, takes about a minute. */
const MAX_NODE_MINUTES = 1_000_000;

export interface Outcome {
  name: string;
  source: string;
  /** `error`: the test could not be played. */
  result: "passed" | "failed" | "error";
  /** The place and the cause, and then any details. */
  lines: string[];
  line?: number;
  seconds: number;
}

type Expectation = NonNullable<TestStep["expect"]>;

export function runTest({ name, source, resource, spec, faults }: PolicyTest, loader: Loader): Outcome {
  const started = performance.now();
  let path: Path = ["spec"];
  function outcome(result: Outcome["result"], [first, ...rest]: string[] = []): Outcome {
    const fault = resource && first !== undefined ? faultAt(resource, path, first) : undefined;
    const lines = fault ? [formatFault(fault), ...rest] : faults;
    return { name, source, result, lines, line: fault?.line, seconds: (performance.now() - started) / 1000 };
  }
  if (!spec) return outcome("error");
  try {
    path = ["spec", "fleet"];
    const { nodes = [], workloads } = spec.fleet ? loader.fleet(source, spec.fleet) : {};
    path = ["spec", "steps"];
    checkSize(spec, nodes.length);
    const start = new Date(spec.start ?? Math.max(DEFAULT_START, ...nodes.map(latestTimeOn)));
    const simulation = new Simulation({ start, nodes: nodes.map(withUid), workloads, keepsHistory: false });
    const [player, holds] = [new Player(simulation, workloads), new Holds(simulation)];
    path = ["spec", "policy"];
    player.apply(loader.policy(source, spec.policy));
    holds.note(path);
    for (const [index, step] of spec.steps.entries()) {
      path = ["spec", "steps", index, Object.keys(step)[0] ?? ""];
      if (step.policy) player.apply(loader.policy(source, step.policy));
      const failure = (step.expect?.held && holds.expect(step.expect.held)) || player.take(step);
      if (failure) return outcome("failed", failure);
      if (!step.expect) holds.note(path);
    }
    const unexpected = holds.unexpected();
    if (unexpected) {
      path = unexpected.path;
      return outcome("failed", unexpected.lines);
    }
    path = ["spec", "policy"];
    if (!player.hasHadPolicy)
      throw new DroverError("these files hold no NodeGroup or NodeMaintenance; check the paths");
    return outcome("passed");
  } catch (error) {
    const causes = error instanceof AggregateError ? error.errors : [error];
    if (!causes.every((cause) => cause instanceof DroverError)) throw error;
    return outcome("error", causes.map(messageOf));
  }
}

function checkSize({ steps }: PolicyTestSpec, running: number): void {
  const nodes = steps.reduce((sum, { join }) => sum + (join ? (join.count ?? 1) : 0), running);
  const minutes = Math.floor(steps.reduce((sum, { wait = "0" }) => sum + durationMs(wait), 0) / 60_000);
  if (nodes * minutes > MAX_NODE_MINUTES)
    throw new DroverError(
      `${plural(nodes, "Node")} for ${minutes} minutes is over the limit of ${MAX_NODE_MINUTES} Node-minutes; wait less, or use fewer Nodes`,
    );
}

function latestTimeOn({ metadata, status }: Node): number {
  const times = (status?.conditions ?? []).flatMap((condition) => [
    condition.lastTransitionTime,
    condition.lastHeartbeatTime,
  ]);
  return Math.max(0, ...[metadata.creationTimestamp, ...times].map((time) => Date.parse(time ?? "") || 0));
}

/** A Node that was written by hand may have none, and every stored Node has one. */
function withUid(node: Node): Node {
  return { ...node, metadata: { ...node.metadata, uid: node.metadata.uid ?? `uid-${nameOf(node)}` } };
}

class Player {
  /** A test may begin or end with no group, but one that never has any tests no policy. */
  hasHadPolicy = false;
  readonly #simulation: Simulation;
  readonly #listsDaemonSets: boolean;
  #requests: readonly MaintenanceRequest[] = [];

  constructor(simulation: Simulation, workloads: Workloads | undefined) {
    this.#simulation = simulation;
    this.#listsDaemonSets = !!workloads?.daemonSets;
  }

  /** Unless the fleet lists the DaemonSets, each that the policy names is taken to exist, and to have no pod yet. */
  apply({ policy, requests }: TestPolicy): void {
    const simulation = this.#simulation;
    const named = policy.groups
      .flatMap(({ spec }) => predicatesOf(spec))
      .flatMap(({ predicate }) => daemonSetsIn(predicate));
    for (const id of this.#listsDaemonSets ? [] : named) simulation.createDaemonSet(id);
    simulation.setPolicy(policy);
    simulation.review();
    this.hasHadPolicy ||= policy.groups.length + requests.length > 0;
    const lacks = (list: readonly MaintenanceRequest[], { name, spec }: MaintenanceRequest): boolean =>
      !list.some((other) => other.name === name && canonicalJson(other.spec) === canonicalJson(spec));
    for (const request of this.#requests) if (lacks(requests, request)) simulation.deleteRequest(request.name);
    for (const request of requests) if (lacks(this.#requests, request)) simulation.request(request.name, request.spec);
    this.#requests = requests;
  }

  /** Returns what went wrong, if the test fails at this step. */
  take({ join, set, delete: deletion, wait, expect }: TestStep): string[] | undefined {
    const simulation = this.#simulation;
    if (wait) simulation.wait(wait);
    if (join) {
      const { name, count } = join;
      const names = count ? Array.from({ length: count }, (_, index) => `${name}-${index + 1}`) : [name];
      for (const each of names) simulation.join({ ...join, name: each });
    }
    const selector = (set ?? deletion ?? expect)?.nodes;
    if (!selector) return undefined;
    const verdicts = [...simulation.fleet.values()].map((node) => ({
      node,
      ...matchSelector(selector, { name: nameOf(node), labels: fieldsOf(node).labels }),
    }));
    const nodes = verdicts.filter(({ is }) => is === "yes").map(({ node }) => node);
    const [first] = verdicts;
    if (nodes.length === 0)
      return [
        `nodes matches no Node; ${first ? `on ${nameOf(first.node)}, for one, ${first.why}` : "let one join first, or name a fleet"}`,
      ];
    if (set) for (const node of nodes) this.#change(nameOf(node), set);
    if (deletion) for (const node of nodes) simulation.deleteNode(nameOf(node));
    return expect && this.#check(nodes, expect);
  }

  #change(name: string, set: NonNullable<TestStep["set"]>): void {
    const simulation = this.#simulation;
    const { labels, annotations, taints, cordoned, conditions, capacity, allocatable, daemonSets = {}, rebooted } = set;
    const lastHeartbeatTime = timestamp(simulation.now);
    if (labels || annotations || taints || cordoned !== undefined)
      simulation.edit(name, { labels, annotations, addTaints: taints, unschedulable: cordoned });
    if (conditions)
      simulation.setConditions(
        name,
        conditions.map((one) => ({ status: "True", lastHeartbeatTime, ...one })),
      );
    if (capacity ?? allocatable) simulation.setResources(name, { capacity, allocatable });
    for (const [id, isReady] of Object.entries(daemonSets)) simulation.setDaemonPod(name, id, isReady);
    if (rebooted) simulation.reboot(name);
  }

  #check(nodes: readonly Node[], { match = {}, cordoned, count }: Expectation): string[] | undefined {
    const { now, start } = this.#simulation;
    for (const id of this.#listsDaemonSets ? [] : daemonSetsIn(match)) this.#simulation.createDaemonSet(id);
    const known = this.#simulation.facts;
    const missing = daemonSetsIn(match).filter((id) => !known.readyPods?.has(id) || known.missingDaemonSets?.has(id));
    const facts = { ...known, missingDaemonSets: new Set(missing) };
    const verdictOn = (node: Node): Verdict => evaluate(match, { node, fields: fieldsOf(node), now, facts });
    const unknown = nodes.find((node) => verdictOn(node).is === "unknown");
    if (unknown) return [`match cannot be judged on ${nameOf(unknown)}: ${verdictOn(unknown).why}`];
    const whyNot = (node: Node): string | undefined =>
      cordoned !== undefined && isCordoned(node) !== cordoned
        ? `it is ${cordoned ? "not " : ""}cordoned`
        : verdictOn(node).why;
    const [passing, failing] = [nodes.filter((node) => !whyNot(node)), nodes.filter(whyNot)];
    if (passing.length === (count ?? nodes.length)) return undefined;

    const clauses = [
      cordoned !== undefined && `it is ${cordoned ? "" : "not "}cordoned`,
      Object.keys(match).length > 0 && describePredicate(match),
    ];
    const wanted = clauses.filter(Boolean).join(" and ") || "it exists";
    const scope =
      count === undefined ? `each of ${plural(nodes.length, "Node")}` : `${count} of ${plural(nodes.length, "Node")}`;
    const names = passing.length > 0 ? ` (${sample(passing.map(nameOf), passing.length)})` : "";
    const witness = ((passing.length < (count ?? nodes.length) ? failing[0] : passing.at(-1)) ?? nodes[0]) as Node;
    return [
      `after ${roughDuration(now.getTime() - start.getTime())}, expected of ${scope} that ${wanted}, but that is so for ${passing.length}${names}`,
      ...(whyNot(witness) ? [`${nameOf(witness)}: ${whyNot(witness)}`] : []),
      "",
      ...this.#explain(witness),
    ];
  }

  #explain(node: Node): string[] {
    const { policy, now } = this.#simulation;
    const { plans, facts } = this.#simulation.preview();
    const plan = plans.get(nameOf(node)) as NodePlan;
    const { warnings } = describeResult({ ...resultFor(node), plan });
    return explanationLines({ ...explainNode(node, policy, plan, { now, facts }), undone: [], warnings }).map(
      plainText,
    );
  }
}
