/**
 * Finds the Nodes of a cloud's machines. No list can select by `providerID`, so a warm function remembers whose is
 * which.
 */
import { type Node, nameOf } from "../api/node.ts";
import { mapLimited } from "../base/async.ts";
import { listNodeRows, type NodeRow } from "../kube/node-rows.ts";
import { getNode, listNodes } from "../kube/nodes.ts";
import { CONCURRENCY, type ReconcileContext } from "./context.ts";

/** Ages are in whole seconds, and by an API server's clock. */
const AGE_SLACK_MS = 2000;
/** Beyond this many reads, one list is quicker. */
const MAX_READS = 250;

/** By the Node's name. Losing it costs one list of the fleet. */
export type MachineIndex = Map<string, { instance: string | undefined; readAt: number }>;

/** Reads afresh every Node that is, or may by now be, on one of these machines. */
export async function findMachines(
  { kube, clock }: ReconcileContext,
  index: MachineIndex,
  { wanted, instanceOf }: { wanted: ReadonlySet<string>; instanceOf(node: Node): string | undefined },
): Promise<Node[]> {
  const readAt = clock.now();
  const rows = index.size > 0 ? await listNodeRows(kube) : undefined;
  // A providerID is set once and never changes, but a later Node may take the name.
  const isElsewhere = ({ name, ageMs }: NodeRow): boolean => {
    const known = index.get(name);
    return !!known?.instance && !wanted.has(known.instance) && ageMs > clock.now() - known.readAt + AGE_SLACK_MS;
  };
  const open = rows?.filter((row) => !isElsewhere(row));
  const nodes =
    open && open.length <= MAX_READS
      ? (await mapLimited(open, { limit: CONCURRENCY }, ({ name }) => getNode(kube, name))).filter((node) => !!node)
      : await listNodes(kube);

  const present = new Set(rows?.map(({ name }) => name));
  for (const name of index.keys()) if (!present.has(name)) index.delete(name);
  for (const node of nodes) index.set(nameOf(node), { instance: instanceOf(node) ?? node.spec?.providerID, readAt });
  return nodes.filter((node) => wanted.has(instanceOf(node) ?? ""));
}
