/** The last check against the pods, kept so that each step of a long rollout need not read them all again. */

import * as z from "zod/mini";
import { dig, tryParseJson } from "../../base/json.ts";
import { timestamp } from "../../base/text.ts";
import type { PodCheck } from "../../engine/index.ts";
import { getConfigMap, textIn, updateConfigMap } from "../../kube/config-map.ts";
import { POD_CHECK_NAME } from "../../kube/paths.ts";
import type { FactSources } from "./fetcher.ts";

const VERSION = 1;
/** A check lasts in proportion to what it cost: a second for 30 Nodes and pods, and an hour at most. */
const LASTS_MS = { perObject: 36, most: 3_600_000 };
/** For this long any check serves a call that is no sweep, and an edit may land at once on its word. */
const RECENT_MS = 120_000;
/** These keep it below a ConfigMap's limit. */
const MAX_IDS = 40_000;
const MAX_STRANDED = 200;

const text = z.string();
const schema = z.lazy(() =>
  z.object({
    version: z.literal(VERSION),
    policy: text,
    at: text,
    cost: z.number(),
    turns: z.array(text),
    harmless: z.array(text),
    stranded: z.array(
      z.object({
        group: text,
        namespace: text,
        kind: text,
        name: text,
        pods: z.number(),
        why: text,
        node: text,
        demands: text,
        keys: z.array(text),
      }),
    ),
  }),
);

export interface DatedCheck {
  check: PodCheck;
  /** When its first pod was read, in epoch milliseconds. */
  at: number;
  cost: number;
}

/** `undefined` if it is damaged, too old or for another policy. Losing it costs only a new check. */
function parsePodCheck(
  stored: string | undefined,
  { policy, now, isLenient }: { policy: string; now: number; isLenient: boolean },
): DatedCheck | undefined {
  const { data } = schema.safeParse(tryParseJson(stored));
  if (data?.policy !== policy) return undefined;
  const { cost, turns, harmless, stranded } = data;
  const at = Date.parse(data.at);
  const isRecent = Math.abs(now - at) < RECENT_MS;
  if (!(Math.abs(now - at) < Math.min(LASTS_MS.most, cost * LASTS_MS.perObject) || (isLenient && isRecent)))
    return undefined;
  const ids = [
    ...turns.map((id) => [id, true] as const),
    ...(isRecent ? harmless : []).map((id) => [id, false] as const),
  ];
  return { check: { policy, needsTurn: new Map(ids), stranded }, at, cost };
}

export async function readPodCheck(
  { kube, clock, checks }: FactSources,
  policy: string,
): Promise<DatedCheck | undefined> {
  const stored = await getConfigMap(kube, POD_CHECK_NAME).catch(() => undefined);
  return parsePodCheck(textIn(stored), { policy, now: clock.now(), isLenient: checks === "recent" });
}

/** A check that holds nothing and gives no turn has served by the end of its sweep, and is not kept. */
export async function storePodCheck(sources: FactSources, { check, at, cost }: DatedCheck): Promise<void> {
  const { policy, needsTurn, stranded } = check;
  const idsThat = (wanted: boolean): string[] => [...needsTurn].flatMap(([id, needs]) => (needs === wanted ? id : []));
  const [turns, harmless] = [
    idsThat(true).slice(0, MAX_IDS),
    idsThat(false).slice(0, Math.max(0, MAX_IDS - needsTurn.size)),
  ];
  // Each group that is held must stay held, however many workloads the others strand.
  const kept = stranded.filter(
    ({ group }, index) => index < MAX_STRANDED || stranded.findIndex((other) => other.group === group) === index,
  );
  const write = { version: VERSION, policy, at: timestamp(at), cost, turns, harmless, stranded: kept };
  const isWorthKeeping = turns.length + stranded.length > 0;
  await updateConfigMap(sources, POD_CHECK_NAME, (stored) =>
    isWorthKeeping || dig(tryParseJson(textIn(stored)), "policy") === policy ? { write } : {},
  ).catch(() => undefined);
}
