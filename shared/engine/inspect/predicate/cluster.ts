/** The clauses of a `startWhen` that read the rest of the cluster. Each is a question, which the caller answers. */

import { canonicalJson } from "../../../base/json.ts";
import type { Predicate } from "../../../policy/schema/predicate.ts";
import type { Question, Verdict } from "../../model/index.ts";
import { allOf, unknown, YES } from "../verdict.ts";
import { isWebhookUpdate } from "../webhook.ts";
import type { Evidence } from "./evidence.ts";

const WORDS: Record<Question["kind"], string> = {
  object: "objects: the object has not been read",
  podsReady: "podsReady: the pods have not been looked at",
  noPendingPods: "noPendingPods: the pods have not been looked at",
};

export function questionId(question: Question): string {
  return canonicalJson(question);
}

/** Those of this set of clauses, without the nested ones. */
export function questionsIn({ objects = [], podsReady = [], noPendingPods }: Predicate, group: string): Question[] {
  return [
    ...objects.map((object): Question => ({ kind: "object", object })),
    ...podsReady.map((pods): Question => ({ kind: "podsReady", pods })),
    ...(noPendingPods ? [{ kind: "noPendingPods", pods: noPendingPods, group } as const] : []),
  ];
}

export function cluster(predicate: Predicate, { facts, group }: Evidence): Verdict {
  if (group === undefined) return YES;
  return allOf(questionsIn(predicate, group), (question) => {
    const answer = facts.answers?.get(questionId(question));
    const knowsNoPods = question.kind === "noPendingPods" && !facts.pods && !isWebhookUpdate(facts);
    return answer ?? (knowsNoPods ? YES : unknown(WORDS[question.kind], question));
  });
}
