/** `drover maintenance start`: makes a NodeMaintenance from a selection. */

import { type Command, InvalidArgumentError } from "commander";
import { API_VERSION } from "../../../shared/api/keys.ts";
import { type Node, nameOf } from "../../../shared/api/node.ts";
import { DroverError, messageOf } from "../../../shared/base/errors.ts";
import { formatFault } from "../../../shared/base/fault.ts";
import { timestamp } from "../../../shared/base/text.ts";
import { drainIfStarted, homesAmong } from "../../../shared/engine/index.ts";
import { hasStatus } from "../../../shared/kube/api-error.ts";
import { listNodes } from "../../../shared/kube/nodes.ts";
import { PATHS } from "../../../shared/kube/paths.ts";
import { checkRequest } from "../../../shared/policy/compile/requests.ts";
import type { MaintenanceSpec } from "../../../shared/policy/schema/maintenance.ts";
import type { Selector } from "../../../shared/policy/schema/selector.ts";
import { previewDrain } from "../../../shared/reconcile/drain/pods.ts";
import { type Fleet, withoutKind } from "../../fleet.ts";
import { parseRequirements } from "../../label-selector.ts";
import { parseNote } from "../../manual.ts";
import { contextFor, examples, filledIn, parseTime } from "../../options.ts";
import type { SelectionFlags } from "../../selection.ts";
import { selectForWrite, withSelection } from "../../selection.ts";
import { print, printDocuments, tell, warn } from "../../terminal.ts";
import { inRequestTerms } from "./requests.ts";

interface StartFlags extends SelectionFlags {
  name?: string;
  reason?: string;
  notBefore?: Date;
  notAfter?: Date;
  maxNodes?: number | string;
  drain: boolean;
  allowStranding?: boolean;
  label?: Record<string, string>;
  annotation?: Record<string, string>;
  untilRebooted?: boolean;
  dryRun?: boolean;
}

export function startCommand(parent: Command): void {
  const command = withSelection(parent.command("start").description("Make a NodeMaintenance for the selected Nodes"))
    .option("--name <name>", "the request's name (default: maintenance- and the time)", filledIn)
    .option("--reason <text>", "why, for whoever looks next", parseNote)
    .option("--not-before <time>", "begin at this RFC 3339 time, or now (default: in the groups' windows)", parseStart)
    .option("--not-after <time>", "start no Node after this RFC 3339 time", parseTime)
    .option("--max-nodes <limit>", "how many may be out at once, such as 2 or 10% (default: 1)", parseLimit)
    .option("--no-drain", "only cordon the Nodes")
    .option("--allow-stranding", "drain a workload's last home without waiting for another")
    .option("--label <key=value>", "a label that each Node has while it is drained (repeatable)", parsePair)
    .option("--annotation <key=value>", "likewise, an annotation", parsePair)
    .option("--until-rebooted", 'a Node is done once it has rebooted (default: only by "maintenance done")')
    .option("--dry-run", "print the NodeMaintenance, and make none")
    .option("-y, --yes", "do not ask before selecting many Nodes")
    .addHelpText(
      "after",
      examples(
        'drover maintenance start w-1 w-2 --name bios --reason "BIOS update"',
        "drover maintenance start -l pool=web --label example.com/reboot=now --until-rebooted --max-nodes 2",
      ),
    );
  command.action(async (_: string[], flags: StartFlags) => {
    const name = flags.name ?? `maintenance-${timestamp(Date.now()).replace(/\D/g, "")}`;
    const spec = { nodes: await selectorFor(command, flags), ...specOf(flags) };
    const request = JSON.parse(
      JSON.stringify({ apiVersion: API_VERSION, kind: "NodeMaintenance", metadata: { name }, spec }),
    );
    const { faults } = checkRequest({ value: request, source: "the request" });
    if (faults.length > 0) throw new AggregateError(faults.map((fault) => new DroverError(formatFault(fault))));
    if (flags.notAfter && flags.notAfter.getTime() < Date.now())
      throw new DroverError("--not-after has passed already, so no Node could start; give a later time");
    if (flags.dryRun) return printDocuments([request], "yaml");
    try {
      await contextFor(command).kube.request({ method: "POST", path: PATHS.requests, body: request });
    } catch (error) {
      if (hasStatus(error, 409))
        throw new DroverError(`the NodeMaintenance ${name} exists already; delete it, or choose another --name`);
      throw inRequestTerms(error);
    }
    print(`nodemaintenance.drover.dev/${name} created`);
    tell(`"drover maintenance status ${name} --wait" follows it`, "dim");
  });
}

function specOf(flags: StartFlags): Omit<MaintenanceSpec, "nodes"> {
  const { reason, notBefore, notAfter, maxNodes, drain, label: labels, annotation: annotations, untilRebooted } = flags;
  return {
    reason,
    notBefore: notBefore && timestamp(notBefore),
    notAfter: notAfter && timestamp(notAfter),
    maxNodes,
    drain: drain ? undefined : false,
    allowStranding: flags.allowStranding,
    whileDrained: (labels ?? annotations) && { labels, annotations },
    doneWhen: untilRebooted ? { rebooted: true } : undefined,
  };
}

/**
 * What a selector can say stays one, so that it is judged when the request begins. Anything else becomes a list of names.
 * Someone who may only ask for maintenance cannot list the Nodes, and so has only the first.
 */
async function selectorFor(command: Command, flags: StartFlags): Promise<Selector> {
  const { selector = [], role: roles, group, exclude, excludeRole } = flags;
  const requirements = selector.flatMap(parseRequirements);
  const needsNames =
    !!(group ?? exclude ?? excludeRole) || requirements.some(({ operator }) => ["Gt", "Lt"].includes(operator));
  try {
    const { fleet, chosen } = await selectForWrite(command);
    if (flags.drain) await warnOfDrains(fleet, chosen, flags);
    if (needsNames) return { names: chosen.map(nameOf) };
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    if (needsNames)
      throw new DroverError("this selection needs the right to list Nodes and groups; use names, -l or --role");
  }
  return {
    names: command.args.length > 0 ? [...new Set(command.args.map(withoutKind))] : undefined,
    matchExpressions: requirements.length > 0 ? (requirements as Selector["matchExpressions"]) : undefined,
    roles,
  };
}

/** Each Node is previewed as if it had its turn now. Its pods may move to the others, unless all go at once. */
async function warnOfDrains(fleet: Fleet, chosen: Node[], { maxNodes = 1 }: StartFlags): Promise<void> {
  try {
    const homes = homesAmong(await listNodes(fleet.context.kube));
    const names = new Set(chosen.map(nameOf));
    const isAtOnce = maxNodes === "100%" || Number(maxNodes) >= chosen.length;
    const policy = await fleet.context.readPolicy();
    for (const node of chosen) {
      const others = homes.filter(({ name }) => (isAtOnce ? !names.has(name) : name !== nameOf(node)));
      const order = drainIfStarted({ node, policy, now: new Date() });
      const { warnings = [] } = order ? await previewDrain(fleet.context, node, order, others) : {};
      for (const warning of warnings) warn(`node/${nameOf(node)}: ${warning}`);
    }
  } catch (error) {
    warn(`the drains are not previewed: ${messageOf(error)}`);
  }
}

function parseStart(text: string): Date {
  return text === "now" ? new Date() : parseTime(text);
}

function parseLimit(text: string): number | string {
  if (/^\d+%?$/.test(text)) return text.endsWith("%") ? text : Number(text);
  throw new InvalidArgumentError("Write a whole number or a percentage, such as 2 or 10%.");
}

function parsePair(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Write key=value.");
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}
