/** The fleet and its pools under one policy after another, in a form that is small and quick to search. */

import type { Field, NodeFields } from "../../api/fields.ts";
import { FIELDS } from "../../api/fields.ts";
import { KARPENTER, NO_LOAD_BALANCER_LABEL } from "../../api/keys.ts";
import type { Node } from "../../api/node.ts";
import type { Group } from "../../policy/policy.ts";
import { createPolicy } from "../../policy/policy.ts";
import { conditionalRevisionOf } from "../../policy/revision.ts";
import { inspectNode } from "../inspect/inspect.ts";
import { wouldSelect } from "../inspect/predicate/selector.ts";
import { isJoinTaint } from "../inspect/taint-claims.ts";
import { needsOf } from "../inspect/verdict.ts";
import type {
  Comparison,
  Facts,
  FieldKey,
  GroupEdit,
  Intent,
  KeptNode,
  Move,
  PlanInput,
  PodFacts,
  Site,
  Steps,
} from "../model/index.ts";
import { differingKeys } from "../shape/change.ts";
import { createFleetSites } from "./fleet-sites.ts";
import { nodeOfPool } from "./launch.ts";
import type { Outlook, OutlookInput } from "./outlook.ts";
import { outlookOf, replacementOf, shaperUnder, standingOf } from "./outlook.ts";
import { asNode, nodeSelectedBy, PLATFORM_LABELS } from "./pools.ts";
import type { EditSet } from "./sets.ts";
import { createSetFinder } from "./sets.ts";
import type { StartupTrial } from "./startup.ts";
import { changedStartupTaints, tryOn } from "./startup.ts";
import { withFacts } from "./steps.ts";

export interface SurveyInput extends Pick<PlanInput, "policy" | "now"> {
  facts: Facts & { pods: PodFacts };
  edits: readonly GroupEdit[];
  /** Whether a group that is not edited gives a new Node what this one has, as far as anyone knows. */
  isUnknown?(group: string): boolean;
  /** The accepted shapes of the invalid groups. A joining Node gets them, and a running one is left as it is. */
  forJoinsOnly?: readonly Group[];
  /** A release, which has to be judged as if it were an edit. */
  intent?: Intent;
}

/** A Node or a pool's shape, once some edits have landed. */
interface SurveyedHome {
  standing: Move["standing"];
  /** A shape has no Node today. */
  today?: Site;
  tomorrow: Site;
  /** The groups whose startup taints its replacement would get. */
  joined: readonly string[];
}

export interface SurveyedMove extends Move {
  index: number;
}

/** What some edits do to the Nodes that they touch. */
export interface Trial {
  edits: readonly GroupEdit[];
  homes: Map<number, SurveyedHome>;
  /** The Nodes that could lose a pod. */
  changed: Record<Comparison, SurveyedMove[]>;
  /** Whether a label changes on any Node, and the labels that a running one loses, or has with another value. */
  changesLabels: boolean;
  takenLabels: Set<string>;
  /** The running Nodes that would be written to. */
  written: Set<number>;
  startup: StartupTrial[];
}

export interface Survey {
  sets: EditSet[];
  /** The names of the edited groups that select a running Node. */
  running: ReadonlySet<string>;
  /** Tries the edits on top of those that have landed. */
  attempt(set: EditSet): Steps<Trial>;
  land(trial: Trial): void;
  /** Makes sure that `movesOf` knows every Node. */
  complete(): Steps<void>;
  movesOf(trial: Trial, comparison: Comparison): SurveyedMove[];
  /** Whether the Node's replacement would get the group's startup taints without the edits. */
  hadJoined(index: number, group: string): boolean;
  /** The functions that give a registration as it would join, without the edits and with them. */
  shapesOf(trial: Trial): Record<"before" | "after", (node: Node) => Site>;
  /** The groups that give the Node these keys, before the edits or after them. */
  ownersOf(trial: Trial, index: number, comparison: Comparison, keys: readonly FieldKey[]): string[];
}

/** What an attempt has found of one Node. It holds for any attempt in which the Node's own edits stand as they did. */
interface Outcome {
  stands: string;
  home: SurveyedHome;
  /** The comparisons in which it could lose a pod. */
  losing: readonly Comparison[];
  changesLabels: boolean;
  takenLabels: readonly string[];
  isWritten: boolean;
}

type World = Record<Comparison, Omit<OutlookInput, "node">>;

interface Member extends KeptNode {
  standing?: "spare" | "unused";
}

export function* surveyFleet(input: SurveyInput): Steps<Survey> {
  const { policy, now, facts, edits, intent, forJoinsOnly = [] } = input;
  const finder = createSetFinder(edits);
  const members: Member[] = [];
  const [running, housed] = [new Set<string>(), new Set<string>()];
  const seenPools = new Set<string | undefined>();
  let platform: Record<string, string> | undefined;
  const landed = new Set<GroupEdit>();
  const editsOn: GroupEdit[][] = [];
  const outcomes: (Outcome | undefined)[] = [];
  let current = worldWith([]);

  function add(member: Member): void {
    const node = member.read();
    const inspection = inspectNode({ node, policy: current.today.policy });
    const isJoining = [...inspection.live.taints.keys()].some((id) => isJoinTaint(inspection, id));
    const touching = finder.add(members.push(member) - 1, node, inspection, member.standing === "unused");
    editsOn.push(touching);
    for (const { name, after } of touching) {
      if (!after || wouldSelect(after.spec, { name: member.name, labels: inspection.base.labels })) housed.add(name);
      if (!member.standing && !isJoining) running.add(name);
    }
    seenPools.add(inspection.base.labels.get(KARPENTER.poolLabel));
    platform ??= Object.fromEntries([...inspection.base.labels].filter(([key]) => PLATFORM_LABELS.includes(key)));
  }
  for (const node of facts.pods.fleet ?? []) yield void add(node);
  for (const shape of [...(facts.pods.pools?.values() ?? [])].flat())
    yield void add({ name: shape.name, read: () => asNode(shape), standing: "spare" });
  const isHoused = new Set(housed);
  for (const pool of facts.pods.autoscalers?.nodePools.values() ?? [])
    if (!seenPools.has(pool.name)) add({ name: pool.name, read: () => nodeOfPool(pool), standing: "unused" });
  for (const { name, before, after } of edits.filter((edit) => !isHoused.has(edit.name) || !edit.after)) {
    const isMadeUp = !running.has(name) && !facts.pods.pools?.has(name);
    for (const { spec } of isMadeUp ? [before ?? [], after ?? []].flat() : []) {
      const { metadata } = nodeSelectedBy(spec.nodes, name);
      const shape = { name: metadata.name ?? name, labels: { ...platform, ...metadata.labels } };
      add({ name: shape.name, read: () => asNode(shape), standing: "unused" });
    }
  }

  /** All that an outlook needs but the Node, once these edits have landed too. */
  function worldWith(more: readonly GroupEdit[]): World {
    const today = worldOf(more, []);
    return { today, tomorrow: forJoinsOnly.length > 0 ? worldOf(more, forJoinsOnly) : today };
  }

  function worldOf(more: readonly GroupEdit[], others: readonly Group[]): World[Comparison] {
    const byName = new Map(edits.map((edit) => [edit.name, edit]));
    const hasLanded = (edit: GroupEdit): boolean => landed.has(edit) || more.includes(edit);
    const groups = [
      ...others,
      ...policy.groups.filter(({ name }) => !byName.has(name)),
      ...edits.flatMap((edit) => (hasLanded(edit) ? edit.after : edit.before) ?? []),
    ];
    const isOther = (group: string): boolean => others.some(({ name }) => name === group);
    const invalid = policy.invalid.filter(({ name }) => !isOther(name));
    const elsewhere = new Set(policy.elsewhere);
    for (const edit of edits) elsewhere[hasLanded(edit) ? "delete" : "add"](edit.name);
    return {
      policy: { ...createPolicy(groups, invalid), elsewhere },
      now,
      facts,
      intent: more.length > 0 ? intent : undefined,
      provisioned: edits.flatMap(({ before }) => (before?.spec.mode === "Enforce" ? before : [])),
      isUnknown(group) {
        const edit = byName.get(group);
        return edit ? !hasLanded(edit) && !!edit.isUnknownBefore : !isOther(group) && !!input.isUnknown?.(group);
      },
      isEdited({ group, name, revision }) {
        const edit = byName.get(group);
        const isKnown = edit?.before?.spec.mode === "Enforce" && conditionalRevisionOf(edit.before, name) === revision;
        return !!edit && hasLanded(edit) && !isKnown;
      },
    };
  }

  function look(index: number, world: World): Record<Comparison, Outlook> & Pick<Outlook, "needs"> {
    const node = (members[index] as Member).read();
    const today = outlookOf({ ...world.today, node });
    const tomorrow = replacementOf({ ...world.tomorrow, node }, today);
    return { today, tomorrow, needs: needsOf([today, tomorrow]) };
  }

  const sites = createFleetSites();
  const homes: (SurveyedHome | undefined)[] = [];
  function asHome(index: number, { today, tomorrow }: Record<Comparison, Outlook>): SurveyedHome {
    const { standing } = members[index] as Member;
    const site = ({ fields, view }: Outlook): Site => sites.add(index, view.node, fields);
    return {
      standing: standing ?? standingOf(today),
      today: standing ? undefined : site(today),
      tomorrow: site(tomorrow),
      joined: tomorrow.view.enforced.flatMap(({ name, spec }) => (spec.startupTaints ? name : [])),
    };
  }

  function moveOf(index: number, after: SurveyedHome | undefined, comparison: Comparison): SurveyedMove | [] {
    const before = homes[index];
    const [from, to] = [before?.[comparison], (after ?? before)?.[comparison]];
    return before && from && to ? { index, standing: before.standing, before: from, after: to } : [];
  }

  function* tryOut(index: number, world: World, startup: StartupTrial[]): Steps<Omit<Outcome, "stands">> {
    const before = yield* withFacts(() => look(index, current));
    const after = yield* withFacts(() => look(index, world));
    homes[index] ??= asHome(index, before);
    const home = asHome(index, after);
    const { fields, view } = after.today;
    const isNode = !members[index]?.standing;
    for (const one of startup.filter(({ group }) => view.enforced.some(({ name }) => name === group))) {
      const addsLabel = [...fields.labels].some(([key, value]) => view.live.labels.get(key) !== value);
      if (members[index]?.standing !== "unused") one.sites.push(home.tomorrow);
      const needs = isNode ? tryOn(one, after.today, addsLabel) : [];
      if (needs.length > 0) yield needs;
      if (needs.length > 0 && tryOn(one, after.today, addsLabel).length > 0) one.isMet = true;
    }
    const differs = (field: Field): boolean => differingKeys(view.live[field], fields[field]).length > 0;
    const [today, tomorrow] = COMPARISONS.map((one) =>
      differingKeys(before[one].fields.labels, after[one].fields.labels),
    ) as [string[], string[]];
    const labels = { today, tomorrow };
    const isTaken = (key: string): boolean => before.today.fields.labels.has(key) !== (key === NO_LOAD_BALANCER_LABEL);
    return {
      home,
      losing: COMPARISONS.filter((one) => labels[one].length > 0 || gainsTaint(before[one].fields, after[one].fields)),
      changesLabels: today.length + tomorrow.length > 0,
      takenLabels: isNode ? today.filter(isTaken) : [],
      isWritten: isNode && !view.isJoining && FIELDS.some(differs),
    };
  }

  return {
    sets: finder.finish(),
    running,

    *attempt({ edits: own, members: touched }) {
      const world = worldWith(own);
      const startup = own.flatMap((edit) =>
        changedStartupTaints(edit).map(
          (taint): StartupTrial => ({ group: edit.name, taint, sites: [], isUnknownBefore: edit.isUnknownBefore }),
        ),
      );
      const trial: Trial = {
        edits: own,
        homes: new Map(),
        changed: { today: [], tomorrow: [] },
        changesLabels: false,
        takenLabels: new Set(),
        written: new Set(),
        startup,
      };
      const standOf = (edit: GroupEdit): string =>
        landed.has(edit) ? "landed" : own.includes(edit) ? "tried" : "open";
      for (const index of touched) {
        const stands = editsOn[index]?.map(standOf).join() ?? "";
        let outcome = outcomes[index];
        if (outcome?.stands !== stands || startup.length > 0)
          outcome = { stands, ...(yield* tryOut(index, world, startup)) };
        outcomes[index] = outcome;
        trial.homes.set(index, outcome.home);
        for (const comparison of outcome.losing)
          trial.changed[comparison].push(...[moveOf(index, outcome.home, comparison)].flat());
        trial.changesLabels ||= outcome.changesLabels;
        for (const key of outcome.takenLabels) trial.takenLabels.add(key);
        if (outcome.isWritten) trial.written.add(index);
      }
      return trial;
    },

    land(trial) {
      for (const edit of trial.edits) landed.add(edit);
      for (const [index, home] of trial.homes) homes[index] = home;
      current = worldWith([]);
    },

    *complete() {
      for (const index of members.keys()) homes[index] ??= asHome(index, yield* withFacts(() => look(index, current)));
    },

    movesOf: (trial, comparison) => members.flatMap((_, index) => moveOf(index, trial.homes.get(index), comparison)),

    hadJoined: (index, group) => !!homes[index]?.joined.includes(group),

    shapesOf: (trial) => ({
      before: shaperUnder(current.tomorrow),
      after: shaperUnder(worldWith(trial.edits).tomorrow),
    }),

    ownersOf(trial, index, comparison, keys) {
      const [before, after] = [current, worldWith(trial.edits)].map((world) => look(index, world)[comparison]) as [
        Outlook,
        Outlook,
      ];
      return keys
        .filter(({ field, key }) => before.fields[field].get(key) !== after.fields[field].get(key))
        .flatMap(({ field, key }) => [after, before].flatMap(({ owners }) => owners[field].get(key)?.group ?? []));
    },
  };
}

export const COMPARISONS: readonly Comparison[] = ["today", "tomorrow"];

function gainsTaint(before: NodeFields, after: NodeFields): boolean {
  const isNew = ([id, value]: [string, string]): boolean =>
    before.taints.get(id) !== value && !id.endsWith(":PreferNoSchedule");
  return [...after.taints].some(isNew);
}
