/** The one object on which functions that run side by side reserve places in budgets. See docs/architecture.md. */

import * as z from "zod/mini";
import { messageOf } from "../base/errors.ts";
import { dig, tryParseJson } from "../base/json.ts";
import { append } from "../base/lists.ts";
import { clip, timestamp } from "../base/text.ts";
import type { Budget } from "../engine/index.ts";
import { budgetId } from "../engine/index.ts";
import { ignoreStatus } from "../kube/api-error.ts";
import type { Connection } from "../kube/config-map.ts";
import {
  type ConfigMap,
  getConfigMap,
  hasNamespace,
  swapConfigMap,
  textIn,
  updateConfigMap,
} from "../kube/config-map.ts";
import { LEDGER_NAME, PATHS } from "../kube/paths.ts";
import type { Log } from "../telemetry/log.ts";

const VERSION = 1;
const TITLE = `the ledger ${LEDGER_NAME}`;
const CREATION_MS = 1000;
/** These keep the ledger below a ConfigMap's limit. */
const MAX_HOLDERS = 1000;
const MAX_QUEUED = 500;
const MAX_UNWRITABLE = 200;
const MAX_RESERVED_BYTES = 360_000;
/** A holder sends no patch later than this after it reserves. */
export const WRITE_WINDOW_MS = 20_000;
/** The write window, the API server's own 60 s, and 40 s for clocks that differ. */
export const RESERVATION_MS = 120_000;

const name = z.string().check(z.minLength(1));
/** Without `kind`, the turn is a cordon. Fields that a newer release adds are kept. */
const reservation = z.looseObject({ node: name, holder: name, expires: z.string(), kind: z.optional(name) });
const schema = z.object({
  version: z.literal(VERSION),
  reservations: z.array(reservation),
  /** Reservations may have been lost, so nothing is granted until they would have expired. */
  closedUntil: z.optional(z.string()),
  /**
   * By budget, the Nodes that had a turn at the last grant, where no list can select them. Only a hint of where to
   * look.
   */
  holders: z.catch(z.optional(z.record(z.string(), z.array(name))), undefined),
  /** The Nodes that the last grant passed over for a cordon, longest waiting first. */
  queue: z.catch(z.optional(z.array(name)), undefined),
  /** The Nodes whose turn could not be written, the latest last. */
  unwritable: z.catch(z.optional(z.array(z.object({ node: name, at: z.string(), why: z.string() }))), undefined),
});

interface LedgerContext extends Connection {
  log: Log;
}

export type Reservation = z.infer<typeof reservation>;
type LedgerState = Omit<z.infer<typeof schema>, "version">;

interface Ledger {
  stored: ConfigMap | undefined;
  /** Without what has expired. */
  state: LedgerState | "damaged" | "newer";
}

export type OpenLedger = Pick<Ledger, "stored"> & LedgerState;

/** `closed` says why it grants nothing. */
export async function openLedger(context: LedgerContext): Promise<OpenLedger | { closed: string }> {
  const { stored, state } = await readLedger(context);
  if (state === "newer") return { closed: `${TITLE} has a newer format; upgrade Drover, or delete the ledger` };
  if (state !== "damaged" && !state.closedUntil) return { stored, ...state };
  const closedUntil = state === "damaged" ? expiry(context) : state.closedUntil;
  if (state === "damaged") {
    context.log("error", `${TITLE} is damaged or missing, and is reset`, { closedUntil });
    await swap(context, stored, { reservations: [], closedUntil });
  }
  return { closed: `${TITLE} was damaged or missing, and grants nothing until ${closedUntil}` };
}

export function reservationFor(
  context: LedgerContext,
  { node, holder, kind }: { node: string; holder: string; kind: Budget["kind"] },
): Reservation {
  return { node, holder, expires: expiry(context), kind: kind === "cordon" ? undefined : kind };
}

/** For how many more bytes of reservations the ledger has room. */
export function roomIn({ reservations }: OpenLedger): number {
  return MAX_RESERVED_BYTES - JSON.stringify(reservations).length;
}

export function reservedKinds(reservations: readonly Reservation[], node: string): string[] {
  return reservations.filter((entry) => entry.node === node).map(({ kind = "cordon" }) => kind);
}

/** False if anyone has written to the ledger since it was opened. */
export function reserve(
  context: LedgerContext,
  { stored, reservations, unwritable }: OpenLedger,
  {
    more,
    takenPlaces,
    waiting,
  }: { more: Reservation[]; takenPlaces: readonly { name: string; budget: Budget }[]; waiting: string[] },
): Promise<boolean> {
  const byBudget = new Map<string, string[]>();
  for (const { name: node, budget } of takenPlaces.filter(isHardToFind).slice(0, MAX_HOLDERS))
    append(byBudget, budgetId(budget), node);
  const holders = byBudget.size > 0 ? Object.fromEntries(byBudget) : undefined;
  const queue = waiting.length > 0 ? waiting.slice(0, MAX_QUEUED) : undefined;
  return swap(context, stored, { reservations: [...reservations, ...more], holders, queue, unwritable });
}

function isHardToFind({ budget }: { budget: Budget }): boolean {
  return budget.kind === "rollout" || budget.kind === "conditional";
}

/** It only reads, and so serves a command that writes nothing. */
export async function peekAtLedger({ kube, clock }: LedgerContext): Promise<Partial<LedgerState>> {
  const state = parseLedger(textIn(await getConfigMap(kube, LEDGER_NAME)), clock.now());
  return typeof state === "string" ? {} : state;
}

/** What became of a grant's writes. */
export interface GrantOutcome {
  isDone(entry: Reservation): boolean;
  written?: ReadonlySet<string>;
  /** Why each other write failed, by the Node's name. */
  failures?: ReadonlyMap<string, string>;
}

export async function releaseReservations(
  context: LedgerContext,
  { isDone, written, failures = new Map() }: GrantOutcome,
): Promise<void> {
  try {
    await updateConfigMap(context, LEDGER_NAME, (stored) => {
      const state = parseLedger(textIn(stored), context.clock.now());
      if (typeof state === "string" || !(state.reservations.some(isDone) || failures.size > 0)) return {};
      const reservations = state.reservations.filter((entry) => !isDone(entry));
      const queue = state.queue?.filter((node) => !written?.has(node));
      const { unwritable: earlier = [] } = state;
      // Once one of them can be written to again, the cause has most likely gone for all.
      const kept = earlier.some(({ node }) => written?.has(node))
        ? []
        : earlier.filter(({ node }) => !failures.has(node));
      const at = timestamp(context.clock.now());
      const all = [...kept, ...[...failures].map(([node, why]) => ({ node, at, why: clip(why, 500) }))];
      const unwritable = all.length > 0 ? all.slice(-MAX_UNWRITABLE) : undefined;
      return {
        write: { version: VERSION, ...state, reservations, unwritable, queue: queue?.length ? queue : undefined },
      };
    });
  } catch (error) {
    context.log("warn", "cannot release a reservation; it will expire", { error: messageOf(error) });
  }
}

async function readLedger(context: LedgerContext, patient = true): Promise<Ledger> {
  const { kube, clock } = context;
  const stored = await getConfigMap(kube, LEDGER_NAME);
  if (stored) return { stored, state: parseLedger(textIn(stored), clock.now()) };
  // The manifests make the ledger with its namespace, so one without the other means that someone deleted it.
  if (await hasNamespace(kube)) {
    if (!patient) return { stored, state: "damaged" };
    // Unless the two are being made at this very moment.
    await clock.sleep(CREATION_MS);
    return readLedger(context, false);
  }
  await ignoreStatus(
    [409],
    kube.request({ method: "POST", path: PATHS.namespaces, body: { metadata: { name: await kube.home() } } }),
  );
  await swap(context, undefined, { reservations: [] });
  return readLedger(context);
}

export function parseLedger(text: string | undefined, now: number): Ledger["state"] {
  if (text === undefined) return { reservations: [] };
  const json = tryParseJson(text);
  const version = dig(json, "version");
  if (typeof version === "number" && version > VERSION) return "newer";
  const { data } = schema.safeParse(json);
  if (!data) return "damaged";
  const { reservations, closedUntil, holders, queue, unwritable } = data;
  // A time beyond any that a holder could have written would block the budget for good.
  const isPlausible = (time?: string): boolean => time === undefined || Date.parse(time) <= now + 2 * RESERVATION_MS;
  if (![closedUntil, ...reservations.map(({ expires }) => expires)].every(isPlausible)) return "damaged";
  return {
    reservations: reservations.filter(({ expires }) => Date.parse(expires) > now),
    closedUntil: closedUntil && Date.parse(closedUntil) > now ? closedUntil : undefined,
    holders,
    queue,
    unwritable,
  };
}

function swap({ kube }: LedgerContext, stored: ConfigMap | undefined, state: LedgerState): Promise<boolean> {
  return swapConfigMap(kube, LEDGER_NAME, stored, { version: VERSION, ...state });
}

function expiry({ clock }: LedgerContext): string {
  return timestamp(clock.now() + RESERVATION_MS);
}
