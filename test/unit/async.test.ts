import { describe, expect, it } from "vitest";
import { mapLimited, sleep, withTimeout } from "../../shared/base/async.ts";

describe("mapLimited", () => {
  it("gives results in the items' order, whichever ends first", async () => {
    const results = await mapLimited([30, 0, 10], { limit: 3 }, (ms) => sleep(ms).then(() => `${ms} ms`));
    expect(results).toEqual(["30 ms", "0 ms", "10 ms"]);
  });

  it("keeps to its limit, and starts nothing after the stop", async () => {
    let [running, most, started] = [0, 0, 0];
    const results = await mapLimited([1, 2, 3, 4, 5, 6], { limit: 2, stop: () => started === 5 }, async (item) => {
      started++;
      most = Math.max(most, ++running);
      await sleep(1);
      running--;
      return item;
    });
    expect([most, results]).toEqual([2, [1, 2, 3, 4, 5]]);
  });

  it("finishes the other items before it throws the first item's failure", async () => {
    const ended = [];
    const work = async (ms) => {
      await sleep(ms);
      ended.push(ms);
      if (ms < 30) throw new Error(`failed after ${ms} ms`);
    };
    await expect(mapLimited([20, 0, 40], { limit: 2 }, work)).rejects.toThrow("failed after 20 ms");
    expect(ended.toSorted()).toEqual([0, 20, 40]);
  });
});

it("gives work its time when the limit is longer than a timer holds", async () => {
  const work = sleep(20).then(() => "done");
  expect(await withTimeout(work, 30 * 24 * 3_600_000, "the work")).toBe("done");
});
