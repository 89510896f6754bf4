/** A request's status: the Nodes that it takes, and how far each has come. */

import { fieldsOf } from "../../api/fields.ts";
import type { Node } from "../../api/node.ts";
import { nameOf } from "../../api/node.ts";
import { isGlob, matchesGlob } from "../../api/syntax.ts";
import { clip, compareText, printable, sample } from "../../base/text.ts";
import type { MaintenanceRequest, Phase, RequestEntry, Requests } from "../../policy/requests.ts";
import { isDeclaredDone, isOut, isPast, PHASES } from "../../policy/requests.ts";
import { matchSelector } from "../inspect/predicate/selector.ts";
import type { RequestProgress } from "../model/index.ts";

/** Thousands of Nodes wait for the same cause, and each message would be stored. */
const MAX_WAITING_MESSAGES = 20;

export function isDue({ entries, spec: { notBefore = "", notAfter = "" } }: MaintenanceRequest, now: Date): boolean {
  return !entries && !(now.getTime() < Date.parse(notBefore)) && !(now.getTime() > Date.parse(notAfter));
}

/** The request with the Nodes that match now, by their labels as kubectl shows them. With none, it does not begin. */
export function begunAmong(request: MaintenanceRequest, nodes: readonly Node[]): MaintenanceRequest {
  const { nodes: selector } = request.spec;
  const names = nodes
    .filter((node) => matchSelector(selector, { name: nameOf(node), labels: fieldsOf(node).labels }).is === "yes")
    .map(nameOf)
    .sort(compareText);
  const all = new Set(nodes.map(nameOf));
  const isMatched = (name: string): boolean =>
    isGlob(name) ? nodes.some((node) => matchesGlob(name, nameOf(node))) : all.has(name);
  const entries = new Map(names.map((name): [string, RequestEntry] => [name, { name, phase: "Waiting" }]));
  const unmatched = selector.names?.filter((name) => !isMatched(name)) ?? [];
  return { ...request, entries: entries.size > 0 ? entries : undefined, unmatched };
}

/** What a sweep has found of one of the request's Nodes. */
export type Sighting = Partial<RequestProgress> | "deleted";

export interface RequestCondition {
  type: "Complete" | "Drained" | "Stalled";
  holds: boolean;
  reason: string;
  message: string;
}

export interface RequestStatus {
  nodes: RequestEntry[];
  conditions: RequestCondition[];
}

type Stall = Pick<RequestCondition, "reason" | "message">;

/** `sightings` are by the Node's name. A Node without one stays as the request remembers it. */
export function requestStatus(
  request: MaintenanceRequest,
  sightings: ReadonlyMap<string, Sighting>,
  now: Date,
): RequestStatus {
  const nodes: RequestEntry[] = [];
  const stalls: Stall[] = [];
  let waiting = 0;
  for (const entry of request.entries?.values() ?? []) {
    const { name, phase, message, drainedAt, bootID, removal, stall } = advance(
      entry,
      sightings.get(entry.name),
      request,
    );
    if (stall) stalls.push({ reason: stall, message: `${name}: ${message}` });
    const isTold = phase !== "Waiting" || waiting++ < MAX_WAITING_MESSAGES;
    nodes.push({
      name,
      phase,
      message: isTold && message ? clip(printable(message), 512) : undefined,
      drainedAt,
      bootID,
      removal,
    });
  }
  const stall = findStall(request, nodes, now) ?? stalls[0];
  return { nodes, conditions: conditionsOf(request, nodes, stall) };
}

/** A Node whose work is over never goes back, whatever a slower sweep has seen. */
function advance(
  entry: RequestEntry,
  sighting: Sighting | undefined,
  request: MaintenanceRequest,
): RequestEntry & { stall?: string } {
  if (entry.phase === "Done" || !sighting) return entry;
  if (sighting !== "deleted") {
    const {
      phase = entry.phase,
      drainedAt = entry.drainedAt,
      bootID = entry.bootID,
      message,
      removal,
      stall,
    } = sighting;
    const next = { name: entry.name, phase, message, drainedAt, bootID, removal, stall };
    return isPast(entry) && !isPast(next) ? entry : next;
  }
  if (entry.removal) return { ...entry, phase: "Done", message: "an autoscaler removed the Node" };
  const isNamed = request.spec.nodes.names?.includes(entry.name);
  if (isPast(entry) || isDeclaredDone(request, entry.name) || !(isOut(entry) || isNamed))
    return { ...entry, phase: "Done", message: "the Node was deleted" };
  const message = `the Node is gone; if it will not register again, run "drover maintenance done ${request.name} ${entry.name}"`;
  return { ...entry, message, stall: "NodeMissing" };
}

function findStall(request: MaintenanceRequest, nodes: readonly RequestEntry[], now: Date): Stall | undefined {
  const { name, entries, spec } = request;
  const left = namesIn(nodes, "Waiting");
  if (now.getTime() > Date.parse(spec.notAfter ?? "") && (!entries || left.length > 0)) {
    const what = entries ? `${sample(left, left.length)} could start` : "the request began";
    return {
      reason: "Expired",
      message: `notAfter passed at ${spec.notAfter}, before ${what}; set a later one, or delete the request`,
    };
  }
  const unmatched = request.unmatched.filter((node) => !isDeclaredDone(request, node));
  if (unmatched.length > 0) {
    const remedy = entries
      ? `pass it over with "drover maintenance done ${name} NODE", and make another request for the Node that was meant`
      : "correct spec.nodes";
    return { reason: "NodeNotFound", message: `no Node is named ${sample(unmatched, unmatched.length)}; ${remedy}` };
  }
  return isDue(request, now)
    ? { reason: "NodeNotFound", message: "spec.nodes matches no Node; correct it" }
    : undefined;
}

function conditionsOf({ spec }: MaintenanceRequest, nodes: readonly RequestEntry[], stall?: Stall): RequestCondition[] {
  const counts = PHASES.flatMap((phase) => {
    const { length } = namesIn(nodes, phase);
    return length > 0 ? `${length} ${phase.toLowerCase()}` : [];
  });
  const isComplete = nodes.length > 0 && namesIn(nodes, "Done").length === nodes.length && !stall;
  const progress =
    nodes.length > 0
      ? { reason: isComplete ? "Complete" : "InProgress", message: counts.join(", ") }
      : { reason: "Scheduled", message: `it begins at ${spec.notBefore}` };
  const [drained, draining] = [namesIn(nodes, "Drained"), namesIn(nodes, "Draining")];
  const isDrained = drained.length > 0 && draining.length === 0;
  const shown = isDrained ? drained : draining;
  const reason = isDrained ? "Drained" : draining.length > 0 ? "Draining" : "NoNodeIsOut";
  return [
    { type: "Complete", holds: isComplete, ...(stall ?? progress) },
    { type: "Drained", holds: isDrained, reason, message: sample(shown, shown.length, 20) },
    { type: "Stalled", holds: !!stall, ...(stall ?? { reason: progress.reason, message: "" }) },
  ];
}

export function namesIn(nodes: readonly RequestEntry[], wanted: Phase): string[] {
  return nodes.filter(({ phase }) => phase === wanted).map(({ name }) => name);
}

/** The requests as they will be once a sweep has begun those that are due. */
export function withDueBegun(requests: Requests, nodes: readonly Node[], now: Date): Requests {
  return {
    ...requests,
    valid: requests.valid.map((request) => (isDue(request, now) ? begunAmong(request, nodes) : request)),
  };
}
