/** Hostile input at ten times the size. Linear work takes about ten times as long, and quadratic work a hundred. */
import { parseLabelSelector } from "../../cli/label-selector.ts";
import { DURATION, matchesGlob } from "../../shared/api/syntax.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { parseRecord } from "../../shared/engine/inspect/record/read.ts";
import { planNode } from "../../shared/engine/plan.ts";
import { decodeEnvelope, parseBody } from "../../shared/events/envelope.ts";
import { parsePolicy } from "../../shared/policy/compile/groups.ts";
import { group, STATE } from "../support/builders.ts";
import { interleave, ms, report, timed } from "./measure.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const keyed = (count, value) => Object.fromEntries(times(count, (index) => [`k${index}`, value]));
const policy = parsePolicy(
  JSON.stringify(
    group("g", { exclude: [{ roles: ["x"] }], removeTaints: [{ key: "*", when: { taints: [{ key: "absent" }] } }] }),
  ),
);
const record = (count) => JSON.stringify({ version: 1, taints: keyed(count, { value: "", group: "g", priority: 0 }) });
const plan = (node) => planNode({ node, policy, now: new Date() });

/** Each makes its input for a size, and names what reads it. */
const CASES = {
  "a Node with many labels": [(size) => ({ metadata: { name: "n", labels: keyed(size * 10, "") } }), plan],
  "a Node with many taints": [
    (size) => ({
      metadata: { name: "n" },
      spec: { taints: times(size, (index) => ({ key: `k${index}`, effect: "NoSchedule" })) },
    }),
    plan,
  ],
  "a forged record": [
    (size) => ({ metadata: { name: "n", uid: "u", annotations: { [STATE]: record(size * 5) } } }),
    plan,
  ],
  "a record": [(size) => record(size * 5), parseRecord],
  "a batch of bad events": [
    (size) => JSON.stringify(times(size, () => ({ type: "ADDED", object: {} }))),
    (text) => decodeEnvelope(parseBody(text)),
  ],
  "JSON full of backslashes": [(size) => `["${'\\\\\\"'.repeat(size * 100)}"]`, parseBody],
  "a policy with a fault on each line": [(size) => JSON.stringify(group("g", keyed(size, 1)), null, 1), parsePolicy],
  "a policy of groups on one label": [
    (size) => JSON.stringify(times(size, (index) => group(`g${index}`, { nodes: { matchLabels: { a: "b" } } }))),
    parsePolicy,
  ],
  "a label selector": [(size) => `${"a in (b,c),".repeat(size * 3)}(`, parseLabelSelector],
  "a glob": [(size) => "a".repeat(size * 100), (text) => matchesGlob(`${"*a".repeat(100)}b`, text)],
  "a duration": [(size) => "1s".repeat(size * 100), (text) => DURATION.test(text)],
};

export async function parsers() {
  for (const [name, [make, read]] of Object.entries(CASES)) {
    const side = (input) => () =>
      timed(() => {
        try {
          read(input);
        } catch (error) {
          if (!(error instanceof DroverError)) throw error;
        }
      });
    const result = await interleave({ small: side(make(500)), large: side(make(5000)) }, { rounds: 5, warmUp: 1 });
    report(`10 times ${name}`, result.ratio("large", "small"), { atMost: 25 }, ms(result, "large"));
  }
}
