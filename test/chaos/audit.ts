/** Follows every version of every Node, and notes each breach of Drover's promises as it happens. */
import { JOIN, recordOf, taintsOf } from "../support/builders.ts";
import { watch } from "../support/watch.ts";
import { MAX_HARMED } from "./mistakes.ts";

export const FOREIGN = "foreign.example.com/";
/** People in this test never uncordon, and set this label in the same write as their cordon. */
export const BY_PERSON = `${FOREIGN}cordoned`;

export const REQUEST_LIMIT = 3;

function foreignKeys({ metadata, spec }) {
  const keys = [...Object.keys(metadata.labels), ...(spec.taints ?? []).map(({ key }) => key)];
  return keys.filter((key) => key.startsWith(FOREIGN));
}

export async function startAudit(plane, budget, maxNodes) {
  const inFlight = new Set();
  const latest = new Map();
  const cordoned = new Set();
  /** By request, the Nodes that it has ever taken, and those that it has now. */
  const requests = new Map();
  const audit = {
    breaches: [],
    versions: 0,
    cordons: 0,
    requested: 0,
    turns: 0,
    disowned: new Set(),
    harmed: new Set(),
    latest,
  };

  audit.stop = await watch(plane, "/api/v1/nodes", (node, type) => {
    const { name, uid, labels } = node.metadata;
    if (type === "DELETED") {
      for (const known of [latest, inFlight, cordoned]) known.delete(name);
      audit.harmed.delete(uid);
      return;
    }
    const before = latest.get(name);
    latest.set(name, node);
    audit.versions++;
    // The gap that docs/security.md describes: a taint of a revision that no sweep has seen is dropped before the seal.
    // Only the first revision is sure to have been seen.
    const [was, is] = [before && recordOf(before), recordOf(node)];
    if (was && !was.uid && is?.uid && before.metadata.labels.revision !== "r0") {
      for (const id of Object.keys(was.taints ?? {}))
        if (!is.taints?.[id] && taintsOf(node).includes(id)) audit.disowned.add(`${name} ${id}`);
    }
    if (!is?.groups?.paced?.turn) inFlight.delete(name);
    else if (!inFlight.has(name)) {
      audit.turns++;
      if (inFlight.add(name).size > maxNodes)
        audit.breaches.push(`${inFlight.size} Nodes are in flight, over ${maxNodes}`);
    }
    const wasRunning = before && !taintsOf(before).includes(`${JOIN}:NoSchedule`);
    if (wasRunning && labels.paced !== before.metadata.labels.paced) {
      // A Node that the webhook missed may get its first keys as a join would.
      if (!inFlight.has(name) && before.metadata.labels.paced)
        audit.breaches.push(`${name} took an edit without a turn`);
      if (labels.paced === audit.forbidden) audit.breaches.push(`${name} took an edit in a pause`);
    }

    if (wasRunning && labels.guard !== before.metadata.labels.guard) {
      if (labels.guard === "stranding") audit.breaches.push(`${name} took an edit that strands a pod`);
      if (labels.guard === "bad" && audit.harmed.add(uid).size > MAX_HARMED)
        audit.breaches.push(`${audit.harmed.size} Nodes are harmed, over ${MAX_HARMED}`);
    }

    const holding = (is?.cordon?.reasons ?? []).filter(({ source, state }) => source === "maintenance" && !state);
    for (const { uid: request } of holding)
      if (!requests.has(request)) requests.set(request, { ever: new Set(), now: new Set() });
    for (const [request, { ever, now }] of requests) {
      if (!holding.some(({ uid }) => uid === request)) now.delete(name);
      else if (!now.has(name)) {
        audit.requested++;
        if (ever.has(name)) audit.breaches.push(`${name} was taken twice by one request`);
        if (now.add(name).size > REQUEST_LIMIT)
          audit.breaches.push(`a request has ${now.size} Nodes, over ${REQUEST_LIMIT}`);
        ever.add(name);
      }
    }
    if (labels.flash && !node.spec.unschedulable) audit.breaches.push(`${name} is handed over while in service`);

    const kept = new Set(foreignKeys(node));
    for (const key of before ? foreignKeys(before) : []) if (!kept.has(key)) audit.breaches.push(`${name} lost ${key}`);
    if (BY_PERSON in labels && !node.spec.unschedulable) audit.breaches.push(`${name} lost a person's cordon`);

    // A person's or an autoscaler's cordon may land at any moment, so only Drover's own can be held to the budget exactly.
    if (!node.spec.unschedulable || BY_PERSON in labels || (labels.scaled && !is?.cordon?.owned)) cordoned.delete(name);
    else if (!cordoned.has(name)) {
      audit.cordons++;
      if (cordoned.add(name).size > budget)
        audit.breaches.push(`${cordoned.size} Nodes are cordoned, over the budget of ${budget}`);
    }
  });
  return audit;
}
