/** Tries each group's keys as dry runs, so that one which the platform refuses shows before a real Node meets it. */

import { PAUSED_ANNOTATION } from "../../shared/api/keys.ts";
import type { Node } from "../../shared/api/node.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { append } from "../../shared/base/lists.ts";
import { plural } from "../../shared/base/text.ts";
import {
  type Change,
  describeRefused,
  inspectNode,
  nodeSelectedBy,
  planJoins,
  planNode,
  withChanges,
} from "../../shared/engine/index.ts";
import { ignoreStatus } from "../../shared/kube/api-error.ts";
import { listNodes } from "../../shared/kube/nodes.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { createGroup, createPolicy, type Policy } from "../../shared/policy/policy.ts";
import type { Selector } from "../../shared/policy/schema/selector.ts";
import { currentTime, type ReconcileContext, readSnapshot } from "../../shared/reconcile/context.ts";
import { type DryRun, dryRunOn, findRefused } from "../../shared/reconcile/facts/refusals.ts";

export async function joins(context: ReconcileContext): Promise<string> {
  const nodes = await listNodes(context.kube);
  const { written: policy } = await readSnapshot(context);
  const { groups } = policy;
  const members = new Map<string, Node[]>();
  for (const node of nodes)
    for (const { name } of inspectNode({ node, policy }).memberships) append(members, name, node);
  const refusals: string[] = [];
  const untried: string[] = [];
  for (const { name, spec } of groups) {
    // A group in Observe is tried too, since that is the time to find out.
    const alone = createPolicy([createGroup(name, { ...spec, mode: "Enforce" })]);
    const found = await tryGroup(context, alone, spec.nodes, members.get(name) ?? []);
    if (found) refusals.push(...found);
    else untried.push(name);
  }
  if (refusals.length > 0) throw new DroverError(refusals.join("; "));
  const rest = untried.length > 0 ? `; no Node could be made up for ${untried.join(", ")}` : "";
  return `the API server takes the keys of ${plural(groups.length - untried.length, "group")}, in dry runs${rest}`;
}

/** What is refused of the policy's one group, or `undefined` if no Node of it could be tried. */
async function tryGroup(
  context: ReconcileContext,
  policy: Policy,
  selector: Selector,
  members: readonly Node[],
): Promise<string[] | undefined> {
  const { kube } = context;
  const now = currentTime(context);
  const isOwn = ({ group }: Change): boolean => !!group && !!policy.group(group);
  const refusedOn = async (node: Node, changes: readonly Change[], dryRun: DryRun): Promise<string[]> =>
    (await findRefused(changes.filter(isOwn), dryRun)).map((refused) => describeRefused(refused, node));

  const newcomer = nodeSelectedBy(selector, "drover-doctor");
  const [join] = planJoins({ nodes: [newcomer], policy, now });
  // The annotation keeps Drover's own webhook out. A name that is taken fails only after admission.
  const create: DryRun = (changes) => {
    const { metadata, spec } = withChanges(newcomer, changes);
    const body = {
      metadata: { ...metadata, annotations: { ...metadata.annotations, [PAUSED_ANNOTATION]: "true" } },
      spec,
    };
    return ignoreStatus([409], kube.request({ method: "POST", path: PATHS.nodes, query: { dryRun: "All" }, body }));
  };
  const atJoin = join?.groups.length
    ? await ignoreStatus([400, 422], refusedOn(newcomer, join.changes, create))
    : undefined;
  if (atJoin?.length) return atJoin;

  // Some platforms let a Node register with anything, and refuse only changes to the keys of its pool.
  for (const node of members) {
    const { changes, waiting } = planNode({ node, policy, now });
    const due = [...changes, ...waiting.flatMap((action) => action.changes ?? [])].filter(isOwn);
    if (due.length > 0)
      return (await ignoreStatus([400, 404, 409, 422], refusedOn(node, due, dryRunOn(kube, node)))) ?? atJoin;
  }
  return atJoin;
}
