/** A required spread, or a required affinity to other pods, rules out a Node that lacks its topology label. */

import type { Misfit, Placement, Site } from "../../model/index.ts";

export function byTopology({ topologyKeys }: Placement, { labels }: Site): Misfit | undefined {
  const missing = topologyKeys.find((key) => labels.get(key) === undefined);
  return missing === undefined ? undefined : { code: "topology", why: `it needs the topology label ${missing}` };
}
