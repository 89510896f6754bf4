/** Draws the Nodes of a site, which is a small cluster that shares its API server with others, and an edit of them. */

export const HOST = "kubernetes.io/hostname";
export const ZONE = "topology.kubernetes.io/zone";
export const BETA_ZONE = "failure-domain.beta.kubernetes.io/zone";
export const GPU = "example.com/gpu";
export const ZONES = ["a", "b", "c"];

/** Each site has a topology key of its own, for constraints that also count the Nodes which the pod does not select. */
export const rackOf = (site) => `${site}.example.com/rack`;

export function drawNodes({ between, chance, pick }, site) {
  const zones = ZONES.slice(0, between(2, 3));
  const hasBetaLabels = chance(0.3);
  return Array.from({ length: between(3, 5) }, (_, index) => {
    const [name, zone] = [`${site}-${index}`, zones[index % zones.length]];
    const labels = {
      site,
      [HOST]: name,
      pool: pick(["web", "batch", "data"]),
      generation: `${between(1, 4)}`,
      ...(chance(0.93) && { [ZONE]: zone, ...(hasBetaLabels && { [BETA_ZONE]: zone }) }),
      ...(chance(0.9) && { [rackOf(site)]: pick(["r1", "r2", "r3"]) }),
      ...(chance(0.7) && { sandbox: pick(["gvisor", "kata"]) }),
    };
    const size = pick([2, 4, 6]);
    return {
      name,
      labels,
      taints: chance(0.12) ? [{ key: "old", value: "yes", effect: pick(["NoSchedule", "PreferNoSchedule"]) }] : [],
      size: { cpu: size, memory: size * pick([2, 4]), gpus: chance(0.45) ? between(1, 2) : 0 },
    };
  });
}

/** `before` and `after` are the templates of a group that has the Nodes `members`. */
export function drawEdit({ chance, pick }, site, nodes) {
  const example = pick(nodes);
  const sharing = (key) => nodes.filter(({ labels }) => labels[key] === example.labels[key]);
  if (chance(0.65)) {
    const members = sharing(pick([ZONE, ZONE, ZONE, "pool", "pool", "sandbox", HOST]));
    const taint = { key: "new", value: "yes", effect: pick(["NoSchedule", "NoSchedule", "NoExecute"]) };
    if (chance(0.05)) taint.effect = "PreferNoSchedule";
    return { members: chance(0.05) ? nodes : members, before: { labels: {} }, after: { labels: {}, taints: [taint] } };
  }

  const key = pick([ZONE, ZONE, ZONE, BETA_ZONE, rackOf(site), rackOf(site), "pool", "sandbox", "generation"]);
  const value = example.labels[key];
  const next = chance(0.6) ? "9" : pick(nodes).labels[key];
  const isRemoved = value && (chance(0.35) || !next || next === value);
  return {
    members: chance(0.6) ? sharing(key) : [example],
    before: { labels: value ? { [key]: value } : {} },
    after: { labels: isRemoved ? {} : { [key]: next ?? "9" } },
  };
}
