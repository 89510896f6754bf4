/** Reconciles what a batch of events names, each Node once. */

import { type Node, nameOf } from "../api/node.ts";
import { DroverError, messageOf } from "../base/errors.ts";
import { yieldIfDue } from "../base/slices.ts";
import { groupsIn, inspectNode, memberNames } from "../engine/index.ts";
import { createAllowance, spend } from "../events/allowance.ts";
import { decodeEnvelope, parseBody } from "../events/envelope.ts";
import type { Message } from "../events/message.ts";
import type { Decoded, Headers, ReconcileRequest } from "../events/request.ts";
import { type BatchResponse, batchResponse, messagesIn } from "../events/sqs.ts";
import { reconcileNodeSets } from "../node-sets/reconcile.ts";
import type { Policy } from "../policy/policy.ts";
import { createContext, type Runtime } from "../reconcile/context.ts";
import { reconcileFleet, reconcileNamed } from "../reconcile/reconcile.ts";
import { addResult, boundedAdder, emptyReport, note, type Report, sortReport } from "../report/report.ts";
import { reviewing } from "./reviewing.ts";

const MAX_PROBLEMS = 100;

/** An envelope that no repeat can mend, as opposed to a cluster that may be back soon. */
export class EnvelopeError extends DroverError {
  override name = "EnvelopeError";
}

export interface EventInput {
  /** Parsed, or as the text of a body. */
  envelope: unknown;
  headers?: Headers;
  deadline: number;
}

export async function handleEvents(runtime: Runtime, input: EventInput): Promise<Report & Partial<BatchResponse>> {
  const { headers, deadline } = input;
  const envelope =
    typeof input.envelope === "string" ? unwrap(() => parseBody(input.envelope as string)) : input.envelope;
  await yieldIfDue();
  const messages = messagesIn(envelope);
  if (messages) return handleQueue(runtime, messages, deadline);
  return reconcileRequested(
    runtime,
    unwrap(() => decodeEnvelope(envelope, headers)),
    deadline,
  );
}

function unwrap<T>(decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    throw error instanceof DroverError ? new EnvelopeError(error.message) : error;
  }
}

async function handleQueue(runtime: Runtime, messages: Message[], deadline: number): Promise<Report & BatchResponse> {
  const problems: string[] = [];
  const hintsOf = new Map<Message, ReconcileRequest[]>();
  // A message that finds the allowance used up goes back to the queue, and comes again with fewer others.
  const allowance = createAllowance();
  unwrap(() => spend(createAllowance(), "records", messages.length));
  for (const message of messages) {
    await yieldIfDue();
    try {
      const decoded = decodeEnvelope(parseBody(message.body, allowance), message.headers, allowance);
      hintsOf.set(message, decoded.hints);
      for (const problem of decoded.problems) problems.push(`message ${message.id}: ${problem}`);
    } catch (error) {
      problems.push(`message ${message.id}: ${messageOf(error)}`);
    }
  }
  let report = emptyReport();
  let failed: (hint: ReconcileRequest) => boolean = () => true;
  try {
    report = await reconcileRequested(runtime, { hints: [...hintsOf.values()].flat(), problems }, deadline);
    const broken = report.nodes.filter(({ error }) => error);
    failed = ({ kind, name }) =>
      kind === "NodeSet"
        ? report.errors !== undefined
        : broken.some((node) => (kind === "Node" ? node.name === name : node.groups.includes(name)));
  } catch (error) {
    runtime.log("error", "cannot reconcile a batch", { error: messageOf(error) });
    note(report, "errors", messageOf(error));
  }
  return { ...report, ...batchResponse(messages.filter((message) => hintsOf.get(message)?.some(failed) ?? true)) };
}

async function reconcileRequested(runtime: Runtime, { hints, problems }: Decoded, deadline: number): Promise<Report> {
  const report = emptyReport();
  const context = reviewing(createContext(runtime, deadline), report);
  const unnamed = problems.length - MAX_PROBLEMS;
  for (const problem of unnamed > 0 ? [...problems.slice(0, MAX_PROBLEMS), `and ${unnamed} more`] : problems) {
    note(report, "warnings", problem);
    context.log("warn", "skipped an unreadable event", { error: problem });
  }
  const named = (kind: ReconcileRequest["kind"]): Set<string> =>
    new Set(hints.filter((hint) => hint.kind === kind).map(({ name }) => name));
  const [nodes, groups] = [named("Node"), named("NodeGroup")];

  // An edit is reviewed even if it concerns no Node.
  if (groups.size > 0) await context.readPolicy();
  const results = nodes.size > 0 ? await reconcileNamed(context, nodes) : [];
  for (const result of results) addResult(report, result);
  // A Node that is gone may be one that a set must make again.
  if (named("NodeSet").size > 0 || results.some(({ gone }) => gone)) await reconcileNodeSets(context, report);
  if (groups.size > 0) {
    const concerns = (node: Node, policy: Policy): boolean =>
      !nodes.has(nameOf(node)) && isTouchedBy(groups, node, policy);
    const cursor = await reconcileFleet(context, { concerns, onResult: boundedAdder(report) });
    if (cursor) report.incomplete = true;
  }
  return sortReport(report);
}

/** Members, and Nodes that were members, or that wait for some group to be mended. */
function isTouchedBy(groups: ReadonlySet<string>, node: Node, policy: Policy): boolean {
  const inspection = inspectNode({ node, policy });
  const { record, excluded } = inspection;
  const names = [...memberNames(inspection), ...excluded.keys()];
  return record.held || [...names, ...groupsIn(record)].some((name) => groups.has(name));
}
