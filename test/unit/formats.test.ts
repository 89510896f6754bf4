import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { waiverOf } from "../../shared/engine/index.ts";
import { parseRecord } from "../../shared/engine/inspect/record/read.ts";
import { formatRecord } from "../../shared/engine/inspect/record/write.ts";
import { parseResources } from "../../shared/files/resources.ts";
import { revisionName } from "../../shared/kube/revisions.ts";
import { SPECS } from "../../shared/manifests/json-schema.ts";
import { checkResource } from "../../shared/policy/compile/check.ts";
import { compileRequests } from "../../shared/policy/compile/requests.ts";
import { resumedFleetStatus } from "../../shared/report/fleet-status.ts";
import { parseBookmark } from "../../shared/store/bookmark.ts";
import { parseHistoryEntry } from "../../shared/store/history.ts";
import { parseLedger } from "../../shared/store/ledger.ts";
import { parsePause } from "../../shared/store/pause.ts";
import { parsePools } from "../../shared/store/pools.ts";
import { parseAccepted } from "../../shared/store/rollouts.ts";
import { readShapes } from "../../shared/store/shapes.ts";
import { parseSummaries, statesFrom } from "../../shared/store/summaries.ts";
import { group } from "../support/builders.ts";
import { NOW, policyOf } from "../support/engine.ts";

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

  it("a bookmark that does not say what it counted under, which keeps its place and speaks for no group", () => {
    const { resume } = parseBookmark(read("bookmark-v1.json"));
    expect([resume.after, resumedFleetStatus(resume.tally).versions]).toEqual([
      JSON.parse(read("bookmark-v1.json")).resume.after,
      [],
    ]);
  });

  it("the rollouts, version 1, with their failures, holds and undos", async () => {
    const written = policyOf(group("workers"), group("gpu"));
    const states = await statesFrom(undefined, written, parseSummaries(read("rollouts-v1.json")));
    expect(states.get("workers")).toMatchObject({
      accepted: "00sxqer0s8yh0d",
      joins: "0r85ll00r3sgw0",
      finished: "0r85ll00r3sgw0",
      earlier: "1b2kq8e0m4xw7c",
      since: "2026-06-03T11:50:00Z",
      passed: true,
      stop: { stranded: [{ kind: "Deployment", namespace: "shop", name: "web" }] },
      failed: [{ name: "n0", uid: "bb63e60d-4d27-43ec-80ba-3d61ef7d4111", why: "it is not healthy" }],
      waived: { nodes: ["0f0e6c1d-52b0-4d0b-8a57-5b1f3f0f9a10"], dependents: [waiverOf("Deployment shop/cart")] },
    });
    expect(states.get("gpu")).toMatchObject({
      accepted: "1t7m2pe0y6c4kk",
      joins: "1t7m2pe0y6c4kk",
      undone: { edit: "0c1d9zq1h0v3aa", why: "1 Node failed (gpu-1)" },
    });
  });

  it("a group's revision, version 1", async () => {
    const stored = JSON.parse(read("revision-v1.json"));
    const entry = parseHistoryEntry(stored.metadata);
    expect(entry).toMatchObject({
      group: "g",
      number: 2,
      cause: "the second version",
      summary: { finished: "0r85ll00r3sgw0" },
    });
    expect(revisionName(entry.group, entry.revision)).toBe(stored.metadata.name);
    const kube = { home: async () => "drover-system", request: async () => stored };
    const states = new Map([["g", { accepted: entry.revision, finished: "0r85ll00r3sgw0" }]]);
    // A spec that does not have the digest under which it is stored is not believed.
    expect([...(await readShapes(kube, policyOf(), states))]).toEqual([[entry.revision, stored.data.spec]]);
  });

  it("what is accepted, version 1", () => {
    const { sweptAt, groups } = JSON.parse(read("accepted-v1.json"));
    expect(parseAccepted(read("accepted-v1.json"))).toEqual({
      sweptAt,
      states: new Map(Object.entries(groups)),
      isDamaged: false,
    });
  });

  it("the pools, version 1", () => {
    expect(Object.fromEntries(parsePools(read("pools-v1.json")))).toEqual(JSON.parse(read("pools-v1.json")).groups);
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

it.each([
  ["summary", parseSummaries],
  ["state", (text) => parseAccepted(text).states],
])("loses only the group whose %s is damaged, and refuses a newer format", (_, parse) => {
  const groups = { whole: { revision: "r" }, damaged: { revision: "r", failed: "all" } };
  expect([...parse(JSON.stringify({ version: 1, groups })).keys()]).toEqual(["whole"]);
  expect(() => parse(JSON.stringify({ version: 2, groups }))).toThrow("upgrade Drover");
});
