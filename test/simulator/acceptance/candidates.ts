/**
 * Which specs may be in force, as far as a user can tell. A group has one candidate once a sweep outside a pause has left
 * it not Stalled. Until then it has several, and `undefined` among them means that the group may not exist.
 */
import { isSame, keysOf, selects } from "./model.ts";

const distinct = (specs) => specs.filter((spec, index) => specs.findIndex((other) => isSame(spec, other)) === index);
const mapValues = (names, valueFor) => Object.fromEntries(names.map((name) => [name, valueFor(name)]));

/** Every way to take one candidate for each group. */
function policiesOf(candidates) {
  return Object.entries(candidates).reduce(
    (policies, [name, specs]) => policies.flatMap((policy) => specs.map((spec) => ({ ...policy, [name]: spec }))),
    [{}],
  );
}

/** The specs of the group that may have been accepted after this scene. */
function acceptedAfter(scene, name, earlier, versions) {
  const written = scene.written[name];
  // Groups that were accepted together go back together.
  if ((scene.type === "undo" && scene.group === name) || scene.stalled.get(name) === "Undone")
    return [...earlier, ...versions];
  if (written?.isInvalid) return earlier;
  if (scene.type === "sweep" && !scene.isPaused) return scene.stalled.has(name) ? [...earlier, written] : [written];
  const mayBeNew = scene.type === "sweep" && earlier.includes(undefined);
  const actsAtOnce = scene.type === "continue" || written?.mode === "Observe";
  return mayBeNew || actsAtOnce ? [...earlier, written] : earlier;
}

/**
 * Gives each scene what is `known` after it. `versions` has all that each group has ever been, `accepted` what may have
 * been accepted, and `possible` also what is written and yet to be reviewed.
 */
export function withCandidates(scenes) {
  let known = { versions: {}, accepted: {}, possible: {} };
  return scenes.map((scene) => {
    const names = [...new Set([...Object.keys(known.versions), ...Object.keys(scene.written)])];
    const valid = (name) => (scene.written[name]?.isInvalid ? [] : [scene.written[name]]);
    const versions =
      scene.type === "commit"
        ? mapValues(names, (name) => distinct([...(known.versions[name] ?? [undefined]), ...valid(name)]))
        : known.versions;
    const accepted = mapValues(names, (name) =>
      distinct(acceptedAfter(scene, name, known.accepted[name] ?? [undefined], versions[name] ?? [])),
    );
    if (scene.type === "commit" || !isSame(accepted, known.accepted)) {
      const possible = mapValues(names, (name) => distinct([...accepted[name], ...valid(name)]));
      const open = names.filter((name) => possible[name].length > 1);
      const policies = { acceptedPolicies: policiesOf(accepted), possiblePolicies: policiesOf(possible) };
      known = { versions, accepted, possible, open, ...policies };
    }
    return { ...scene, known };
  });
}

/** The group, and those with an open edit that may be accepted or held with it, since they share a Node and a key. */
export function setOf({ known: { possible, versions, open }, registrations }, group) {
  // What a group wrote before it observed is still on the Nodes.
  const specsOf = (name) =>
    (possible[name]?.some((spec) => spec?.mode === "Observe") ? versions : possible)[name] ?? [];
  const keysOn = (name, registration) =>
    specsOf(name)
      .filter((spec) => spec && selects(spec, registration))
      .flatMap(keysOf);
  const share = (one, other) =>
    registrations.some((registration) =>
      keysOn(one, registration).some((key) => keysOn(other, registration).includes(key)),
    );
  const set = new Set([group]);
  for (const member of set) for (const other of open) if (!set.has(other) && share(member, other)) set.add(other);
  return [...set];
}
