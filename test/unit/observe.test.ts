import { expect, it } from "vitest";
import { drover } from "../../sandbox/install.ts";
import { cordonWhenBad, group } from "../support/builders.ts";
import { NOW, node } from "../support/engine.ts";
import { scratch } from "../support/scratch.ts";

const { write } = scratch();
const NODES = ["a", "b"].map((name) => node({ name, labels: { bad: "true" } }));

function plan(section) {
  const input = JSON.stringify(group("g", { mode: "Observe", ...cordonWhenBad({}, section) }));
  return drover(["plan", "-f", "-", "--nodes", write("nodes.json", NODES), "--now", NOW.toISOString()], { input });
}

it("shows as a diff the cordons that an observing group's budget would let through", async () => {
  const { stdout, stderr } = await plan({ maxUnavailable: 1 });
  expect(stdout).toBe("a\n  + cordon   # if enforced: rule bad of group g\n\n");
  expect(stderr).toMatch(
    /^note: .*\nwarning: b: rule bad of group g would wait if enforced: the budget of group g is 1.*\n0 Nodes/,
  );
});

it.each([
  [{ maxUnavailable: 0 }, "group g has maxUnavailable 0"],
  [{ windows: [{ days: ["Sun"] }] }, "no window is open"],
])("predicts no cordon under %j", async (section, why) => {
  expect(await plan(section)).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining(`would wait if enforced: ${why}`),
  });
});
