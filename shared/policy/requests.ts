/** The cluster's NodeMaintenances, as the engine reads them. The code calls one a request. */

import type { ObjectMeta } from "../api/node.ts";
import type { Fault } from "../base/fault.ts";

import { oncePer } from "../base/once.ts";
import type { MaintenanceSpec } from "./schema/maintenance.ts";

export const PHASES = ["Waiting", "Draining", "Drained", "Returning", "Done"] as const;
export type Phase = (typeof PHASES)[number];

/** What a request remembers of one Node, in its status. It outlives the Node's own record. */
export interface RequestEntry {
  name: string;
  phase: Phase;
  message?: string;
  /** When the Node was first drained for the request, and its bootID then. */
  drainedAt?: string;
  bootID?: string;
  /** How the Node showed, when it was last seen, that an autoscaler was removing it. */
  removal?: string;
}

export interface StoredRequest {
  metadata: ObjectMeta;
  status?: unknown;
}

export interface MaintenanceRequest {
  name: string;
  uid?: string;
  spec: MaintenanceSpec;
  /** The Nodes that it has taken, by name. It is absent until the request begins. */
  entries?: ReadonlyMap<string, RequestEntry>;
  /** The names in `spec.nodes` that no Node had when it began. */
  unmatched: readonly string[];
  stored: StoredRequest;
}

export interface Requests {
  valid: readonly MaintenanceRequest[];
  /** These start nothing and end nothing. */
  invalid: readonly { name: string; faults: Fault[]; stored: StoredRequest }[];
  /** Why they could not be listed. Then none starts or ends anything. */
  unreadable?: string;
}

const OWNER_PREFIX = "maintenance/";

/** The name under which a request owns keys and a budget. No group's name has a slash. */
export function ownerName(request: string): string {
  return OWNER_PREFIX + request;
}

/** The request's name, if this owner is a request. */
export function requestBehind(owner: string): string | undefined {
  return owner.startsWith(OWNER_PREFIX) ? owner.slice(OWNER_PREFIX.length) : undefined;
}

/** Whether the request remembers that the Node's work is over. */
export function isPast({ phase }: RequestEntry): boolean {
  return phase === "Returning" || phase === "Done";
}

/** Whether the Node was out of service for the request, with its work still to come, when a sweep last saw it. */
export function isOut({ phase }: RequestEntry): boolean {
  return phase === "Draining" || phase === "Drained";
}

const doneNames = oncePer((done: readonly string[]) => new Set(done));

export function isDeclaredDone({ spec: { done } }: MaintenanceRequest, node: string): boolean {
  return !!done && doneNames(done).has(node);
}

/** Whether it is known what the request of this name asks for, or that there is none. */
export function isKnown(requests: Requests | undefined, name: string): requests is Requests {
  return !!requests && !requests.unreadable && !requests.invalid.some((request) => request.name === name);
}

export interface Assignment {
  request: MaintenanceRequest;
  entry: RequestEntry;
}

const byNode = oncePer(({ valid }: Requests): Map<string, Assignment[]> => {
  const assignments = new Map<string, Assignment[]>();
  for (const request of valid) {
    const entries = [...(request.entries?.values() ?? [])];
    if (entries.some(({ phase }) => phase !== "Done"))
      for (const entry of entries)
        assignments.set(entry.name, [...(assignments.get(entry.name) ?? []), { request, entry }]);
  }
  return assignments;
});

const NONE: readonly Assignment[] = [];

/** The unfinished requests that have taken the Node. */
export function assignmentsOf(requests: Requests | undefined, node: string): readonly Assignment[] {
  return (requests && byNode(requests).get(node)) ?? NONE;
}

export function hasOpenRequests(requests: Requests | undefined): boolean {
  return !!requests && byNode(requests).size > 0;
}
