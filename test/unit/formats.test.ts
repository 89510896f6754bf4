import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parseRecord } from "../../shared/engine/inspect/record/read.ts";
import { formatRecord } from "../../shared/engine/inspect/record/write.ts";
import { parseResources } from "../../shared/files/resources.ts";
import { SPECS } from "../../shared/manifests/json-schema.ts";
import { checkResource } from "../../shared/policy/compile/check.ts";
import { parseBookmark } from "../../shared/reconcile/bookmark.ts";
import { parsePause } from "../../shared/reconcile/facts/pause.ts";
import { parseLedger } from "../../shared/reconcile/ledger.ts";
import { NOW } from "../support/engine.ts";

const read = (name) => readFileSync(new URL(`../fixtures/formats/${name}`, import.meta.url), "utf8").trim();

describe("what users have stored opens whole", () => {
  it.each(["record-v1.json", "record-v2.json", "record-v2-rollout.json"])("%s", (name) => {
    expect(formatRecord(parseRecord(read(name)).record)).toBe(read(name));
  });

  it("the ledger, version 1, less what has expired", () => {
    const { reservations, closedUntil } = JSON.parse(read("ledger-v1.json"));
    expect(parseLedger(read("ledger-v1.json"), NOW.getTime())).toEqual({
      reservations: [reservations[0]],
      closedUntil,
    });
  });

  it("the pause, version 1", () => {
    expect({ version: 1, ...parsePause(read("pause-v1.json")) }).toEqual(JSON.parse(read("pause-v1.json")));
  });

  it("the bookmark, version 1", () => {
    expect({ version: 1, ...parseBookmark(read("bookmark-v1.json")) }).toEqual(JSON.parse(read("bookmark-v1.json")));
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
