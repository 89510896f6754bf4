/** Random choices that depend on a seed alone. */
import { createHash } from "node:crypto";

export function diceOf(seed) {
  let throws = 0;
  const next = () => createHash("sha256").update(`${seed}/${throws++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (least, most) => least + Math.floor(next() * (most - least + 1));
  return {
    random: next,
    between,
    chance: (share) => next() < share,
    pick: (list) => list[between(0, list.length - 1)],
  };
}
