/** The NodeMaintenances. It follows `reconcile/requests.ts`, with memory in the place of their status. */

import { type Node, nameOf } from "../api/node.ts";
import type { NodePlan, Sighting } from "../engine/index.ts";
import { isDue, requestStatus, withDueBegun } from "../engine/index.ts";
import type { MaintenanceRequest, Requests } from "../policy/requests.ts";
import type { MaintenanceSpec } from "../policy/schema/maintenance.ts";
import type { RequestEvent } from "./events.ts";

export class RequestBook {
  #requests: Requests = { valid: [], invalid: [] };
  readonly #states = new Map<string, string>();
  #made = 0;

  get all(): Requests {
    return this.#requests;
  }

  add(name: string, spec: MaintenanceSpec): void {
    const uid = `request-${++this.#made}`;
    this.remove(name);
    this.#set([...this.#requests.valid, { name, uid, spec, unmatched: [], stored: { metadata: { name, uid } } }]);
  }

  remove(name: string): void {
    this.#states.delete(name);
    this.#set(this.#requests.valid.filter((request) => request.name !== name));
  }

  markDone(name: string, node: string): void {
    const withNode = ({ spec, ...rest }: MaintenanceRequest): MaintenanceRequest => ({
      ...rest,
      spec: { ...spec, done: [...(spec.done ?? []), node] },
    });
    this.#set(this.#requests.valid.map((request) => (request.name === name ? withNode(request) : request)));
  }

  begin(nodes: readonly Node[], now: Date): void {
    if (this.#requests.valid.some((request) => isDue(request, now)))
      this.#requests = withDueBegun(this.#requests, nodes, now);
  }

  /** `plans` are the last of some Nodes, and `fleet` says which Nodes there are. */
  end(plans: readonly NodePlan[], fleet: ReadonlyMap<string, Node>, now: Date): RequestEvent[] {
    const events: RequestEvent[] = [];
    const next = this.#requests.valid.map((request) => {
      const { name, uid, entries } = request;
      const sightings = new Map<string, Sighting>();
      for (const node of entries?.keys() ?? []) if (!fleet.has(node)) sightings.set(node, "deleted");
      for (const plan of plans)
        for (const progress of plan.requests ?? [])
          if (progress.uid === uid) sightings.set(nameOf(plan.node), progress);
      const { nodes, conditions } = requestStatus(request, sightings, now);
      for (const { name: node, phase } of nodes)
        if (entries?.get(node)?.phase !== phase) events.push({ type: "request-phase", request: name, node, phase });
      const { type = "", message = "" } = conditions.find((one) => one.type !== "Drained" && one.holds) ?? {};
      if (type && this.#states.get(name) !== type)
        events.push({ type: "request-ended", request: name, how: type, message });
      this.#states.set(name, type);
      return { ...request, entries: entries && new Map(nodes.map((entry) => [entry.name, entry])) };
    });
    if (next.length > 0) this.#set(next);
    return events;
  }

  #set(valid: readonly MaintenanceRequest[]): void {
    this.#requests = { valid, invalid: [] };
  }
}
