/** The holds of one PolicyTest. A held edit leaves the Nodes as they were, so a test of those alone could pass in spite of it. */

import { describeStranding, groupNamesIn, haltOfHold } from "../../shared/engine/index.ts";
import type { Path } from "../../shared/files/place.ts";
import type { Simulation } from "../../shared/simulator/index.ts";

interface Hold {
  group: string;
  edit?: string;
  message: string;
  /** The step that it began at. */
  path: Path;
  isExpected?: boolean;
}

export class Holds {
  readonly #simulation: Simulation;
  readonly #all = new Set<Hold>();
  #present: Hold[] = [];

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
  }

  /** Looks at the holds after the step at `path`. */
  note(path: Path): void {
    const { policy } = this.#simulation;
    this.#present = groupNamesIn(policy).flatMap((group) => {
      const { hold, stop, accepted } = this.#simulation.rolloutOf(group);
      const message =
        haltOfHold(group, policy)?.message ?? (stop && describeStranding(group, stop.stranded, stop.total));
      if (!message) return [];
      const edit = hold?.edit ?? accepted;
      const known = this.#present.find((one) => one.group === group && one.edit === edit);
      const found = known ?? { group, edit, message, path };
      this.#all.add(found);
      return found;
    });
  }

  /** Returns what is wrong, unless exactly these groups are held. */
  expect(groups: readonly string[]): string[] | undefined {
    const others = this.#present.filter(({ group }) => !groups.includes(group));
    const missing = groups.filter((name) => !this.#present.some(({ group }) => group === name));
    for (const hold of this.#present) hold.isExpected = true;
    if (others.length + missing.length === 0) return undefined;
    const known = groupNamesIn(this.#simulation.policy);
    const wrong = [
      ...missing.map((name) => (known.includes(name) ? `group ${name} is not held` : `there is no group ${name}`)),
      ...others.map(({ group }) => `group ${group} is held`),
    ];
    const wanted = groups.length > 0 ? `a hold of ${groups.join(", ")}` : "no hold";
    return [`expected ${wanted}, but ${wrong.join(", and ")}`, ...others.map(describeHold)];
  }

  /** The first hold that no step has expected. */
  unexpected(): { path: Path; lines: string[] } | undefined {
    const hold = [...this.#all].find(({ isExpected }) => !isExpected);
    const remedy = `Mend the policy, or add the step "- expect: { held: [${hold?.group}] }"`;
    return (
      hold && {
        path: hold.path,
        lines: [`group ${hold.group} is held, and no step expects that. ${remedy}`, describeHold(hold)],
      }
    );
  }
}

function describeHold({ group, message }: Hold): string {
  return `group ${group}: ${message}`;
}
