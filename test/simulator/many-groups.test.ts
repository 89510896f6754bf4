import { expect, it } from "vitest";
import { fitStates, parseAccepted } from "../../shared/store/rollouts.ts";
import { taint, taintsOf } from "../support/builders.ts";
import { policy, simulate } from "./support.ts";

const POOLS = Array.from({ length: 400 }, (_, index) => `pool-${index}`);
const HELD = POOLS.slice(0, 221);
const CONFIG_MAP_BYTES = 2 ** 20;

it("keeps joins to what is accepted, and the state in a ConfigMap, when 400 groups are edited thrice and 221 held", () => {
  const sim = simulate(...HELD.map((pool) => ({ pool })));
  function edit(v, tainted = []) {
    const specOf = (pool) => ({
      nodes: { matchLabels: { pool } },
      template: { labels: { v }, taints: tainted.includes(pool) ? [taint("x")] : undefined },
    });
    sim.setPolicy(policy(Object.fromEntries(POOLS.map((pool) => [pool, specOf(pool)]))));
    sim.wait("1m");
  }
  edit("0");
  for (const pool of HELD)
    for (let index = 0; index < 20; index++) sim.deploy(`${pool}/service-${index}`, 0, { nodeSelector: { pool } });
  edit("1");
  edit("2");
  edit("3", HELD);

  const groups = Object.fromEntries(fitStates(new Map(POOLS.map((pool) => [pool, sim.rolloutOf(pool)]))));
  const text = JSON.stringify({ version: 1, groups });
  expect(Buffer.byteLength(text)).toBeLessThan(CONFIG_MAP_BYTES);
  const { states } = parseAccepted(text);
  expect(POOLS.filter((pool) => states.get(pool).hold)).toEqual(HELD);
  expect(POOLS.map((pool) => states.get(pool).joins)).toEqual(POOLS.map((pool) => sim.rolloutOf(pool).accepted));

  const joined = ["pool-0", "pool-220", "pool-221", "pool-399"].map((pool) => {
    sim.join({ name: `new-${pool}`, labels: { pool } });
    const node = sim.node(`new-${pool}`);
    return [node.metadata.labels.v, ...taintsOf(node)].join(" ");
  });
  expect(joined).toEqual(["2", "2", "3", "3"]);
});
