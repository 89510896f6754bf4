/** The drain that a Node would get once every gate had let it start. */

import { timestamp } from "../../base/text.ts";
import { drainNode } from "../disrupt/drain.ts";
import { BY_HAND } from "../inspect/record/reasons.ts";
import { viewOf } from "../inspect/view.ts";
import type { Evacuation, PlanInput } from "../model/index.ts";

export function drainIfStarted(input: PlanInput): Evacuation | undefined {
  const scope = { view: viewOf(input), rules: [], requests: [], cordoned: true, withdrawing: [] };
  return drainNode(scope, [{ source: "manual", name: BY_HAND, since: timestamp(input.now), drain: true }]).evacuation;
}
