/** Draws sites whose workloads get the same number of pods placed in whatever order the scheduler takes them. */
import { CONSTRAINTS, tolerate } from "./constraints.ts";
import { diceOf } from "./dice.ts";
import { drawEdit, drawNodes, HOST } from "./nodes.ts";

export const WORKLOADS_PER_SITE = 5;
const NAMES = Object.keys(CONSTRAINTS);

/** Only one workload of a site asks for each of these, so no workload takes what another needs. */
const RESOURCES = ["cpu", "memory", "gpu"];
const SPREADS = ["zoneSpread", "rackSpread", "hostSpread"];
const WANTING_MANY = [...SPREADS, "zoneAntiAffinity", "hostAntiAffinity", "hostPort"];

const NEVER_TOGETHER = [
  // Racks cut across zones, so the Node that one pod takes decides how many can follow.
  ["rackSpread", "zoneSpread"],
  ["rackSpread", "zoneAntiAffinity"],
  // Under a spread, a pod that is tied to a place may have to wait for one that is tied to another.
  ...SPREADS.map((spread) => ["volumePerReplica", spread]),
  // These would define the same objects twice, or need different kinds of workload.
  ["claimTemplate", "namedClaim"],
  ["allowedTopologies", "localVolumes", "volumePerReplica"],
];

function drawConstraints({ between, chance, pick }, first, taken) {
  const chosen = [];
  const clashes = (name) =>
    taken.has(name) ||
    chosen.includes(name) ||
    NEVER_TOGETHER.some((set) => set.includes(name) && set.some((other) => chosen.includes(other)));
  const wanted = chance(0.62) ? 1 : between(2, 4);
  // Limits on replicas are drawn together more often, since each changes what the others allow.
  const limitShare = WANTING_MANY.includes(first) ? 0.8 : 0.25;
  for (let name = first; chosen.length < wanted; name = pick(chance(limitShare) ? WANTING_MANY : NAMES))
    if (!clashes(name)) chosen.push(name);
  for (const name of chosen) if (RESOURCES.includes(name)) taken.add(name);
  return chosen;
}

function drawWorkload(dice, { name: site, nodes, edit }, index, constraints) {
  const { between, chance, pick } = dice;
  const has = (...names) => names.some((name) => constraints.includes(name));
  const isDormant = !has("volumePerReplica") && chance(0.12);
  // The first pod to use a named claim would choose the Node for all.
  const isSingle = isDormant || has("namedClaim");
  const most = has(...WANTING_MANY, ...RESOURCES) ? 8 : has("localVolumes", "claimTemplate") ? 5 : 3;
  const workload = {
    site,
    nodes,
    index,
    constraints,
    isDormant,
    name: `${site}-w${index}`,
    kind:
      has("volumePerReplica") || (!has("allowedTopologies", "localVolumes") && chance(0.2))
        ? "StatefulSet"
        : "Deployment",
    replicas: isSingle ? 1 : between(Math.floor(most / 2), most),
    near: pick(chance(0.9) ? edit.members : nodes),
    objects: [],
    pod: {
      containers: [{ name: "main", image: "example.invalid/pause", resources: {} }],
      nodeSelector: { site },
      affinity: {},
      tolerations: [],
      topologySpreadConstraints: [],
      volumes: [],
    },
  };
  for (const name of constraints) CONSTRAINTS[name](workload, dice);
  if (constraints.length > 1 && chance(0.4)) tolerate(workload, dice);

  // With a skew of 2, two pods on one Node could use up their zone's share, and keep another Node of it empty.
  const spreads = workload.pod.topologySpreadConstraints;
  if (spreads.length > 1) spreads.find(({ topologyKey }) => topologyKey === HOST).maxSkew = 1;
  return workload;
}

export function drawSite(seed, number) {
  const dice = diceOf(`${seed}/${number}`);
  const name = `s${number}`;
  const nodes = drawNodes(dice, name);
  const site = { name, nodes, edit: drawEdit(dice, name, nodes) };
  const taken = new Set();
  const workloads = Array.from({ length: WORKLOADS_PER_SITE }, (_, index) => {
    // The constraints take turns to come first, so that a short run has each about as often.
    const first = NAMES[(number * WORKLOADS_PER_SITE + index) % NAMES.length];
    return drawWorkload(dice, site, index, drawConstraints(dice, first, taken));
  });
  return { ...site, workloads };
}
