import { describe, expect, it } from "vitest";
import { parseRecord } from "../../../shared/engine/inspect/record/read.ts";
import { cordonWhenBad, group, recordOf, STATE } from "../../support/builders.ts";
import { edit, node, plan, relabel, sweep } from "../../support/engine.ts";

const GROUPS = [group("g", { template: { labels: { team: "ml" } }, ...cordonWhenBad({ drain: true }) })];
const [{ node: DRAINING }] = sweep([node({ labels: { bad: "true", team: "old" } })], GROUPS);

function rewritten(change, original = DRAINING) {
  return edit(original, ({ metadata }) => {
    metadata.annotations[STATE] = JSON.stringify(edit(recordOf(original), change));
  });
}

it.each([1, 2])("keeps earlier values and the cordon's owner past an unknown drain state, in version %i", (version) => {
  const before = rewritten((record) => {
    record.version = version;
    record.cordon.drain.state = "Detaching";
  });
  expect(plan(before, GROUPS).drain.progress).toEqual({ since: "2026-06-03T12:00:00Z", state: "Draining" });
  expect(plan(before, [group("g")]).node).toEqual(node({ labels: { bad: "true", team: "old" } }));
});

it("loses only the entry that is damaged, and says where", () => {
  const before = rewritten((record) => Object.assign(record.labels, { bad: 7 }));
  expect(plan(before, [group("g")])).toMatchObject({
    node: node({ labels: { bad: "true", team: "old" } }),
    warnings: [expect.stringContaining("unreadable in part of its section labels")],
  });
});

describe("what a newer release wrote", () => {
  const future = { future: { any: ["thing"] } };
  const newer = rewritten((record) => Object.assign(record, { version: 2, ...future }));

  it("costs no write, and outlasts everything else in the record", () => {
    expect(plan(newer, GROUPS).patch).toEqual([]);
    expect(recordOf(plan(newer, [group("g")]).node)).toEqual({ version: 2, uid: "uid-n1", ...future });
  });

  it("is not believed of a record that a kubelet may have forged", () => {
    const unsealed = rewritten((record) => delete record.uid, newer);
    expect(recordOf(plan(unsealed, GROUPS).node)).toEqual(recordOf(DRAINING));
  });

  it("goes with release --all", () => {
    expect(recordOf(plan(newer, [], { intent: { type: "release", groups: "all" } }).node)).toBeUndefined();
  });

  it("holds the cordon, if it is a reason, until someone uncordons the Node", () => {
    const reason = { source: "upgrade", name: "kernel" };
    const held = plan(
      relabel(
        rewritten(({ cordon }) => cordon.reasons.push(reason), newer),
        { bad: undefined },
      ),
      GROUPS,
    ).node;
    expect([held.spec.unschedulable, recordOf(held).cordon]).toEqual([true, { owned: true, reasons: [reason] }]);
    expect(
      recordOf(
        plan(
          edit(held, ({ spec }) => delete spec.unschedulable),
          GROUPS,
        ).node,
      ).cordon,
    ).toBeUndefined();
  });

  it("stops Drover for that Node if its version is later than 2", () => {
    const result = plan(
      rewritten((record) => Object.assign(record, { version: 3 })),
      [group("g")],
    );
    expect([result.patch, result.skipped]).toEqual([[], `${STATE} has version 3; upgrade Drover`]);
  });
});

it("stores a controller's reason as version 1 has it, and tells it from a person's", () => {
  const [{ node: after }] = sweep([node()], [], { intent: { type: "drain", by: "scale-down" } });
  expect(recordOf(after)).toMatchObject({
    version: 1,
    cordon: { reasons: [{ source: "manual", name: "scale-down" }] },
  });
  const uncordoned = plan(after, [], { intent: { type: "uncordon" } });
  expect([parseRecord(after.metadata.annotations[STATE]).record.cordon.reasons[0].source, uncordoned.patch]).toEqual([
    "controller",
    [],
  ]);
});
