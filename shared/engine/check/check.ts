/**
 * Checks the edits that are due against the pods. An edit displaces a pod that fits its Node now and would not
 * afterwards. It strands a workload if a displaced pod would fit no working Node once the edit has landed everywhere, or
 * if it takes the last Node that a pod which waits for the scheduler would fit.
 */

import { taintId } from "../../api/keys.ts";
import type { DaemonSet, Pod } from "../../api/pod.ts";
import { digest } from "../../base/digest.ts";
import { once, oncePer } from "../../base/once.ts";
import { compareText } from "../../base/text.ts";
import type { Policy } from "../../policy/policy.ts";
import type { StrandedWorkload } from "../../policy/rollout-state.ts";
import { withheldKey } from "../../policy/withheld.ts";
import { checkedPolicy } from "../fit/coverage.ts";
import { removes, whyHomeless, whyUnfit } from "../fit/fit.ts";
import { labelsNeededBy, placementOf, type VolumeTerms } from "../fit/placement.ts";
import { daemonSetOf, describeWorkload, isCritical, matchesPod, needsHome, workloadOf } from "../fit/pods.ts";
import type { Placement, PodCheck, Site, Stranded } from "../model/index.ts";
import { createHomeFinder, createMembers, type Member, siteAfter } from "./fleet.ts";
import type { DueChange, Outlook } from "./outlook.ts";

/** Give it every Node first, and then the pods. It keeps only the displaced ones, and those that are alike only once. */
export interface PodChecker {
  addNode(outlook: Outlook): void;
  /** The names of the Nodes whose pods matter, less those that an earlier check covers. Some may be gone. */
  affected(known?: PodCheck["needsTurn"]): string[];
  /** Returns the groups whose edits displace the pod. */
  addPod(pod: Pod, volumes: VolumeTerms, daemonSet?: DaemonSet): readonly string[];
  /** Whether the pod would have a Node once every edit has landed. */
  fitsAfterwards(placement: Placement): boolean;
  /** `nodes` are the names of those whose pods have been added. `held` are groups that an earlier check holds. */
  finish(nodes: Iterable<string>, held?: Iterable<string>): PodCheck;
}

/** Pods of one workload that one group's edit displaces, and that can go to the same Nodes. */
interface Displaced extends Stranded {
  node: string;
  demands: string;
  keys: string[];
  placement: Placement;
  /** It is stranded by losing this Node, as a critical DaemonSet is. */
  needsItsNode: boolean;
}

export function createPodChecker(policy: Policy): PodChecker {
  const members = new Map<string, Member>();
  const asMember = createMembers();
  const displacing = new Set<string>();
  const displaced = new Map<string, Displaced>();
  const homes = once(() => homesWithout(new Set(), members));
  const lastHomes = new Map<string, string>();
  /** Without this, a hold would end in the moment that its workload is between Nodes, as after a restore. */
  function lastHomeOf(placement: Placement, isDaemon: boolean): string {
    if (homes()[isDaemon ? "any" : "working"](placement)) return "";
    const key = demandsOf(placement);
    const isHome = ([, member]: [string, Member]): boolean =>
      member.edits.length > 0 && !whyHomeless(placement, member.before) && !!findDisplacement(placement, member);
    if (!lastHomes.has(key)) lastHomes.set(key, [...members].find(isHome)?.[0] ?? "");
    return lastHomes.get(key) ?? "";
  }
  const holders = once(() => holdersIn(policy).filter(({ node }) => !members.has(node)));
  /** A workload that holds an edit goes on doing so while its Nodes are being replaced. */
  function addHomeless(pod: Pod, placement: Placement): void {
    const workload = workloadOf(pod);
    const isHolder = (one: StrandedWorkload): boolean =>
      one.workload === describeWorkload(workload) && one.demands === demandsOf(placement);
    for (const { group, keys, node, why } of holders().filter(isHolder)) {
      const allowed = policy.group(group)?.spec.rollout?.allowStranding;
      if (!allowed?.some((selector) => matchesPod(selector, pod)))
        count({ group, ...workload, why, node, placement, needsItsNode: false }, keys);
    }
  }
  function count(entry: Omit<Displaced, "pods" | "demands" | "keys">, keys: readonly string[]): void {
    const { group, kind, namespace, name, placement, needsItsNode } = entry;
    const demands = demandsOf(placement);
    const id = [group, kind, namespace, name, demands, needsItsNode].join(" ");
    const alike = displaced.get(id) ?? { ...entry, demands, pods: 0, keys: [] };
    displaced.set(id, alike);
    alike.pods++;
    for (const key of keys) if (!alike.keys.includes(key)) alike.keys.push(key);
  }
  return {
    addNode: (outlook) => void members.set(outlook.name, asMember(outlook)),
    affected: (known) => [
      ...[...members].filter(([, { edits }]) => edits.some(({ id }) => !known?.has(id))).map(([name]) => name),
      ...new Set(holders().map(({ node }) => node)),
    ],
    fitsAfterwards: (placement) => homes().working(placement),
    addPod(pod, volumes, daemonSet) {
      if (!needsHome(pod)) return [];
      const isPlaced = !!pod.spec?.nodeName;
      const node = pod.spec?.nodeName || lastHomeOf(placementOf(pod, volumes, daemonSet), !!daemonSetOf(pod));
      const member = members.get(node);
      if (!member && holders().length > 0) addHomeless(pod, placementOf(pod, volumes, daemonSet));
      if (!member || member.edits.length === 0) return [];
      const placement = placementOf(pod, volumes, daemonSet);
      const { why, changes } = findDisplacement(placement, member) ?? {};
      if (!why || !changes) return [];
      const authors = [...new Set(changes.flatMap((change) => change.authors))];
      const workload = workloadOf(pod);
      const needsItsNode = !!daemonSetOf(pod) && isCritical(pod);
      for (const { group, id, allowStranding } of member.edits) {
        if (isPlaced && changes.some(({ groups }) => groups.includes(group))) displacing.add(id);
        const isAccepted = policy.rollouts?.states.get(group)?.accepted?.workloads.includes(describeWorkload(workload));
        if (!authors.includes(group) || isAccepted || allowStranding?.some((selector) => matchesPod(selector, pod)))
          continue;
        count({ group, ...workload, why, node, placement, needsItsNode }, keysToBlame(changes, group));
      }
      return isPlaced ? authors : [];
    },
    finish(nodes, held = []) {
      const edits = [...nodes].flatMap((name) => members.get(name)?.edits ?? []);
      return {
        policy: checkedPolicy(policy),
        needsTurn: new Map(edits.map(({ id, takesTurn }) => [id, takesTurn || displacing.has(id)])),
        stranded: mergeStranded(findStranded([...displaced.values()], members, new Set(held))),
      };
    },
  };
}

function demandsOf(placement: Placement): string {
  return digest(JSON.stringify(placement));
}

/** The workloads that held an edit at the last sweep. */
function holdersIn(policy: Policy): (StrandedWorkload & { group: string; keys: string[] })[] {
  return [...(policy.rollouts?.states ?? [])].flatMap(([group, { stranded = [], withheld: keys = [] }]) =>
    policy.stateOf(group) === "frozen" ? [] : stranded.map((entry) => ({ ...entry, group, keys })),
  );
}

function keysToBlame(changes: readonly DueChange[], group: string): string[] {
  return changes.flatMap(({ field, key, authors }) =>
    authors.includes(group) ? withheldKey(field === "taints" ? "taint" : "label", key) : [],
  );
}

/** The Node once some of its changes have landed. */
interface Future {
  site: Site;
  lands(change: DueChange): boolean;
}

interface Displacement {
  why: string;
  /** The changes that have a part in it. */
  changes: DueChange[];
}

/** The Node with all its edits, and with each group's alone, since groups' edits may land in any order. */
const futuresOf = oncePer((member: Member): Future[] => {
  const alone = member.edits.length > 1 ? member.edits : [];
  const choices: Future["lands"][] = [
    () => true,
    ...alone.map(
      ({ group }) =>
        (change: DueChange) =>
          change.groups.includes(group),
    ),
  ];
  return choices.map((lands) => ({ site: siteAfter(member, lands), lands }));
});

/** Why the pod would no longer fit its Node, in whichever order the edits land. */
function findDisplacement(placement: Placement, member: Member): Displacement | undefined {
  const found = futuresOf(member).flatMap((future) => displacementIn(future, placement, member) ?? []);
  return found[0] && { why: found[0].why, changes: found.flatMap(({ changes }) => changes) };
}

function displacementIn(future: Future, placement: Placement, member: Member): Displacement | undefined {
  const [{ before, changes }, barred] = [member, future.site];
  if (!whyHomeless(placement, barred)) return undefined;
  const isEdited = (id: string): boolean => changes.some(({ key, authors }) => key === id && authors.length > 0);
  const newTaints = barred.taints.filter(
    (taint) => member.taints.get(taintId(taint)) !== taint.value && isEdited(taintId(taint)),
  );
  // A pod that no longer fits by its labels runs on all the same, until a NoExecute taint removes it.
  const fitsNow = !whyHomeless(placement, before);
  const onlyTaints = { ...placement, selector: [], affinity: undefined, volumes: [], topologyKeys: [] };
  const barring = newTaints.filter((taint) =>
    fitsNow ? whyHomeless(onlyTaints, { ...before, taints: [taint] }) : removes(taint, placement.tolerations),
  );
  const losesLabels = fitsNow && whyUnfit(placement, { ...barred, taints: [] });
  const why = losesLabels || whyHomeless(onlyTaints, { ...before, taints: barring });
  const tainting = changes.filter(
    ({ field, key }) => field === "taints" && barring.some((one) => taintId(one) === key),
  );
  return why
    ? { why, changes: [...(losesLabels ? labelsToBlame(future, placement, member) : []), ...tainting] }
    : undefined;
}

/** A label that the pod depends on may also change to a value that suits it as well. That change is not to blame. */
function labelsToBlame({ lands }: Future, placement: Placement, member: Member): DueChange[] {
  const needed = labelsNeededBy(placement);
  const suspects = member.changes.filter(
    (change) => change.field === "labels" && needed.has(change.key) && lands(change),
  );
  if (suspects.length < 2) return suspects;
  const fitsAfter = (landed: DueChange[]): boolean =>
    !whyUnfit(placement, { ...siteAfter(member, (change) => landed.includes(change)), taints: [] });
  // One that does no harm alone is to blame if the pod fits after the rest of those.
  const harmless = suspects.filter((change) => fitsAfter([change]));
  if (fitsAfter(harmless)) return suspects.filter((change) => !harmless.includes(change));
  const decisive = harmless.filter((change) => fitsAfter(harmless.filter((other) => other !== change)));
  return decisive.length > 0
    ? suspects.filter((change) => !harmless.includes(change) || decisive.includes(change))
    : suspects;
}

/** A pod may owe its next Node to an edit that is itself held, so this repeats until it finds no further hold. */
function findStranded(
  displaced: readonly Displaced[],
  members: ReadonlyMap<string, Member>,
  held: Set<string>,
): Displaced[] {
  const stranded: Displaced[] = [];
  for (;;) {
    const open = displaced.filter(({ group }) => !held.has(group));
    const homes = open.length > 0 ? homesWithout(held, members) : undefined;
    const found = open.filter(
      ({ kind, placement, needsItsNode }) =>
        needsItsNode || !homes?.[kind === "DaemonSet" ? "any" : "working"](placement),
    );
    if (found.length === 0) return stranded;
    for (const entry of found) held.add(entry.group);
    for (const entry of found) stranded.push(entry);
  }
}

function homesWithout(
  held: ReadonlySet<string>,
  members: ReadonlyMap<string, Member>,
): Record<"any" | "working", (placement: Placement) => boolean> {
  const all = [...members.values()];
  const sites = all.map((member) => siteAfter(member, ({ groups }) => !groups.some((group) => held.has(group))));
  return { any: createHomeFinder(sites), working: createHomeFinder(sites.filter((_, index) => all[index]?.isWorking)) };
}

/** One entry for each group and workload, with the largest workloads first. */
function mergeStranded(entries: readonly Displaced[]): PodCheck["stranded"] {
  const merged = new Map<string, PodCheck["stranded"][number]>();
  for (const { placement: _placement, needsItsNode: _needsItsNode, ...entry } of entries) {
    const id = `${entry.group} ${describeWorkload(entry)}`;
    const known = merged.get(id) ?? { ...entry, pods: 0 };
    merged.set(id, { ...known, pods: known.pods + entry.pods, keys: [...new Set([...known.keys, ...entry.keys])] });
  }
  return [...merged]
    .sort(([a, one], [b, other]) => other.pods - one.pods || compareText(a, b))
    .map(([, entry]) => entry);
}
