/** Lists against a server whose order is not that of bytes, as some databases behind k3s give. */
import { expect, it } from "vitest";
import { ApiError } from "../../shared/kube/api-error.ts";
import { listPages } from "../../shared/kube/list.ts";

/** A collation that passes over hyphens puts these in this order, in pages of two. */
const ORDER = ["aa", "a-b", "ac", "az", "a-z1", "b", "ba", "b-b"];

function server({ expires } = {}) {
  let hasExpired = false;
  return {
    async request({ query }) {
      if (query.continue === "old" || (query.continue && query.continue === expires && !hasExpired)) {
        hasExpired = true;
        throw new ApiError("expired", 410);
      }
      const [start, end] = [Number(query.continue ?? 0), Number(query.continue ?? 0) + 2];
      const items = ORDER.slice(start, end).map((name) => ({ metadata: { name } }));
      return { items, metadata: { continue: end < ORDER.length ? String(end) : undefined } };
    },
  };
}

async function namesFrom(kube, from) {
  const names = [];
  for await (const { items } of listPages(kube, "/things", { from }))
    names.push(...items.map(({ metadata }) => metadata.name));
  return names.sort();
}

it.each([undefined, "4"])("gives every item once, with the token %s expiring", async (expires) => {
  expect(await namesFrom(server({ expires }))).toEqual(ORDER.toSorted());
});

it.each(["2", "old"])("carries on from a cursor with the token %s, and loses nothing", async (token) => {
  expect(await namesFrom(server(), { token, after: "ac" })).toEqual(ORDER.slice(3).sort());
});
