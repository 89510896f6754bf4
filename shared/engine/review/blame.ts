/** Names the group, of several that are edited together, whose key has cost a pod a home. */

import { labelsNeededBy } from "../fit/placement.ts";
import type { Comparison, FieldKey, Misfit, Placement } from "../model/index.ts";
import type { Survey, SurveyedMove, Trial } from "./survey.ts";

type Blame = (placement: Placement, loss: { move?: SurveyedMove; misfit: Misfit }, comparison: Comparison) => string;

export function createBlame(trial: Trial, survey: Survey): Blame {
  const names = trial.edits.map(({ name }) => name);
  const answers = new Map<string, string>();
  return (placement, { move, misfit }, comparison) => {
    if (names.length === 1 || !move) return names[0] as string;
    const keys: FieldKey[] = misfit.taint
      ? [{ field: "taints", key: misfit.taint }]
      : [...labelsNeededBy(placement)].map((key) => ({ field: "labels", key }));
    const question = JSON.stringify([move.index, comparison, keys]);
    if (!answers.has(question)) {
      const owners = survey.ownersOf(trial, move.index, comparison, keys);
      answers.set(question, owners.find((owner) => names.includes(owner)) ?? names[0] ?? "");
    }
    return answers.get(question) as string;
  };
}
