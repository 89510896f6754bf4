import { beforeAll, expect, it } from "vitest";
import { installDrover } from "../../sandbox/install.ts";
import { waitFor } from "../../sandbox/processes.ts";
import { cordonWhenBad, group, taint } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";

const EVICTING = { template: { taints: [taint("x:NoExecute")] } };
const on = (nodes, more) => ({ nodes, ...EVICTING, ...more });
const POOL = { matchLabels: { pool: "a" } };

describeCluster("the NoExecute guard", { controllerManagerFlags: false }, (cluster) => {
  const apply = (spec, ...flags) =>
    cluster.plane.kubectl(["apply", "-f", "-", ...flags], JSON.stringify(group("g", spec)));
  beforeAll(() => waitFor("the guard", async () => (await apply(EVICTING, "--dry-run=server")).stderr));

  it.each([
    [undefined, EVICTING, "gains"],
    [{}, EVICTING, "gains"],
    [EVICTING, { template: { taints: [taint("x=1:NoExecute")] } }, "gains"],
    [{ ...EVICTING, mode: "Observe" }, { ...EVICTING, mode: "Enforce" }, "gains"],
    [on(POOL), on({}), "more Nodes"],
    [on(POOL), on({ matchLabels: { pool: "b" } }), "more Nodes"],
    [on({ names: ["a"] }), on({ names: ["a", "b"] }), "more Nodes"],
    [on({ roles: ["a"] }), on({}), "more Nodes"],
    [on({ matchExpressions: [{ key: "a", operator: "Exists" }] }), on({}), "more Nodes"],
    [on({}, { exclude: [POOL] }), on({}), "more Nodes"],
    [{ ...EVICTING, rollout: {} }, EVICTING, "has not reached every Node"],
  ])("warns when %j becomes %j", async (before, after, words) => {
    if (before) await apply(before);
    expect(await apply(after)).toMatchObject({ code: 0, stderr: expect.stringContaining(words) });
  });

  it.each([
    [{}, { ...EVICTING, rollout: {} }],
    [{}, { ...EVICTING, mode: "Observe" }],
    [{}, { ...EVICTING, appliedBy: "Provisioner" }],
    [{}, { template: { taints: [taint("x")] } }],
    [on(POOL), on(POOL, { role: "worker" })],
    [on({}), on({ ...POOL, names: ["a"] }, { exclude: [{ roles: ["a"] }] })],
    [on({ names: ["a", "b"] }), on({ names: ["a"] })],
    [on(POOL), {}],
  ])("lets %j become %j", async (before, after) => {
    await apply(before);
    expect(await apply(after)).toMatchObject({ code: 0, stderr: "" });
  });

  it.each([
    [{ maxNodes: -1 }, "greater than or equal to 0"],
    [{ maxNodes: "lots" }, "should match"],
    [{ soak: "5 minutes" }, "should match"],
    [{ healthy: { ready: true } }, "unknown field"],
  ])("has the CRD refuse the rollout %j", async (rollout, words) => {
    expect(await apply({ rollout })).toMatchObject({ code: 1, stderr: expect.stringContaining(words) });
  });

  it.each([
    (window) => ({ cordon: { windows: [window] } }),
    (window) => cordonWhenBad({ when: { anyOf: [{ not: { window } }] } }),
    (window) => ({ rollout: { healthy: { window } } }),
  ])("warns of a misspelt time zone (%#)", async (specWith) => {
    await expect
      .poll(async () => (await apply(specWith({ timeZone: "Europe/Berln" }), "--dry-run=server")).stderr)
      .toContain("unknown time zone Europe/Berln");
    expect(await apply(specWith({ timeZone: "Europe/Berlin" }))).toMatchObject({ code: 0, stderr: "" });
  });

  it("says what Drover will do, and refuses nothing by default", async () => {
    expect(await apply(EVICTING)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("Drover evicts the pods that do not tolerate it at the default pace, 10% of"),
    });
  });

  it("refuses under --guard deny", async () => {
    await installDrover(cluster.plane, ["--guard", "deny"]);
    await expect
      .poll(() => apply(EVICTING, "--dry-run=server"))
      .toMatchObject({ code: 1, stderr: expect.stringContaining("add spec.rollout") });
  });
});
