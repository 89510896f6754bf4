/** Each shape that a group's state names, as a ControllerRevision. They have a label of their own, so no history prunes them. */

import { setOrDelete } from "../api/fields.ts";
import { API_VERSION } from "../api/keys.ts";
import { mapLimited } from "../base/async.ts";
import { dig } from "../base/json.ts";
import type { RolloutStates, StoredRollouts } from "../engine/index.ts";
import { isStoredShape, shapesIn, withWrittenShapes } from "../engine/index.ts";
import type { KubeClient } from "../kube/client.ts";
import type { Connection } from "../kube/config-map.ts";
import { createRevision, deleteRevision, getRevision, listRevisions, revisionName } from "../kube/revisions.ts";
import { compileGroup } from "../policy/compile/groups.ts";
import type { Policy } from "../policy/policy.ts";
import { revisionOfShape, shapeIdOf, withTerms } from "../policy/revision.ts";
import type { NodeGroupSpec } from "../policy/schema/node-group.ts";

const VERSION = 1;
const LABEL = "drover.dev/shape-of";
/** Another function may have stored a shape, and be about to name it. */
const KEPT_MS = 15 * 60_000;
/** etcd takes no larger object. Such a shape serves for as long as it is written. */
const MAX_BYTES = 1_400_000;

type Shapes = StoredRollouts["shapes"];

/** An id is the digest of its shape, so one that has been read never goes stale. */
let known: Shapes = new Map();

function nameOfShape(group: string, id: string): string {
  return revisionName(group, `shape-${id}`);
}

function namedIn(states: RolloutStates, most?: number): { group: string; id: string }[] {
  return [...states].flatMap(([group, state]) =>
    [...new Set(shapesIn(state).slice(0, most))].filter(isStoredShape).map((id) => ({ group, id })),
  );
}

/** One that is lost or damaged is left out. With `onlyInForce`, it reads only those that a Node can get now. */
export async function readShapes(
  kube: KubeClient,
  written: Policy,
  states: RolloutStates,
  { onlyInForce = false } = {},
): Promise<Shapes> {
  const shapes = new Map(withWrittenShapes(written, new Map()));
  for (const { id } of namedIn(states)) setOrDelete(shapes, id, shapes.get(id) ?? known.get(id));
  known = shapes;
  const missing = namedIn(states, onlyInForce ? 2 : undefined).filter(({ id }) => !shapes.has(id));
  await mapLimited(missing, { limit: 16 }, async ({ group, id }) => {
    const spec = await readShape(kube, group, id, written.group(group)?.spec);
    if (spec) shapes.set(id, spec);
  });
  return shapes;
}

/** The group's history has the same spec, though perhaps with other startup taints. */
async function readShape(
  kube: KubeClient,
  group: string,
  id: string,
  written: NodeGroupSpec | undefined,
): Promise<NodeGroupSpec | undefined> {
  const own = await readSpec(kube, group, nameOfShape(group, id));
  if (own && shapeIdOf(own) === id) return own;
  const noted = await readSpec(kube, group, revisionName(group, revisionOfShape(id)));
  const variants = noted
    ? [noted, { ...noted, startupTaints: written?.startupTaints }, { ...noted, startupTaints: undefined }]
    : [];
  return variants.find((spec) => shapeIdOf(spec) === id);
}

/** It passes the same checks as a group that a person wrote. */
export async function readSpec(kube: KubeClient, group: string, name: string): Promise<NodeGroupSpec | undefined> {
  const spec = dig((await getRevision(kube, name))?.data, "spec");
  const value = { apiVersion: API_VERSION, kind: "NodeGroup", metadata: { name: group }, spec };
  return spec ? compileGroup({ value, source: name }).group?.spec : undefined;
}

export function isTooLargeToStore(spec: NodeGroupSpec): boolean {
  return JSON.stringify(spec).length > MAX_BYTES;
}

async function storeAll(kube: KubeClient, named: { group: string; id: string }[], shapes: Shapes): Promise<void> {
  await mapLimited(named, { limit: 8 }, async ({ group, id }) => {
    const spec = shapes.get(id);
    if (!spec || isTooLargeToStore(spec)) return;
    const metadata = { name: nameOfShape(group, id), labels: { [LABEL]: "NodeGroup" } };
    await createRevision(kube, { metadata, data: { version: VERSION, spec: withTerms(spec) }, revision: 1 });
  });
}

/** Stores the shapes that `states` name and `before` do not. That has to come before the states are stored. */
export function storeNewShapes(
  kube: KubeClient,
  before: RolloutStates,
  { states, shapes }: StoredRollouts,
): Promise<void> {
  const isNew = ({ group, id }: { group: string; id: string }): boolean =>
    !shapesIn(before.get(group) ?? {}).includes(id);
  return storeAll(kube, namedIn(states).filter(isNew), shapes);
}

/** Puts back the shapes that someone has deleted, and removes those that no state names. */
export async function tidyShapes(
  { kube, clock }: Connection,
  written: Policy,
  { states, shapes }: StoredRollouts,
): Promise<void> {
  const stored = await listRevisions(kube, LABEL);
  const names = new Set(stored.map(({ name }) => name));
  const named = namedIn(states);
  await storeAll(
    kube,
    named.filter(({ group, id }) => !names.has(nameOfShape(group, id))),
    shapes,
  );
  const inUse = new Set([
    ...named.map(({ group, id }) => nameOfShape(group, id)),
    ...written.groups.map(({ name, spec }) => nameOfShape(name, shapeIdOf(spec))),
  ]);
  const unused = stored.filter(
    ({ name = "", creationTimestamp = "" }) =>
      !inUse.has(name) && clock.now() - Date.parse(creationTimestamp) > KEPT_MS,
  );
  await mapLimited(unused, { limit: 8 }, ({ name = "" }) => deleteRevision(kube, name));
}
