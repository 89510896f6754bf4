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
  /** The scheduler's own message. */
  scheduler?: string;
}

const MAX_MISFITS = 8;

const namesOf = (nodes: readonly string[]): string =>
  `${plural(nodes.length, "Node")} (${sample(nodes, nodes.length)})`;

export function whyLines({
  pod,
  phase,
  node,
  workload,
  scheduler,
  fits = [],
  misfits,
  causes = [],
}: WhyReport): Line[] {
  if (!misfits)
    return paragraph(node ? `${pod} has a Node: it is ${phase} on ${node}.` : `${pod} needs no Node: it is ${phase}.`);
  const title = workload === `Pod ${pod}` ? pod : `${pod}, of ${workload},`;
  const state =
    fits.length === 0 ? "fits no Node" : `fits ${namesOf(fits)}, and waits for room there, or on other pods`;
  const part =
    causes.length === 0 ? "Drover had no part in that." : `Drover keeps it off ${fits.length > 0 ? "others" : "some"}:`;
  const rest = misfits.slice(MAX_MISFITS).reduce((sum, { nodes }) => sum + nodes.length, 0);
  const reasons = [
    ...misfits.slice(0, MAX_MISFITS).map(({ nodes, why }) => `${namesOf(nodes)}: ${why}`),
    ...(rest > 0 ? [`${plural(rest, "Node")} more, for other reasons`] : []),
  ];
  return [
    ...paragraph(`${title} ${state}. ${part}`, { style: causes.length > 0 ? "red" : "bold" }),
    ...causes.flatMap((cause) => [
      ...paragraph(describeCause(cause), { indent: 2 }),
      ...paragraph(remedyFor(cause), { indent: 2, style: "dim" }),
    ]),
    ...(reasons.length > 0 ? [[], ...paragraph("Why it does not fit:", { style: "bold" })] : []),
    ...reasons.flatMap((reason) => paragraph(reason, { indent: 2 })),
    ...(scheduler ? [[], ...paragraph(`The scheduler says: ${scheduler}`, { style: "dim" })] : []),
  ];
}

function describeCause({ group, revision, what, nodes }: Cause): string {
  return `group ${group}${revision ? `, revision ${revision}` : ""}: ${what}, on ${namesOf(nodes)}`;
}

function remedyFor({ cause, group, nodes: [node] }: Cause): string {
  if (cause === "window") return "That ends with its window.";
  if (cause === "edit" || cause === "template")
    return `Change the workload or the group; "drover rollout history ${group}" lists its revisions.`;
  return `"drover explain ${node}" says what that waits for.`;
}
