/** What `plan` and `doctor` say of the autoscalers. */

import { adviseOnAutoscalers } from "../shared/engine/index.ts";
import type { Fleet } from "./fleet.ts";

/** It goes by the groups as they are written, so that the lines can be added to a pool before an edit is applied. */
export async function adviseOnPools({
  written,
  now,
  nodes,
  facts,
  run,
}: Fleet): Promise<{ warnings: string[]; notes: string[] }> {
  const known = facts();
  return known?.pods
    ? run(adviseOnAutoscalers({ policy: written, now, facts: { ...known, pods: known.pods } }, nodes))
    : { warnings: [], notes: [] };
}
