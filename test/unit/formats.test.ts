import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parseRecord } from "../../shared/engine/inspect/record/read.ts";
import { formatRecord } from "../../shared/engine/inspect/record/write.ts";
import { parseResources } from "../../shared/files/resources.ts";
import { revisionName } from "../../shared/kube/revisions.ts";
import { SPECS } from "../../shared/manifests/json-schema.ts";
import { checkResource } from "../../shared/policy/compile/check.ts";
import { compileRequests } from "../../shared/policy/compile/requests.ts";
import { parseBookmark } from "../../shared/reconcile/bookmark.ts";
import { parsePause } from "../../shared/reconcile/facts/pause.ts";
import { parseRollouts, readSpec } from "../../shared/reconcile/facts/rollouts.ts";
import { resumedFleetStatus } from "../../shared/reconcile/fleet-status.ts";
import { parseHistoryEntry } from "../../shared/reconcile/history.ts";
import { parseLedger } from "../../shared/reconcile/ledger.ts";
import { NOW } from "../support/engine.ts";

const read = (name) => readFileSync(new URL(`../fixtures/formats/${name}`, import.meta.url), "utf8").trim();

describe("what users have stored opens whole", () => {
  it.each([
    "record-v1.json",
    "record-v2.json",
    "record-v2-rollout.json",
    "record-v2-health.json",
    "record-v2-maintenance.json",
  ])("%s", (name) => {
    expect(formatRecord(parseRecord(read(name)).record)).toBe(read(name));
  });

  it("the ledger, version 1, less what has expired", () => {
    const { reservations, closedUntil } = JSON.parse(read("ledger-v1.json"));
    expect(parseLedger(read("ledger-v1.json"), NOW.getTime())).toEqual({
      reservations: [reservations[0]],
      closedUntil,
    });
  });

  it("the ledger, version 1, with its queue", () => {
    const stored = read("ledger-v1-queue.json");
    expect({ version: 1, ...parseLedger(stored, NOW.getTime()) }).toEqual(JSON.parse(stored));
  });

  it("a NodeMaintenance of drover.dev/v1, with what its status remembers", () => {
    const [resource] = parseResources(read("maintenance-v1.yaml"), "v1");
    const [{ spec, entries, unmatched }] = compileRequests([resource]).valid;
    expect({ spec, status: { nodes: [...entries.values()], unmatched } }).toEqual({
      spec: resource.value.spec,
      status: resource.value.status,
    });
  });

  it("the pause, version 1", () => {
    expect({ version: 1, ...parsePause(read("pause-v1.json")) }).toEqual(JSON.parse(read("pause-v1.json")));
  });

  it("the bookmark, version 1", () => {
    expect({ version: 1, ...parseBookmark(read("bookmark-v1.json")) }).toEqual(JSON.parse(read("bookmark-v1.json")));
  });

  it("a bookmark that counted a rollout before there was a tally of it", () => {
    const counts = {
      members: 3,
      inSync: 1,
      cordoned: 0,
      waiting: 2,
      waitingNodes: [],
      outdated: 2,
      stalled: "n0 is ill",
    };
    const tally = { ...JSON.parse(read("bookmark-v1.json")).resume.tally, groups: [["g", counts]] };
    const { resume } = parseBookmark(JSON.stringify({ version: 1, resume: { tally } }));
    expect(resumedFleetStatus(resume.tally).groups.get("g").rollout).toMatchObject({
      waiting: 2,
      halt: { reason: "NodeStalled", message: "n0 is ill" },
    });
  });

  it("the rollouts, version 1", () => {
    expect(Object.fromEntries(parseRollouts(read("rollouts-v1.json")))).toEqual(
      JSON.parse(read("rollouts-v1.json")).groups,
    );
  });

  it("a group's revision, version 1", async () => {
    const stored = JSON.parse(read("revision-v1.json"));
    const entry = parseHistoryEntry(stored.metadata);
    expect(entry).toMatchObject({
      group: "g",
      number: 2,
      cause: "the second version",
      state: { finished: "0r85ll00r3sgw0" },
    });
    expect(revisionName(entry)).toBe(stored.metadata.name);
    const kube = { home: async () => "drover-system", request: async () => stored };
    expect(await readSpec(kube, entry)).toEqual(stored.data.spec);
    // A spec that does not have the digest under which it is stored is not believed.
    expect(await readSpec(kube, { group: "g", revision: "0r85ll00r3sgw0" })).toBeUndefined();
  });

  it.each(parseResources(read("resources-v1.yaml"), "v1"))("a $value.kind of drover.dev/v1", (resource) => {
    expect(checkResource(resource, SPECS[resource.value.kind])).toEqual({ spec: resource.value.spec, faults: [] });
  });
});

it.each([
  ["", "damaged"],
  ['{"version":1}', "damaged"],
  ['{"version":1,"reservations":[{"node":"a"}]}', "damaged"],
  ['{"version":1,"reservations":[{"node":"a","holder":"h","expires":"2099-01-01T00:00:00Z"}]}', "damaged"],
  ['{"version":1,"reservations":[],"closedUntil":"never"}', "damaged"],
  ['{"version":2}', "newer"],
])("takes the ledger %j for %s", (text, state) => {
  expect(parseLedger(text, NOW.getTime())).toBe(state);
});

it("loses only the rollout whose entry is damaged, and refuses a newer format", () => {
  const groups = { whole: { revision: "r" }, damaged: { revision: "r", failed: "all" } };
  expect([...parseRollouts(JSON.stringify({ version: 1, groups })).keys()]).toEqual(["whole"]);
  expect(() => parseRollouts(JSON.stringify({ version: 2, groups }))).toThrow("upgrade Drover");
});
