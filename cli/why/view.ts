/** What `drover why` prints. The answer comes first. */

import { plural, sample } from "../../shared/base/text.ts";
import type { Line } from "../terminal.ts";
import { paragraph } from "../terminal.ts";
import type { Cause, Traced } from "./causes.ts";

/** Of a pod that has a Node, or has ended, only the first three are known. */
export interface WhyReport extends Partial<Traced> {
  pod: string;
  phase: string;
  node?: string;
  workload?: string;
  /** No scheduler looks at the pod while it has one of these. */
  gates?: string[];
  /** A scheduler has found no Node for it. */
  isUnschedulable?: boolean;
  /** The scheduler's own message. */
  scheduler?: string;
  /** What could not be looked at. */
  notes?: string[];
}

const MAX_MISFITS = 8;

const namesOf = (nodes: readonly string[]): string =>
  `${plural(nodes.length, "Node")} (${sample(nodes, nodes.length)})`;

export function whyLines(report: WhyReport): Line[] {
  const { pod, phase, node, scheduler, misfits, causes = [], notes = [] } = report;
  if (!misfits) {
    const isOver = !node || phase === "Succeeded" || phase === "Failed";
    return paragraph(
      isOver ? `${pod} needs no Node: its phase is ${phase}.` : `${pod} has a Node: it is ${phase} on ${node}.`,
    );
  }
  const rest = misfits.slice(MAX_MISFITS).reduce((sum, { nodes }) => sum + nodes.length, 0);
  const reasons = [
    ...misfits.slice(0, MAX_MISFITS).map(({ nodes, why }) => `${namesOf(nodes)}: ${why}`),
    ...(rest > 0 ? [`${plural(rest, "Node")} more, for other reasons`] : []),
  ];
  return [
    ...paragraph(answerTo(report), { style: causes.length > 0 ? "red" : "bold" }),
    ...causes.flatMap((cause) => paragraph(describeCause(cause), { indent: 2 })),
    ...[...new Set(causes.map(remedyFor))].flatMap((remedy) => paragraph(remedy, { indent: 2, style: "dim" })),
    ...(reasons.length > 0 ? [[], ...paragraph("Why it does not fit:", { style: "bold" })] : []),
    ...reasons.flatMap((reason) => paragraph(reason, { indent: 2 })),
    ...(scheduler ? [[], ...paragraph(`The scheduler says: ${scheduler}`, { style: "dim" })] : []),
    ...(causes.length > 0 ? [] : notes).flatMap((note) => [[], ...paragraph(note, { style: "dim" })]),
  ];
}

function answerTo({
  pod,
  workload,
  gates = [],
  isUnschedulable,
  fits = [],
  causes = [],
  notes = [],
}: WhyReport): string {
  const title = workload === `Pod ${pod}` ? pod : `${pod}, of ${workload},`;
  const part =
    causes.length > 0
      ? `But for Drover, it would fit ${plural(new Set(causes.flatMap(({ nodes }) => nodes)).size, "Node")}${fits.length > 0 ? " more" : ""}`
      : notes.length > 0
        ? "Nothing shows that Drover had a part"
        : "Drover had no part in that";
  const where = fits.length > 0 ? namesOf(fits) : "no Node";
  if (gates.length > 0)
    return `${title} waits for the scheduling gate ${gates.join(" and ")}, and would then fit ${where}. ${part}.`;
  if (fits.length === 0) return `${title} fits no Node. ${part}.`;
  const waits = isUnschedulable
    ? "waits for room there, for other pods or for a volume"
    : "no scheduler has tried it yet";
  return `${title} fits ${where}, and ${waits}. ${part}.`;
}

function describeCause({ group, revision, what, nodes }: Cause): string {
  return `group ${group}${revision ? `, revision ${revision}` : ""}: ${what} keeps it off ${namesOf(nodes)}.`;
}

function remedyFor({ cause, group, nodes: [node] }: Cause): string {
  if (cause === "window") return "What a window has brought ends with that window.";
  if (cause === "edit" || cause === "template")
    return `Change the workload or the group; "drover rollout history ${group}" lists its revisions.`;
  return `"drover explain ${node}" says what the Node waits for.`;
}
