/** Why a pod has no Node, for a person. */

import { append } from "../../../base/lists.ts";
import type { Policy } from "../../../policy/policy.ts";
import { findUnfit } from "../../fit/fit.ts";
import type { Misfit, Placement } from "../../model/index.ts";
import type { PastEdit } from "./edits.ts";
import type { Member, Obstacle } from "./obstacles.ts";
import { obstaclesOn, siteAsItStands } from "./obstacles.ts";

export interface Explained {
  /** The Nodes that it would fit if they were empty. */
  fits: string[];
  /** The other Nodes, by the first rule that each fails, with the most first. */
  misfits: (Pick<Misfit, "code" | "why"> & { nodes: string[] })[];
  /** What keeps it off the Nodes that it would fit but for Drover. */
  obstacles: (Omit<Obstacle, "since"> & { nodes: string[] })[];
}

export function explainPending(
  placement: Placement,
  members: readonly Member[],
  known: { policy: Policy; edits: readonly PastEdit[] },
): Explained {
  const fits: string[] = [];
  const [misfits, obstacles] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const member of members) {
    const site = siteAsItStands(member.node);
    const misfit = findUnfit(placement, site);
    if (!misfit) fits.push(site.name);
    else append(misfits, JSON.stringify({ code: misfit.code, why: misfit.why }), site.name);
    for (const { group, cause, what, revision } of (misfit && obstaclesOn(member, site, known)(placement)) ?? [])
      append(obstacles, JSON.stringify({ group, cause, what, revision }), site.name);
  }
  const listed = <T>(byText: Map<string, string[]>): (T & { nodes: string[] })[] =>
    [...byText]
      .map(([text, nodes]) => ({ ...JSON.parse(text), nodes }))
      .sort((a, b) => b.nodes.length - a.nodes.length);
  return { fits, misfits: listed(misfits), obstacles: listed(obstacles) };
}
