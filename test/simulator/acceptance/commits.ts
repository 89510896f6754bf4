/** What each kind of commit does to the written groups. A story's spec is flat, so that an edit can set one part of it. */
import { group } from "../../support/builders.ts";
import { policyOf } from "../../support/engine.ts";
import { policy } from "../support.ts";

const MISSPELT_WINDOW = [{ key: "old", when: { window: { start: "01:00", end: "02:00", timeZone: "Europe/Berln" } } }];

/** An edit of an invalid group also mends it. */
const edited = (groups, name, set) =>
  groups[name] ? { ...groups, [name]: { ...groups[name], isInvalid: undefined, ...set } } : groups;

/** A renamed group keeps its first letter, by which later steps find it. */
export const nameIn = (groups, letter) => Object.keys(groups).find((name) => name[0] === letter) ?? letter;

/** Each takes the versions so far, with the newest first, and returns the next. */
export const COMMITS = {
  apply: ([groups], { group, spec }) => ({ ...groups, [nameIn(groups, group)]: spec }),
  edit: ([groups], { group, set }) => edited(groups, nameIn(groups, group), set),
  editTwo: ([groups], { set, other }) => edited(edited(groups, nameIn(groups, "a"), set), nameIn(groups, "b"), other),
  delete: ([groups], { group }) => ({ ...groups, [nameIn(groups, group)]: undefined }),
  revert: ([groups, earlier]) => earlier ?? groups,
  rename([groups], { group }) {
    const name = nameIn(groups, group);
    return { ...groups, [name]: undefined, [name === group ? `${group}2` : group]: groups[name] };
  },
  /** If the group that takes the label is new, it selects the same Nodes. */
  move([groups], { group, to, key }) {
    const [giver, taker] = [nameIn(groups, group), nameIn(groups, to)];
    const { [key]: value, ...labels } = groups[giver]?.labels ?? {};
    if (!value || giver === taker) return groups;
    const spec = groups[taker] ?? { nodes: groups[giver].nodes, priority: 0 };
    return { ...edited(groups, giver, { labels }), [taker]: { ...spec, labels: { ...spec.labels, [key]: value } } };
  },
};

function asWritten({ labels, note, taints, isInvalid, ...spec }) {
  const template = { labels: { ...labels, ...(note && { note }) }, ...(taints && { taints }) };
  return { ...spec, template, ...(isInvalid && { removeTaints: MISSPELT_WINDOW }) };
}

/**
 * Every policy also has the group `everyone`, which writes nothing. A join taint stays on a Node that no group selects,
 * and only a group can remember a pool that has no Node.
 */
export function compile(groups) {
  const specs = Object.entries(groups).map(([name, spec]) => [name, asWritten(spec)]);
  specs.push(["everyone", {}]);
  const isValid = Object.values(groups).every(({ isInvalid }) => !isInvalid);
  return isValid ? policy(Object.fromEntries(specs)) : policyOf(...specs.map(([name, spec]) => group(name, spec)));
}
