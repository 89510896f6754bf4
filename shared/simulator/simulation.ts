/** A fleet with a clock. Each method is something that happens to the cluster, and `history` tells what came of it. */

import { type Condition, type Node, nameOf } from "../api/node.ts";
import type { Pod } from "../api/pod.ts";
import { durationMs } from "../api/syntax.ts";
import type { JsonObject } from "../base/json.ts";
import { quote, timestamp } from "../base/text.ts";
import type { AcceptedPolicy, Facts, RolloutState, Workloads } from "../engine/index.ts";
import { daemonSetOf, describeWorkload, type Intent, type NodePlan, planSweep } from "../engine/index.ts";
import type { Policy } from "../policy/policy.ts";
import type { Requests } from "../policy/requests.ts";
import type { MaintenanceSpec } from "../policy/schema/maintenance.ts";
import { Backstop } from "./backstop.ts";
import { Controllers } from "./controllers.ts";
import { admitCreate, admitUpdate, type Cluster, factsOf, obstaclesOf, reconcile } from "./drover.ts";
import { eventsBetween, type Fleet, type Moment, type SimulatedEvent } from "./events.ts";
import type { Resources } from "./nodes.ts";
import {
  asCreated,
  asRegistered,
  type NodeEdit,
  type Registration,
  withConditions,
  withEdit,
  withResources,
} from "./nodes.ts";
import { acceptsPod, daemonPod, nodeOf, Pods } from "./pods.ts";
import { Replacements } from "./replacements.ts";
import { RequestBook } from "./requests.ts";
import type { FactsUnder } from "./rollouts.ts";
import { Rollouts } from "./rollouts.ts";

const SWEEP_INTERVAL_MS = 60_000;

/** A `slow` webhook reads the groups in time, and not what Drover has stored. */
type WebhookState = "up" | "slow" | "down";

export interface SimulationOptions {
  start: Date;
  /** Nodes and pods that are running already. They pass no webhook and no scheduler. */
  nodes?: readonly Node[];
  workloads?: Workloads;
  /** Without a history, a long run of a large fleet fits in memory. Default: true. */
  keepsHistory?: boolean;
}

export class Simulation {
  readonly history: Moment[] = [];
  readonly start: Date;
  readonly #pods: Pods;
  readonly #controllers: Controllers;
  readonly #replacements: Replacements;
  readonly #keepsHistory: boolean;
  readonly #rollouts = new Rollouts();
  readonly #requests = new RequestBook();
  readonly #backstop = new Backstop();
  readonly #ledger: Cluster["ledger"] = { queue: [] };
  #snapshot: Omit<Workloads, "pods">;
  #now: Date;
  #nextSweep: number;
  #fleet: Fleet;
  #webhook: WebhookState = "up";
  #joins = 0;
  #boots = 0;

  constructor({ start, nodes = [], workloads = { pods: [] }, keepsHistory = true }: SimulationOptions) {
    const { pods, ...snapshot } = workloads;
    this.#snapshot = snapshot;
    this.#keepsHistory = keepsHistory;
    this.#pods = new Pods(pods, start);
    this.#controllers = new Controllers(this.#pods);
    this.#replacements = new Replacements(this.#pods, snapshot);
    this.start = start;
    this.#now = start;
    this.#nextSweep = start.getTime() + SWEEP_INTERVAL_MS;
    this.#fleet = new Map(nodes.map((node) => [nameOf(node), node]));

    for (const daemonSet of pods.flatMap((pod) => daemonSetOf(pod) ?? [])) this.#controllers.setDaemonSet(daemonSet);
  }

  get now(): Date {
    return this.#now;
  }

  /** The policy in force, with the pause and the rollouts' state. */
  get policy(): AcceptedPolicy {
    return this.#rollouts.policy;
  }

  get fleet(): Fleet {
    return this.#fleet;
  }

  node(name: string): Node {
    const node = this.#fleet.get(name);
    if (!node) throw new Error(`the simulation has no Node ${quote(name)}; let it join first`);
    return node;
  }

  podsOn(node: string): readonly Pod[] {
    return this.#pods.on(node);
  }

  /** The pods of all Nodes, and those that are Pending. */
  get pods(): readonly Pod[] {
    return this.#pods.all;
  }

  /** What the next sweep would do to each Node, by name, and what it would know. */
  preview(): { plans: Map<string, NodePlan>; facts: Facts | undefined } {
    const cluster = this.#cluster(this.#requests.all);
    const facts = factsOf(cluster, cluster.nodes);
    const { plans } = planSweep({ ...cluster, others: [], facts, queue: this.#ledger.queue });
    return { plans: new Map(plans.map((plan) => [nameOf(plan.node), plan])), facts };
  }

  get facts(): Facts {
    const cluster = this.#cluster();
    return factsOf(cluster, cluster.nodes) ?? {};
  }

  /** The groups that the last sweep left `Stalled`, deleted ones too, each with the reason of that condition. */
  get stalled(): ReadonlyMap<string, string> {
    return this.#rollouts.stalled;
  }

  /** Why the last sweep left the group `Stalled`, where that stops no rollout and so is not in `stalled`. */
  reportOn(group: string): { reason: string; message: string } | undefined {
    return this.#backstop.reportOn(group);
  }

  rolloutOf(group: string): RolloutState {
    return this.#rollouts.stateOf(group);
  }

  /** Lets time pass, with a sweep at each whole minute from the start. */
  wait(duration: string): void {
    const end = this.#now.getTime() + durationMs(duration);
    for (; this.#nextSweep <= end; this.#nextSweep += SWEEP_INTERVAL_MS) {
      this.#now = new Date(this.#nextSweep);
      this.#sweep();
    }
    this.#now = new Date(end);
  }

  /** The pause is no part of a policy's files, so it outlasts the edit. */
  setPolicy(policy: Policy): void {
    const from = this.#rollouts.written;
    this.#rollouts.written = { ...policy, pause: from.pause };
    this.#tell({ type: "policy-changed", from, to: this.#rollouts.written });
  }

  /** An event about a group, which has its edit reviewed at once. */
  review(): void {
    this.#rollouts.review(this.#factsUnder, this.#now, false);
  }

  pause(): void {
    if (this.#rollouts.written.pause) return;
    this.#rollouts.written = { ...this.#rollouts.written, pause: { since: timestamp(this.#now) } };
    this.#tell({ type: "paused" });
  }

  resume(): void {
    if (!this.#rollouts.written.pause) return;
    this.#rollouts.written = { ...this.#rollouts.written, pause: undefined };
    this.#tell({ type: "resumed" });
  }

  /** `drover rollout undo`. Returns `false` if the group is undone already. */
  undo(group: string): boolean {
    const why = "someone asked for that";
    const names = this.#rollouts.undo(group, why, this.#now);
    for (const name of names) this.#tell({ type: "rollout-undone", group: name, why });
    return names.length > 0;
  }

  /** `drover rollout continue`, which ends an undo, or else accepts what holds the rollout now. */
  continue(group: string): void {
    const { undone, failed = [], stop } = this.rolloutOf(group);
    const { nodes, dependents } = undone ? { nodes: [], dependents: [] } : obstaclesOf(this.#cluster(), group);
    const obstacles = { nodes: nodes.map(({ metadata }) => metadata.uid ?? ""), dependents };
    const waived = this.#rollouts.continue(group, obstacles, this.#factsUnder, this.#now);
    const names = new Set([...nodes.map(nameOf), ...failed.map(({ name }) => name)]);
    const workloads = new Set([...waived, ...dependents, ...(stop?.stranded ?? [])].map(describeWorkload));
    this.#tell({ type: "rollout-continued", group, nodes: [...names], workloads: [...workloads] });
  }

  /** Someone makes a NodeMaintenance. One of the same name is deleted first. */
  request(name: string, spec: MaintenanceSpec): void {
    this.#requests.add(name, spec);
    this.#tell({ type: "request-made", request: name });
  }

  deleteRequest(name: string): void {
    this.#requests.remove(name);
    this.#tell({ type: "request-deleted", request: name });
  }

  /** `drover maintenance done`. */
  markDone(request: string, node: string): void {
    this.#requests.markDone(request, node);
  }

  /** The Node's kubelet reports another bootID. */
  reboot(name: string): void {
    const node = this.node(name);
    const nodeInfo = { ...node.status?.nodeInfo, bootID: `boot-${++this.#boots}` };
    this.#store("others", [{ ...node, status: { ...node.status, nodeInfo } }], [{ type: "rebooted", node: name }]);
  }

  setObjects(objects: readonly JsonObject[]): void {
    this.#snapshot = { ...this.#snapshot, objects };
  }

  /** A write to the Node's status. */
  setResources(name: string, resources: Resources): void {
    this.#store("others", [withResources(this.node(name), resources)]);
  }

  setWebhook(state: WebhookState): void {
    if (this.#webhook === state) return;
    this.#webhook = state;
    this.#tell({ type: `webhook-${state}` });
  }

  /**
   * A kubelet registers, and the controller manager makes its first update, unless `isSealed` leaves that to the story.
   * A Node of the same name is replaced.
   */
  join(registration: Registration, { becomesReady = true, isSealed = true } = {}): void {
    const { name } = registration;
    if (this.#fleet.has(name)) this.deleteNode(name);
    const sent = asRegistered(registration, this.#now);
    const uid = `node-${++this.#joins}`;
    this.#store("others", [asCreated(sent, uid, this.#now)]);
    if (this.#webhook !== "down")
      this.#store("webhook", [asCreated(admitCreate(this.#forWebhook(), sent), uid, this.#now)]);
    if (isSealed) this.edit(name, {});
    if (becomesReady) this.setConditions(name, [{ type: "Ready", status: "True", reason: "KubeletReady" }]);
  }

  /** Someone deletes a Node that has a finalizer, so it stays until `deleteNode`. */
  beginDeletion(name: string): void {
    const node = this.node(name);
    this.#store("others", [{ ...node, metadata: { ...node.metadata, deletionTimestamp: timestamp(this.#now) } }]);
  }

  /** The Node's pods go with it. */
  deleteNode(name: string): void {
    const before = this.#fleet;
    const node = this.node(name);
    for (const pod of this.#pods.on(name)) this.#pods.remove(pod);
    this.#fleet = new Map([...before].filter(([, other]) => other !== node));
    this.#note("others", before, [{ type: "node-deleted", node: name }]);
    this.#runControllers();
  }

  /** Someone else's update, which passes the webhook. */
  edit(name: string, edit: NodeEdit): void {
    const previous = this.node(name);
    const sent = withEdit(previous, edit, this.#now);
    this.#store("others", [sent]);
    const admitted = this.#webhook !== "down" ? admitUpdate(this.#forWebhook(), sent, previous) : sent;
    if (admitted !== sent) this.#store("webhook", [admitted]);
    this.#enforceTaints([admitted]);
  }

  /** A write to the Node's status, which the webhook does not see. */
  setConditions(name: string, conditions: readonly Condition[]): void {
    this.#store("others", [withConditions(this.node(name), conditions, this.#now)]);
    this.#runControllers();
  }

  /** A command or a cloud's notice, which is reconciled at once. */
  ask(name: string, intent: Intent): void {
    const node = this.node(name);
    if (intent.type === "release") this.#rollouts.release(intent, this.#now);
    this.#tell({ type: "asked", node: name, intent });
    this.#reconcile([node], intent);
  }

  /** Starts the pod on the Node that it names, and returns `false` if a taint or a cordon keeps it off. */
  startPod(pod: Pod): boolean {
    if (!acceptsPod(this.node(nodeOf(pod)), pod)) return false;
    this.#tell({ type: "pod-started", node: nodeOf(pod), pod: this.#pods.put(pod, this.#now) });
    return true;
  }

  /** The pod `namespace/name` ends by itself, unless it is gone already. */
  finishPod(key: string): void {
    const pod = this.#pods.find(key);
    if (!pod) return;
    this.#pods.remove(pod);
    this.#tell({ type: "pod-finished", node: nodeOf(pod), pod });
    this.#runControllers();
  }

  /** Someone else evicts the pod `namespace/name`, unless a disruption budget refuses that. */
  evictPod(key: string): void {
    const pod = this.#pods.find(key);
    if (!pod || this.#pods.isHeld(pod, this.#now)) return;
    this.#pods.remove(pod);
    this.#tell({ type: "pod-evicted", node: nodeOf(pod), pod });
    this.#runControllers();
  }

  /** For this long, a disruption budget refuses to let the pod `namespace/name` be evicted. */
  holdPod(key: string, duration: string): void {
    const pod = this.#pods.find(key);
    if (!pod) return;
    const forMs = durationMs(duration);
    this.#pods.hold(pod, this.#now.getTime() + forMs);
    this.#tell({ type: "pod-held", node: nodeOf(pod), pod, forMs });
  }

  /** Gives the Node a pod of the DaemonSet `namespace/name` that is Ready, or is not. The DaemonSet exists from then on. */
  setDaemonPod(node: string, daemonSet: string, isReady: boolean): void {
    this.#controllers.setDaemonSet(daemonSet);
    for (const earlier of this.#pods.on(node)) if (daemonSetOf(earlier) === daemonSet) this.#pods.remove(earlier);
    const pod = this.#pods.put(daemonPod(daemonSet, nameOf(this.node(node)), isReady, this.#now), this.#now);
    this.#tell({ type: isReady ? "pod-ready" : "pod-not-ready", node, pod });
  }

  /** The Deployment `namespace/name` keeps at least this many pods, which the scheduler places or leaves Pending. */
  deploy(key: string, replicas: number, spec: Pod["spec"] = {}): void {
    this.#controllers.setDeployment(key, replicas, spec);
    this.#runControllers();
  }

  scale(key: string, replicas: number): void {
    const ended = this.#controllers.scale(key, replicas);
    if (ended.length > 0) this.#tell(...ended);
    this.#runControllers();
  }

  /** The DaemonSet `namespace/name` keeps a Ready pod on each Node that it fits. With no `spec` it makes no pod. */
  createDaemonSet(key: string, spec?: Pod["spec"]): void {
    this.#controllers.setDaemonSet(key, spec);
    this.#runControllers();
  }

  deleteDaemonSet(key: string): void {
    this.#controllers.deleteDaemonSet(key);
    this.#tell({ type: "daemon-set-deleted", daemonSet: key });
  }

  #sweep(): void {
    const noteAll = (events: SimulatedEvent[]): void => {
      if (events.length > 0) this.#note("reconciler", this.#fleet, events);
    };
    this.#rollouts.review(this.#factsUnder, this.#now, true);
    this.#requests.begin([...this.#fleet.values()], this.#now);
    const plans = this.#reconcile([...this.#fleet.values()]);
    const news = this.#requests.end(plans, this.#fleet, this.#now);
    noteAll([...this.#rollouts.end(plans, this.#factsUnder, this.#now), ...news]);
    this.#backstop.look(this.#cluster(), plans);
    const returning = news.flatMap((event) =>
      event.type === "request-phase" && event.phase === "Returning" ? event.node : [],
    );
    if (returning.length === 0) return;
    const later = this.#reconcile([...new Set(returning)].map((name) => this.node(name)));
    noteAll(this.#requests.end(later, this.#fleet, this.#now));
  }

  #reconcile(nodes: readonly Node[], intent?: Intent): NodePlan[] {
    return reconcile(this.#cluster(this.#requests.all), nodes, intent);
  }

  readonly #factsUnder: FactsUnder = (policy, pools) => {
    const cluster = this.#cluster();
    return factsOf({ ...cluster, policy }, cluster.nodes, pools);
  };

  #forWebhook(): Cluster {
    return { ...this.#cluster(), policy: this.#rollouts.forWebhook(this.#now, this.#webhook === "slow") };
  }

  /** The webhook reads no `requests`. */
  #cluster(requests?: Requests): Cluster {
    const { daemonSets = [], objects = [], ...volumes } = this.#snapshot;
    const others = { ...volumes, objects: [...objects, ...this.#controllers.deployments] };
    return {
      policy: requests ? { ...this.#rollouts.policy, requests } : this.#rollouts.policy,
      now: this.#now,
      nodes: [...this.#fleet.values()],
      pods: this.#pods,
      daemonSets: [...this.#controllers.daemonSets, ...daemonSets],
      others,
      ledger: this.#ledger,
      write: (nodes, podEvents = []) => {
        if (nodes.length + podEvents.length === 0) return;
        this.#store("reconciler", nodes, podEvents);
        this.#enforceTaints(nodes);
      },
    };
  }

  #enforceTaints(nodes: readonly Node[]): void {
    const removals = nodes.flatMap((node) => this.#pods.removeUntolerated(node));
    if (removals.length > 0) this.#tell(...removals);
    this.#runControllers();
  }

  #runControllers(): void {
    const nodes = [...this.#fleet.values()];
    const events = [...this.#controllers.run(nodes, this.#now), ...this.#replacements.run(nodes, this.#now)];
    if (events.length > 0) this.#tell(...events);
  }

  #store(by: Moment["by"], nodes: readonly Node[], earlier: readonly SimulatedEvent[] = []): void {
    const before = this.#fleet;
    this.#fleet = new Map([...before, ...nodes.map((node) => [nameOf(node), node] as const)]);
    if (this.#keepsHistory)
      this.#note(by, before, [...earlier, ...nodes.flatMap((node) => eventsBetween(before.get(nameOf(node)), node))]);
  }

  #tell(...events: SimulatedEvent[]): void {
    this.#note("others", this.#fleet, events);
  }

  #note(by: Moment["by"], before: Fleet, events: SimulatedEvent[]): void {
    if (!this.#keepsHistory) return;
    this.history.push({
      at: this.#now.getTime(),
      by,
      policy: this.#rollouts.policy,
      pods: this.#pods.all,
      before,
      after: this.#fleet,
      events,
    });
  }
}
