/** Validates NodeMaintenances, and reads what their status remembers. */

import { digList, digText } from "../../base/json.ts";
import type { Resource } from "../../files/resources.ts";
import type { MaintenanceRequest, Phase, RequestEntry, Requests, StoredRequest } from "../requests.ts";
import { PHASES } from "../requests.ts";
import type { MaintenanceSpec } from "../schema/maintenance.ts";
import { maintenanceSpec } from "../schema/maintenance.ts";
import { findGrantedLabel } from "../trust.ts";
import { type Checked, checkResource, faultAt } from "./check.ts";

export function checkRequest(resource: Resource): Checked<MaintenanceSpec> {
  const checked = checkResource(resource, maintenanceSpec);
  const key = findGrantedLabel(checked.spec?.whileDrained);
  if (!key) return checked;
  const message = "grants a privilege, which a request may not do; use another key";
  return { faults: [faultAt(resource, ["spec", "whileDrained", "labels", key], message)] };
}

export function compileRequests(resources: readonly Resource[]): Requests {
  const valid: MaintenanceRequest[] = [];
  const invalid: Requests["invalid"][number][] = [];
  for (const resource of resources) {
    const { spec, faults } = checkRequest(resource);
    const stored = resource.value as unknown as StoredRequest;
    const [name = "", uid] = ["name", "uid"].map((field) => digText(stored, "metadata", field));
    const entries = digList(stored.status, "nodes").flatMap(readEntry);
    const unmatched = digList(stored.status, "unmatched").map(String);
    const byName = entries.length > 0 ? new Map(entries.map((entry) => [entry.name, entry])) : undefined;
    if (spec) valid.push({ name, uid, spec, entries: byName, unmatched, stored });
    else invalid.push({ name, faults, stored });
  }
  return { valid, invalid };
}

/** A phase that a newer release has written counts as one in which the Node is out. */
function readEntry(json: unknown): RequestEntry | [] {
  const [name, phase, message, drainedAt, bootID] = ["name", "phase", "message", "drainedAt", "bootID"].map((field) =>
    digText(json, field),
  );
  return name
    ? {
        name,
        phase: PHASES.includes(phase as Phase) ? (phase as Phase) : "Draining",
        message,
        drainedAt,
        bootID,
        removal: digText(json, "removal"),
      }
    : [];
}
