/** A drain does not take a workload's last home while Drover's own cordon, which will end, holds another. */

import { isCordoned, isReady, nameOf } from "../../api/node.ts";
import { oncePer } from "../../base/once.ts";
import { findUnfit, siteOfNode } from "../fit/fit.ts";
import { leaveOf, mayStrand } from "../fit/leave.ts";
import { describeWorkload } from "../fit/pods.ts";
import { inspectNode } from "../inspect/inspect.ts";
import { whyRemoved } from "../inspect/out-of-service.ts";
import { isActive, isInterruption } from "../inspect/record/reasons.ts";
import { no, unknown, YES } from "../inspect/verdict.ts";
import type { Action, Demand, KeptNode, Site, Verdict, View } from "../model/index.ts";

interface Home {
  site: Site;
  isOpen: boolean;
  isCordoned: boolean;
  read: KeptNode["read"];
}

const homesIn = oncePer((fleet: readonly KeptNode[]): Home[] =>
  fleet.flatMap(({ read }) => {
    const node = read();
    const isOpen = isReady(node) && !isCordoned(node);
    return whyRemoved(node) ? [] : { site: siteOfNode(node), isOpen, isCordoned: isCordoned(node), read };
  }),
);

export function lastHome(action: Action, view: View): Verdict {
  const { pods, usage } = view.facts;
  // The budget's own gate asks for the count. Until then, the Node may be thousands of turns away from its own.
  if (!pods || !isGuarded(action, view) || (action.places.length > 0 && !usage)) return YES;
  const node = nameOf(view.node);
  const lacking = "the drain has not been checked against the pods";
  const residents = pods.dependents.on(node);
  if (!residents) return unknown(lacking, { kind: "residents", node });
  const demands = [...new Set(residents)].filter((demand) => needsAnotherHome(demand, view));
  if (demands.length === 0) return YES;
  if (!pods.fleet) return unknown(lacking, { kind: "fleet" });
  const others = homesIn(pods.fleet).filter(({ site }) => site.name !== node);
  // A Node that has got its turn in this very count is not yet cordoned in the fleet that was read.
  const counts = [...(usage ?? [])].filter(([id]) => /^(cordon|maintenance)\//.test(id));
  const hasTurn = ({ site }: Home): boolean => counts.some(([, { taken }]) => taken.has(site.name));
  const isHeld = (home: Home): boolean => (home.isCordoned ? willReturn(home, view) : hasTurn(home));
  for (const { placement, dependent } of demands) {
    const fits = ({ site }: Home): boolean => !findUnfit(placement, site);
    if (others.some((home) => home.isOpen && !hasTurn(home) && fits(home))) continue;
    const held = others.find((home) => fits(home) && isHeld(home));
    if (held)
      return no(
        `it is the last home of ${describeWorkload(dependent)} until ${held.site.name} is back in service; allowStranding would let it go`,
      );
  }
  return YES;
}

/** A Node that is down is no home, and one that has registered anew in mid-work is no new start. */
function isGuarded({ kind, cordon, isProvisional }: Action, { node, policy }: View): boolean {
  if (kind !== "cordon" || !cordon?.drain || isProvisional || !isReady(node)) return false;
  if (cordon.source !== "maintenance") return cordon.source === "rule";
  return !cordon.drainedAt && !policy.requests?.valid.find(({ name }) => name === cordon.name)?.spec.allowStranding;
}

function needsAnotherHome({ dependent, labels, fixedTo }: Demand, view: View): boolean {
  if (fixedTo || dependent.kind === "DaemonSet") return false;
  return !view.enforced.some(({ name }) => mayStrand(dependent, labels, leaveOf(view, name)));
}

function willReturn({ read }: Home, { policy }: View): boolean {
  const { cordon } = inspectNode({ node: read(), policy }).record;
  return !!cordon?.owned && !cordon.reasons.some((reason) => isActive(reason) && isInterruption(reason));
}
