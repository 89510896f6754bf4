/** What random stories must keep reaching, since a law says nothing about a situation that never comes up. */
import { conditionOf } from "../../../shared/api/node.ts";
import { durationMs } from "../../../shared/api/syntax.ts";
import { BAD, HARMLESS } from "./arbitraries.ts";
import { displacedBy, editsOf, inFlight, ofType } from "./laws.ts";
import { entryOf, holds, paceOf, selects } from "./oracle.ts";

/** The paces of the turns that went on after their soak, with no eviction to wait for. */
function stalledPaces(run) {
  return ofType(run, "turn-ended").flatMap(({ moment, node, group }) => {
    const pace = paceOf(moment, node, group);
    const since = Date.parse(entryOf(moment.before.get(node), group).turn.since);
    const recovered = ofType(run, "condition-changed", "pod-ready").some(
      (event) => event.node === node && moment.at - event.moment.at <= 60_000 && event.moment.at <= moment.at,
    );
    return pace && recovered && moment.at - since > durationMs(pace.soak) ? [pace] : [];
  });
}

const specOf = ({ policy }, group) => policy.group(group)?.spec;
const configOf = ({ policy }) => policy.rollouts.written.group("a")?.spec.template?.labels?.config;

export const SITUATIONS = {
  "a stalled turn": (run) => stalledPaces(run).length > 0,

  "a turn that a custom healthy holds": (run) => stalledPaces(run).some(({ healthy }) => healthy),

  "a turn under a topology key, in a fleet with several zones": (run) =>
    ofType(run, "turn-began").some(
      ({ moment, node, group }) =>
        paceOf(moment, node, group)?.topologyKey === "zone" &&
        inFlight(moment, group).length > 1 &&
        new Set([...moment.after.values()].map(({ metadata }) => metadata.labels.zone)).size > 1,
    ),

  "a drain that evicts and finishes": (run) =>
    ofType(run, "drain-changed").some(
      ({ to, moment }) => to === "Drained" && moment.events.some(({ type }) => type === "pod-evicted"),
    ),

  "an uncordon that uncordonWhen delays": (run) =>
    ofType(run, "uncordoned").some(({ moment, node: name }) => {
      const node = moment.after.get(name);
      const changedAt = (type) => Date.parse(conditionOf(node, type)?.lastTransitionTime) || 0;
      const isLate = moment.at - Math.max(changedAt("Ready"), changedAt("Deadlock")) > 60_000;
      const waits = moment.policy.groups.some(({ spec }) => spec.cordon?.uncordonWhen && selects(spec, node));
      return moment.by === "reconciler" && isLate && waits && moment.at - changedAt("Ready") === 3 * 60_000;
    }),

  "a conditional template that its budget keeps from a Node": (run) =>
    ofType(run, "conditional-on").some(({ moment, group, name }) => {
      const spec = specOf(moment, group);
      const { when, maxNodes } = spec.conditionalTemplates?.find((entry) => entry.name === name) ?? {};
      const waits = (node) =>
        selects(spec, node) && holds(when, { node, hasNetwork: true }) && !entryOf(node, group)?.conditions?.[name]?.on;
      return maxNodes && !spec.rollout && [...moment.after.values()].some(waits);
    }),

  "an eviction before a NoExecute taint": (run) =>
    ofType(run, "eviction-changed").some(
      ({ to, moment }) => !to && moment.events.some(({ type }) => type === "pod-evicted"),
    ),

  "an eviction that a disruption budget blocks": (run) =>
    ofType(run, "eviction-changed", "drain-changed").some(({ to }) => to === "Blocked"),

  "a key that passes between a paced group and an unpaced one": (run) =>
    editsOf(run).some(
      ({ moment, node, owners }) => new Set(owners.map((group) => !paceOf(moment, node, group))).size > 1,
    ),

  "a key that passes between two paced groups": (run) =>
    editsOf(run).some(({ moment, node, owners }) => owners.filter((group) => paceOf(moment, node, group)).length > 1),

  "a key that a conditional template shares with another group": (run) =>
    ofType(run, "key-changed").some(({ isConditional, owners }) => isConditional && owners.length > 1),

  "a paced withdrawal": (run) => ofType(run, "turn-began").some(({ moment, group }) => !specOf(moment, group)),

  "an edit of the policy in a pause": (run) => ofType(run, "policy-changed").some(({ to }) => to.pause),

  "a group that goes to Observe with a Node in flight": (run) =>
    ofType(run, "policy-changed").some(({ moment, to }) =>
      to.groups.some(({ name, spec }) => spec.mode === "Observe" && inFlight(moment, name).length > 0),
    ),

  "a Deployment that holds an edit": (run) =>
    ofType(run, "rollout-halted").some(({ why }) => why?.includes("Deployment")),

  "a Deployment that an edit displaces": (run) =>
    editsOf(run).some((event) => displacedBy(event).some(({ metadata }) => metadata.labels)),

  "a turn in a group with no rollout": (run) =>
    ofType(run, "turn-began").some(({ moment, node, group }) => !paceOf(moment, node, group)),

  "a rollout that undoes itself": (run) => ofType(run, "rollout-undone").some(({ moment }) => moment.by !== "others"),

  "harm that shows after the turn": (run) =>
    ofType(run, "node-failed").some(
      ({ moment, node }) => configOf(moment) === BAD && !entryOf(moment.after.get(node), "a")?.turn,
    ),

  "a harmed Node that is replaced while others wait": (run) =>
    ofType(run, "node-deleted").some(
      ({ moment, node }) =>
        configOf(moment) === BAD && moment.policy.rollouts.states.get("a").failed?.some(({ name }) => name === node),
    ),

  "a harmless rollout in which Nodes come and go": (run) =>
    ["registered", "node-deleted"].every((type) =>
      ofType(run, type).some(({ moment }) => configOf(moment) === HARMLESS),
    ),

  "a harmless turn that ends beside a new Pending pod": (run) =>
    ofType(run, "turn-ended").some(
      ({ moment }) => configOf(moment) === HARMLESS && moment.pods.some(({ spec }) => !spec.nodeName),
    ),

  "a Node that is deleted or replaced in flight": (run) =>
    ofType(run, "node-deleted").some(({ moment, node }) =>
      moment.policy.groups.some(({ name }) => entryOf(moment.before.get(node), name)?.turn),
    ),
};

const inTheRollout = (why) => (run) => {
  const began = ofType(run, "policy-changed").at(-1).moment.at;
  return run.scaling.log.some((action) => action.why === why && action.at * 1000 > began);
};

/** For the stories with a stand-in for an autoscaler. */
export const SCALED_SITUATIONS = {
  "a Node that expires in a rollout": inTheRollout("expired"),
  "a Node that is consolidated in a rollout": inTheRollout("consolidated"),
  "a scale-down that is given up in a rollout": inTheRollout("given up"),
  "a Spot Node that is lost in a rollout": inTheRollout("lost"),
  "a join in a rollout that never gets Ready": inTheRollout("never Ready"),
  "a Node that is removed in flight": SITUATIONS["a Node that is deleted or replaced in flight"],
};
