/** What the waker remembers of each Node, so that it passes on only news. Losing it would cost one sweep. */

import { hash } from "node:crypto";
import { type Node, nameOf } from "../../../api/node.ts";
import type { AcceptedPolicy, NodePlan } from "../../../engine/index.ts";
import { nextLookAt, planNode, readerOf, standingOf } from "../../../engine/index.ts";

interface Note extends Partial<ReturnType<typeof standingOf>> {
  /** A digest of what the policy reads of the Node, as Drover last handled it. */
  handled?: string;
  /** The same, as the watch has last shown it, until that has been handled. */
  seen?: string;
  dueAt?: number;
}

export interface Notes {
  /** Drover has just written this. */
  wrote(node: Node): void;
  planned(plan: NodePlan, policy: AcceptedPolicy): void;
  saw(node: Node): void;
  gone(name: string): void;
  /** The Nodes whose time has come, and the others that have news. Each is given once. */
  takeDue(): Record<"timed" | "changed", string[]>;
  /** A sweep has finished. Any Node that it has not met is forgotten, unless it is new. */
  swept(met: ReadonlySet<string>, policy: AcceptedPolicy): void;
}

export interface Wakes {
  look(at: number): void;
  /** The Node's part in a rollout or a request has changed, or else only its place in a budget. */
  moved(isInWork: boolean): void;
}

export function createNotes(wake: Wakes): Notes {
  const notes = new Map<string, Note>();
  let policy: AcceptedPolicy | undefined;
  const signOf = (node: Node): string | undefined =>
    policy && hash("sha1", JSON.stringify(readerOf(policy)(node)), "base64");

  function noteOn(node: Node): Note {
    const note = notes.get(nameOf(node)) ?? {};
    notes.set(nameOf(node), note);
    return note;
  }

  function stand(note: Note, { inWork, inBudgets }: ReturnType<typeof standingOf>): void {
    if (inWork !== (note.inWork ?? "")) wake.moved(true);
    else if (note.inBudgets && inBudgets !== note.inBudgets) wake.moved(false);
    Object.assign(note, { inWork, inBudgets });
  }

  function planned(plan: NodePlan, under: AcceptedPolicy): void {
    const note = noteOn(plan.node);
    note.dueAt = nextLookAt(plan, under, new Date());
    wake.look(note.dueAt);
    stand(note, standingOf(plan));
  }

  return {
    wrote(node) {
      noteOn(node).handled = signOf(node);
    },
    planned(plan, under) {
      policy = under;
      noteOn(plan.node).handled = signOf(plan.node);
      planned(plan, under);
    },
    saw(node) {
      const [note, sign] = [noteOn(node), signOf(node)];
      if (sign && sign === note.handled) {
        note.seen &&= sign;
        return;
      }
      // The webhook has shaped most new Nodes, and a plan from the event itself shows that with no request.
      const plan = policy && planNode({ node, policy, now: new Date() });
      const isIdle =
        plan &&
        plan.patch.length + plan.needs.length + plan.waiting.length === 0 &&
        !plan.record.cordon &&
        plan.inFlight.length === 0;
      if (policy && isIdle) {
        Object.assign(note, { handled: sign, seen: undefined });
        return planned(plan, policy);
      }
      note.seen = sign ?? "unknown";
      wake.look(Date.now());
    },
    gone(name) {
      stand(notes.get(name) ?? {}, { inWork: "", inBudgets: "" });
      notes.delete(name);
    },
    takeDue() {
      const due: Record<"timed" | "changed", string[]> = { timed: [], changed: [] };
      for (const [name, note] of notes) {
        const { seen, handled, dueAt = Infinity } = note;
        const isDue = dueAt <= Date.now();
        if (isDue || (seen && seen !== handled)) due[isDue ? "timed" : "changed"].push(name);
        if (!isDue) wake.look(dueAt);
        Object.assign(note, { seen: undefined, dueAt: isDue ? undefined : dueAt });
      }
      return due;
    },
    swept(met, under) {
      policy = under;
      for (const [name, { seen, dueAt = Infinity }] of notes)
        if (!met.has(name) && !seen && dueAt === Infinity) notes.delete(name);
    },
  };
}
