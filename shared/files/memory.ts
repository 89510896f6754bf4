/** Refuses a text that would not fit the heap once it is parsed, since running out of memory cannot be caught. */

import { DroverError } from "../base/errors.ts";
import { countValues } from "../base/json.ts";
import { mebibytes } from "./limits.ts";

/** What parsing costs for each value, at its peak. YAML's parser makes several events for one. */
const JSON_COST = { marks: ",{[", bytes: 40 };
const YAML_COST = { marks: ",{[\n", bytes: 300 };

export function checkMemory(text: string, source: string): void {
  const { heap_size_limit: limit, used_heap_size: used } = process.getBuiltinModule("node:v8").getHeapStatistics();
  const { marks, bytes } = /^\s*[{[]/.test(text) ? JSON_COST : YAML_COST;
  const most = Math.floor((limit - used) / bytes);
  if (text.length <= most || countValues(text, most, marks) <= most) return;
  throw new DroverError(
    `${source}: holds more values than fit in the ${mebibytes(limit)} that Node.js may use; check the path, or raise that limit with NODE_OPTIONS=--max-old-space-size`,
  );
}
