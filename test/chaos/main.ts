/** `npm run chaos [-- --seed N --nodes N --seconds N --cordons N]`. */
import { parseArgs } from "node:util";
import { findPrograms } from "../../sandbox/programs.ts";
import { storm } from "./storm.ts";

const LIMITS = { seed: 100_000, nodes: 2000, seconds: 1800, cordons: 2000 };
const number = (fallback) => ({ type: "string", default: fallback });
const { values } = parseArgs({
  options: { seed: number("1"), nodes: number("500"), seconds: number("90"), cordons: number("100") },
});
const options = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));
for (const [name, most] of Object.entries(LIMITS)) {
  if (Number.isInteger(options[name]) && options[name] >= 1 && options[name] <= most) continue;
  console.error(`--${name} takes a whole number from 1 to ${most}`);
  process.exit(1);
}

const { breaches, ...counts } = await storm(await findPrograms(process.env, console.error), options);
console.log(JSON.stringify({ ...options, ...counts }));
console.log(breaches.join("\n") || "Every promise held, and two sweeps converged.");
process.exitCode = breaches.length > 0 ? 1 : 0;
