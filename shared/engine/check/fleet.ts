/** The fleet before and after the edits that are due, in a form that is small and quick to search. */

import { type NodeFields, setOrDelete } from "../../api/fields.ts";
import { digest } from "../../base/digest.ts";
import { oncePer } from "../../base/once.ts";
import { siteOf, whyHomeless } from "../fit/fit.ts";
import type { NodeRequirement, NodeTerms, Placement, Site } from "../model/index.ts";
import { createFleetLabels } from "./fleet-labels.ts";
import type { DueChange, Outlook } from "./outlook.ts";

export interface Member extends Pick<Outlook, "isWorking" | "edits"> {
  before: Site;
  taints: NodeFields["taints"];
  /** Nodes with the same changes share one list. */
  changes: readonly DueChange[];
}

/** Returns the function that turns each Node's outlook into a member. */
export function createMembers(): (outlook: Outlook) => Member {
  const labels = createFleetLabels();
  const lists = new Map<string, readonly DueChange[]>();
  let count = 0;
  return ({ name, isWorking, fields, changes, edits }) => {
    const id = digest(JSON.stringify(changes));
    if (!lists.has(id)) lists.set(id, changes);
    const before = siteOf(name, { labels: labels.add(count++, fields.labels), taints: fields.taints });
    return { before, taints: fields.taints, isWorking, edits, changes: lists.get(id) ?? changes };
  };
}

const labelChangesIn = oncePer(
  (changes: readonly DueChange[]) =>
    new Map(changes.filter(({ field }) => field === "labels").map((one) => [one.key, one])),
);

/** The Node once these of its changes have landed. */
export function siteAfter({ before, taints, changes }: Member, lands: (change: DueChange) => boolean): Site {
  if (changes.length === 0) return before;
  const relabelled = labelChangesIn(changes);
  const get = (key: string): string | undefined => {
    const change = relabelled.get(key);
    return change && lands(change) ? change.value : before.labels.get(key);
  };
  const after = new Map(taints);
  for (const change of changes)
    if (change.field === "taints" && lands(change)) setOrDelete(after, change.key, change.value);
  return siteOf(before.name, { labels: { get }, taints: after });
}

/** Returns the function that tells whether any of these Nodes can keep a pod. */
export function createHomeFinder(sites: readonly Site[]): (placement: Placement) => boolean {
  // A pod with a local volume fits one Node, and trying every Node for each such pod would take quadratic time.
  const indexes = new Map<string, Map<string | undefined, Site[]>>();
  function sitesWith({ key, values, isField }: Omit<NodeRequirement, "operator">): Site[] {
    const index = indexes.get(`${isField} ${key}`) ?? new Map<string | undefined, Site[]>();
    if (index.size === 0) {
      for (const site of sites) {
        const value = isField ? site.name : site.labels.get(key);
        const alike = index.get(value) ?? [];
        index.set(value, alike);
        alike.push(site);
      }
    }
    indexes.set(`${isField} ${key}`, index);
    return values.length === 1 ? (index.get(values[0]) ?? []) : values.flatMap((value) => index.get(value) ?? []);
  }
  function search(placement: Placement): boolean {
    const { selector, affinity = [], volumes } = placement;
    const soleTerm = (terms: NodeTerms): NodeRequirement[] => (terms.length === 1 ? terms.flat() : []);
    const required = [
      ...soleTerm(affinity),
      ...volumes.flatMap(({ terms }) => soleTerm(terms)).filter(({ isField }) => !isField),
    ];
    const candidates = [
      ...selector.map(([key, value]) => sitesWith({ key, values: [value] })),
      ...required.filter(({ operator }) => operator === "In").map(sitesWith),
    ].reduce((fewest: readonly Site[], next) => (next.length < fewest.length ? next : fewest), sites);
    return candidates.some((site) => !whyHomeless(placement, site));
  }
  // Most workloads ask for the same as many others, and one that has no home tries every Node.
  const answers = new Map<string, boolean>();
  return (placement) => {
    const question = JSON.stringify({ ...placement, volumes: placement.volumes.map(({ terms }) => terms) });
    const answer = answers.get(question) ?? search(placement);
    answers.set(question, answer);
    return answer;
  };
}
