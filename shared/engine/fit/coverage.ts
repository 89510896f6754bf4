/** What a check against the pods is good for: one policy, and the edits on the Nodes whose pods it has seen. */

import type { Node } from "../../api/node.ts";
import { digest } from "../../base/digest.ts";
import { oncePer } from "../../base/once.ts";
import type { Policy } from "../../policy/policy.ts";
import { revisionOf } from "../../policy/revision.ts";
import type { Change, PodCheck, View } from "../model/index.ts";

/** Whether the change could keep a pod off the Node. Taking a taint away never does, and a new label may. */
export function mayDisplace({ kind, key, to }: Change): boolean {
  return kind === "label" || (kind === "taint" && to !== undefined && !key.endsWith(":PreferNoSchedule"));
}

export function checkId({ metadata }: Node, group: string): string {
  return digest(`${metadata.uid} ${metadata.name} ${group}`);
}

/** It changes with everything that bears on which edits are due, and on what may be stranded. */
export const checkedPolicy: (policy: Policy) => string = oncePer(({ groups, invalid, rollouts, elsewhere }) => {
  const shapes = groups.map((group) => {
    const { mode, rollout } = group.spec;
    return [group.name, revisionOf(group), mode, !!rollout, rollout?.allowStranding];
  });
  const accepted = [...(rollouts?.states ?? [])].flatMap(
    ([name, state]) => state.accepted?.workloads.map((id) => name + id) ?? [],
  );
  return digest(JSON.stringify([shapes, invalid.map(({ name }) => name), accepted.sort(), [...(elsewhere ?? [])]]));
});

/** The check, if it is for this policy. */
export function currentCheck({ facts, policy }: View): PodCheck | undefined {
  const check = facts.pods?.check;
  return check && check.policy === checkedPolicy(policy) ? check : undefined;
}
