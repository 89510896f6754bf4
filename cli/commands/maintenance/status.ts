/** `drover maintenance status`: how far each request has come, as the last sweep wrote it. */

import type { Command } from "commander";
import { conditionOf } from "../../../shared/api/node.ts";
import { sleep } from "../../../shared/base/async.ts";
import { namesIn } from "../../../shared/engine/index.ts";
import type { RequestEntry } from "../../../shared/policy/requests.ts";
import { contextFor, examples, outputOption, parseDuration } from "../../options.ts";
import { complain, type DataFormat, print, printData, printTable, progressBar, tell } from "../../terminal.ts";
import type { ShownRequest } from "./requests.ts";
import { listRequests, noSuchRequest } from "./requests.ts";

const POLL_MS = 1000;
const MAX_ROWS = 20;
/** No amount of waiting mends these. */
const FINAL_STALLS = ["Expired", "Invalid"];

interface StatusFlags {
  wait?: boolean;
  timeout?: number;
  output: "text" | DataFormat;
}

interface Summary {
  name: string;
  reason?: string;
  /** The reason of its condition `Complete`. */
  state: string;
  message: string;
  isStalled: boolean;
  nodes: RequestEntry[];
}

export function statusCommand(parent: Command): void {
  const command = parent
    .command("status")
    .description("Show each request's Nodes, and what they wait for")
    .argument("[request]", "one request (default: all)")
    .option("--wait", "follow until every Node is done")
    .option("--timeout <duration>", "with --wait, fail after this long (default: never)", parseDuration)
    .addOption(outputOption("text", "json", "yaml"))
    .addHelpText("after", examples("drover maintenance status", "drover maintenance status bios --wait --timeout 6h"));
  command.action(async (name: string | undefined, { wait, timeout, output }: StatusFlags) => {
    const { kube } = contextFor(command);
    async function look(): Promise<Summary[]> {
      const all = await listRequests(kube);
      const chosen = all.map(summarize).filter((request) => (name ?? request.name) === request.name);
      if (name !== undefined && chosen.length === 0) throw noSuchRequest(name, all);
      return chosen;
    }
    let requests = await look();
    const bar = progressBar("Maintenance");
    const deadline = Date.now() + (timeout || Infinity);
    for (let told = ""; wait && requests.some(isUnderWay) && Date.now() < deadline; requests = await look()) {
      const news = requests.filter(isUnderWay).map(headline).join("; ");
      if (news !== told) tell(news);
      told = news;
      const nodes = requests.flatMap((request) => request.nodes);
      const out = nodes.filter(({ phase }) => phase !== "Waiting" && phase !== "Done");
      bar(namesIn(nodes, "Done").length, nodes.length, out.map((node) => `${node.name} ${node.phase}`).join(", "));
      await sleep(Math.min(POLL_MS, deadline - Date.now()));
    }

    if (output === "text") show(requests);
    else printData({ requests }, output);
    for (const request of wait ? requests : []) {
      if (isUnderWay(request)) complain(`the time ran out; ${request.name} goes on`);
      else if (request.state !== "Complete") complain(headline(request));
    }
  });
}

function summarize(request: ShownRequest): Summary {
  const { metadata, spec, status = {} } = request;
  const isCurrent = status.observedGeneration === metadata.generation;
  const { reason = "Pending", message = "" } = (isCurrent && conditionOf(request, "Complete")) || {};
  return {
    name: metadata.name ?? "",
    reason: spec.reason,
    state: reason,
    message: isCurrent ? message : "the next sweep takes it up",
    isStalled: isCurrent && conditionOf(request, "Stalled")?.status === "True",
    nodes: status.nodes ?? [],
  };
}

function isUnderWay({ state, nodes }: Summary): boolean {
  const hasNodeOut = nodes.some(({ phase }) => phase !== "Waiting" && phase !== "Done");
  return state !== "Complete" && (!FINAL_STALLS.includes(state) || (state === "Expired" && hasNodeOut));
}

function headline({ name, reason, isStalled, state, message }: Summary): string {
  const word = isStalled ? "stalled; " : state === "Complete" ? "complete; " : "";
  return `${name}${reason ? ` (${reason})` : ""}: ${word}${message}`;
}

function show(requests: readonly Summary[]): void {
  if (requests.length === 0) tell("No NodeMaintenance found");
  const order = ["Draining", "Drained", "Returning", "Waiting", "Done"];
  for (const request of requests) {
    print(headline(request), request.isStalled ? "yellow" : "bold");
    const rows = request.nodes
      .filter(({ phase }) => phase !== "Done" || request.state !== "Complete")
      .toSorted((a, b) => order.indexOf(a.phase) - order.indexOf(b.phase))
      .map(({ name, phase, message = "" }) => [name, phase, message]);
    printTable(rows.slice(0, MAX_ROWS), "  ");
    if (rows.length > MAX_ROWS) print(`  and ${rows.length - MAX_ROWS} more; -o json lists them all`);
  }
}
