/**
 * Notices when another writer keeps undoing Drover's work, and slows the answers down. Like a controller's rate limiter it
 * lives in memory: a process that loses it only repairs a few times more.
 */
import { FIELD_MANAGER } from "../api/keys.ts";
import { type Node, nameOf } from "../api/node.ts";
import type { Clock } from "../base/clock.ts";
import { dig } from "../base/json.ts";
import type { Change } from "../engine/index.ts";
import type { KubeClient } from "../kube/client.ts";
import { PATHS, pathOf } from "../kube/paths.ts";

/** So many repairs of one key make a fight, if each follows the last within `QUIET_MS`. */
const REPAIRS_OF_A_FIGHT = 3;
const QUIET_MS = 5 * 60_000;
const PAUSE_MS = { first: 1000, most: 60_000 };
const MAX_REMEMBERED = 20_000;

interface Fight {
  repairs: number;
  lastAt: number;
  /** What is said of it, once it is one. */
  account?: string;
}

/** By Node and key, the least recent first. */
export type Fights = Map<string, Fight>;

interface FightContext {
  fights: Fights;
  clock: Clock;
  kube: KubeClient;
}

function idOf({ metadata }: Node, { kind, key }: Change): string {
  return `${metadata.uid}/${kind}/${key}`;
}

function fightOver({ fights, clock }: FightContext, node: Node, change: Change): Fight | undefined {
  const fight = fights.get(idOf(node, change));
  return fight && clock.now() - fight.lastAt < QUIET_MS ? fight : undefined;
}

/** Whether it is too soon to make this repair again. */
export function isResting(context: FightContext, node: Node, repair: Change): boolean {
  const fight = fightOver(context, node, repair);
  if (!fight?.account) return false;
  const pause = Math.min(PAUSE_MS.most, PAUSE_MS.first * 2 ** (fight.repairs - REPAIRS_OF_A_FIGHT));
  return context.clock.now() < fight.lastAt + pause;
}

export function accountsOf(context: FightContext, node: Node, changes: readonly Change[]): string[] {
  return changes.flatMap((change) => fightOver(context, node, change)?.account ?? []);
}

/** The rivals in the fights that these repairs will open. The write itself takes their names off the Node. */
export async function findRivals(
  context: FightContext,
  node: Node,
  repairs: readonly Change[],
): Promise<Map<Change, string>> {
  const opening = repairs.filter((repair) => fightOver(context, node, repair)?.repairs === REPAIRS_OF_A_FIGHT - 1);
  if (opening.length === 0) return new Map();
  const whole = await context.kube.request<Node>({ path: pathOf(PATHS.nodes, nameOf(node)) }).catch(() => undefined);
  return new Map(
    opening.flatMap((repair) => {
      const path =
        repair.kind === "taint" ? ["f:spec", "f:taints"] : ["f:metadata", `f:${repair.kind}s`, `f:${repair.key}`];
      const { manager } =
        whole?.metadata.managedFields?.find(
          (entry) => entry.manager !== FIELD_MANAGER && dig(entry.fieldsV1, ...path),
        ) ?? {};
      return manager ? [[repair, manager] as const] : [];
    }),
  );
}

export interface Round {
  repairs: readonly Change[];
  /** The changes that the API server did not store. */
  undone: readonly Change[];
  rivals: ReadonlyMap<Change, string>;
}

/** Counts a write. Returns the accounts of the fights that it has opened. */
export function countRound(context: FightContext, node: Node, { repairs, undone, rivals }: Round): string[] {
  const { fights, clock } = context;
  const opened: string[] = [];
  for (const change of new Set([...repairs, ...undone])) {
    const earlier = fightOver(context, node, change);
    const count = (earlier?.repairs ?? 0) + 1;
    const rival = undone.includes(change)
      ? "another mutating webhook or admission policy undoes each write"
      : count >= REPAIRS_OF_A_FIGHT && `${rivals.get(change) ?? "another writer"} keeps changing it`;
    const account =
      earlier?.account ??
      (rival ? `the ${change.kind} ${change.key} is contested: ${rival}; leave the key to one of the two` : undefined);
    if (account && !earlier?.account) opened.push(account);
    fights.delete(idOf(node, change));
    fights.set(idOf(node, change), { repairs: count, lastAt: clock.now(), account });
  }
  for (const [id, { lastAt }] of fights) {
    if (fights.size <= MAX_REMEMBERED && clock.now() - lastAt < QUIET_MS) break;
    fights.delete(id);
  }
  return opened;
}
