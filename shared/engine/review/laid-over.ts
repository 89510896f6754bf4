/**
 * The workloads that a plan's files change. The review takes them as they will be on both sides of an edit, so it would
 * excuse one that the files themselves leave with no Node.
 */

import { canonicalJson, digText } from "../../base/json.ts";
import type { Policy } from "../../policy/policy.ts";
import { findMisfit } from "../fit/fit.ts";
import { mayStrand } from "../fit/leave.ts";
import { labelsNeededBy } from "../fit/placement.ts";
import { describeWorkload } from "../fit/pods.ts";
import type { PodTemplate, Steps, Workload } from "../model/index.ts";
import { launchFor } from "./launch.ts";
import { asNode } from "./pools.ts";
import { keep } from "./snapshot.ts";
import type { SurveyInput } from "./survey.ts";
import { surveyHomes } from "./turn.ts";

/** Says of each that has a home today, and would have none with the files, why. */
export function* findHomeless({
  policy,
  now,
  facts,
}: Pick<SurveyInput, "policy" | "now" | "facts">): Steps<Map<string, string>> {
  yield [{ kind: "dependents" }, { kind: "fleet" }, { kind: "pools" }, { kind: "autoscalers" }];
  const { dependents, fleet = [], pools, autoscalers } = facts.pods;
  const changed = [...dependents.all()].flatMap(({ laidOver, demands, template, ...workload }) => {
    const [running, replaced] = [demands[0]?.placement, laidOver?.replaced];
    const was = running ?? replaced;
    if (!laidOver || !was || !template || isMeant(workload, template, policy)) return [];
    // Admission gives the next pods the tolerations that it has given these.
    const typed = new Set(replaced?.tolerations.map(canonicalJson));
    const added = running?.tolerations.filter((one) => !typed.has(canonicalJson(one))) ?? [];
    const is = { ...template.placement, tolerations: [...template.placement.tolerations, ...added] };
    return { id: describeWorkload(workload), was, is };
  });
  const homeless = new Map<string, string>();
  if (changed.length === 0) return homeless;
  const toCome = [
    ...[...(pools?.values() ?? [])].flat().map(asNode),
    ...[...(autoscalers?.nodePools.values() ?? [])].flatMap((pool) =>
      changed.flatMap(({ is }) => launchFor(is, pool) ?? []),
    ),
  ];
  const pods = { ...facts.pods, fleet: [...fleet, ...toCome.map(keep)] };
  const homes = yield* surveyHomes({ policy, now, facts: { ...facts, pods } });
  for (const { id, was, is } of changed) {
    const home = homes.before.find(was) ?? homes.after.find(was);
    const misfit = home && !homes.after.find(is) && findMisfit(is, home.after);
    if (misfit) homeless.set(id, misfit.why);
  }
  return homeless;
}

/** A group lets it be stranded, or it selects a label that Nodes have only at times. */
function isMeant(workload: Workload, { labels, placement }: PodTemplate, { groups }: Policy): boolean {
  const needed = [...labelsNeededBy(placement)];
  return groups.some(
    ({ spec: { rollout, conditionalTemplates = [] } }) =>
      mayStrand(workload, labels, { allowStranding: rollout?.allowStranding }) ||
      conditionalTemplates.some(({ template }) => needed.some((key) => digText(template.labels, key) !== undefined)),
  );
}
