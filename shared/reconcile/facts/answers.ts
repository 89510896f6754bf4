/** Puts the questions of a `startWhen` to the cluster. What cannot be read is unknown, and says why. */

import type { Pod } from "../../api/pod.ts";
import { isGlob } from "../../api/syntax.ts";
import { DroverError, messageOf } from "../../base/errors.ts";
import type { Question, Readiness, Verdict } from "../../engine/index.ts";
import {
  addReadiness,
  describeObject,
  judgeObject,
  judgePending,
  judgeReadiness,
  matchesPod,
  questionId,
} from "../../engine/index.ts";
import { hasStatus, ignoreNotFound } from "../../kube/api-error.ts";
import type { KubeClient } from "../../kube/client.ts";
import type { ObjectAddress } from "../../kube/discovery.ts";
import { addressOf } from "../../kube/discovery.ts";
import { listPages } from "../../kube/list.ts";
import { listNodePages } from "../../kube/nodes.ts";
import { inNamespace, PATHS } from "../../kube/paths.ts";
import { formatLabelSelector } from "../../kube/pods.ts";
import type { Policy } from "../../policy/policy.ts";
import type { ObjectClause } from "../../policy/schema/cluster-clauses.ts";
import type { PodSelector } from "../../policy/schema/pods.ts";
import type { FactSources } from "./fetcher.ts";
import { listPending } from "./pending-pods.ts";

export async function fetchAnswer(question: Question, sources: FactSources, policy: Policy): Promise<void> {
  const answer = await ask(question, sources, policy).catch((error): Verdict => {
    const what =
      question.kind === "object" ? `objects: ${describeObject(question.object)}` : `${question.kind}: the pods`;
    return { is: "unknown", why: `${what} cannot be read: ${messageOf(error)}`, needs: [] };
  });
  sources.facts.answers.set(questionId(question), answer);
}

function ask(question: Question, sources: FactSources, policy: Policy): Promise<Verdict> {
  switch (question.kind) {
    case "object":
      return askObject(question.object, sources.kube);
    case "podsReady":
      return askReadiness(question.pods, sources.kube);
    case "noPendingPods":
      return askPending(question, sources, policy);
  }
}

async function askObject(clause: ObjectClause, kube: KubeClient): Promise<Verdict> {
  const address = await addressOf(kube, clause);
  try {
    return judgeObject(clause, await ignoreNotFound(kube.request({ path: address.path })));
  } catch (error) {
    throw hasStatus(error, 403) ? new DroverError(`Drover may not get it; ${describeGrant(address)}`) : error;
  }
}

export function describeGrant({ group, resource }: ObjectAddress): string {
  const name = group ? `${resource}.${group}` : resource;
  return `grant get on ${name} with the chart's readObjects, or "drover manifests --read-objects ${name}"`;
}

/** The API server does as much of the selecting as it can. */
async function askReadiness(selector: PodSelector, kube: KubeClient): Promise<Verdict> {
  const { namespaces } = selector;
  const paths =
    namespaces && !namespaces.some(isGlob)
      ? [...new Set(namespaces)].map((name) => inNamespace(name, "pods"))
      : [PATHS.pods];
  const query = {
    labelSelector: formatLabelSelector(selector),
    fieldSelector: "status.phase!=Succeeded,status.phase!=Failed",
  };
  const readiness: Readiness = { matched: 0, unready: [] };
  for (const path of paths)
    for await (const { items } of listPages<Pod>(kube, path, { query })) addReadiness(readiness, selector, items);
  return judgeReadiness(selector, readiness);
}

/** The Nodes are listed only if some pod is unschedulable. */
async function askPending(
  { pods, group }: Extract<Question, { kind: "noPendingPods" }>,
  sources: FactSources,
  policy: Policy,
): Promise<Verdict> {
  const pending = (await listPending(sources)).filter((pod) => matchesPod(pods, pod));
  for await (const { items: nodes } of pending.length > 0 ? listNodePages(sources.kube, {}) : []) {
    const verdict = judgePending(pending, { group, nodes, policy });
    if (verdict.is !== "yes") return verdict;
  }
  return { is: "yes" };
}
