/** Long computations run in slices, so that under `serve` an admission never waits for a whole one. */

const SLICE_SECONDS = 0.008;

let sliceEnds = 0;
let pause: Promise<void> | undefined;

/** Lets other work run, if this slice is used up. */
export function yieldIfDue(): Promise<void> | undefined {
  if (process.uptime() < sliceEnds) return undefined;
  pause ??= process
    .getBuiltinModule("node:timers/promises")
    .setImmediate()
    .then(() => {
      [sliceEnds, pause] = [process.uptime() + SLICE_SECONDS, undefined];
    });
  return pause;
}

export async function mapInSlices<T, R>(items: Iterable<T>, work: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) {
    await yieldIfDue();
    results.push(work(item));
  }
  return results;
}
