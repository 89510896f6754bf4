/** The ConfigMap with each group's state: what is accepted, what joins get, and how far its rollout has come. */

import * as z from "zod/mini";
import { setOrDelete } from "../api/fields.ts";
import type { Toleration } from "../api/pod.ts";
import { DroverError } from "../base/errors.ts";
import { canonicalJson, dig, digText, isObject, tryParseJson } from "../base/json.ts";
import { clip } from "../base/text.ts";
import type { Finding, RolloutState, RolloutStates } from "../engine/index.ts";
import type { KubeClient } from "../kube/client.ts";
import type { ConfigMap } from "../kube/config-map.ts";
import { swapConfigMap } from "../kube/config-map.ts";
import { ACCEPTED_NAME } from "../kube/paths.ts";
import { rolloutSchema } from "../policy/schema/rollout.ts";

const VERSION = 1;
/** A ConfigMap holds 1 MiB. */
const MAX_BYTES = 1_000_000;

const text = z.string();
const optionalNumber = z.optional(z.number());
const [optionalText, flag, texts] = [z.optional(text), z.optional(z.boolean()), z.array(text)];

export const haltReason = z.enum(["NodeStalled", "NodesFailed", "WorkloadStranded", "CannotCheck", "UpdateRefused"]);

export const findingSchema = z.lazy(() => {
  const terms = z.array(z.array(z.object({ key: text, operator: text, values: texts, isField: flag })));
  const spread = z.object({
    key: text,
    maxSkew: z.number(),
    minDomains: optionalNumber,
    ignoresAffinity: flag,
    honorsTaints: flag,
  });
  const placement = z.object({
    selector: z.array(z.tuple([text, text])),
    affinity: z.optional(terms),
    ties: z.array(
      z.object({ code: z.enum(["volume", "device", "selector"]), name: text, terms, isFirstTermEnough: flag }),
    ),
    topologyKeys: texts,
    tolerations: z.array(z.custom<Toleration>(isObject)),
    requests: z.optional(z.array(z.tuple([text, z.number()]))),
    apart: z.optional(z.object({ hostPort: optionalNumber, antiAffinity: texts, spreads: z.array(spread) })),
  });
  return z.object({
    group: text,
    namespace: text,
    kind: text,
    name: text,
    pods: z.number(),
    why: text,
    // A newer release may know more of them, and must not make a hold unreadable by that.
    code: z.optional(z.custom<Finding["code"]>((code) => typeof code === "string")),
    comparison: z.enum(["today", "tomorrow"]),
    demands: text,
    placement: z.optional(placement),
    version: optionalText,
    pod: optionalText,
    goneSince: optionalText,
    resource: optionalText,
    replicas: optionalNumber,
    homes: optionalNumber,
  });
});

export const soaksSchema = z.lazy(() => z.array(z.object({ name: text, since: text, isRemoved: flag })));

const stateSchema = z.lazy(() => {
  const pair = z.tuple([z.number(), z.number()]);
  const hold = z.object({
    edit: text,
    reason: z.enum(["WorkloadStranded", "CannotCheck", "Paused"]),
    at: optionalText,
    basis: optionalText,
    stranded: z.array(findingSchema),
    total: optionalNumber,
    why: optionalText,
    sawHomes: optionalNumber,
  });
  const terms = z.object({
    mode: z.optional(z.literal("Observe")),
    rollout: z.optional(rolloutSchema),
    deletionPolicy: z.optional(z.enum(["Orphan", "Withdraw"])),
  });
  return z.object({
    accepted: optionalText,
    isIdle: flag,
    joins: optionalText,
    finished: optionalText,
    earlier: optionalText,
    recent: z.optional(z.array(z.object({ shape: text, until: text }))),
    terms: z.optional(terms),
    isFromFiles: flag,
    hold: z.optional(hold),
    since: optionalText,
    set: optionalText,
    hasTurns: flag,
    passed: flag,
    halted: z.optional(haltReason),
    stop: z.optional(hold),
    keepsJoins: flag,
    refused: z.optional(texts),
    undone: z.optional(z.object({ edit: text, why: text })),
    failed: z.optional(z.array(z.object({ name: text, uid: text, why: optionalText }))),
    unlisted: optionalNumber,
    isInDoubt: flag,
    failureLimit: optionalNumber,
    isStopped: flag,
    exposure: z.optional(
      z.object({
        at: text,
        nodes: pair,
        minutes: pair,
        lost: z.number(),
        lastLost: texts,
        joined: z.number(),
        lastJoin: text,
      }),
    ),
    turns: z.optional(soaksSchema),
    waived: z.optional(z.object({ nodes: texts, dependents: texts })),
  });
});

export function parseState(json: unknown): RolloutState | undefined {
  return stateSchema.safeParse(json, { jitless: true }).data;
}

export interface AcceptedState {
  states: RolloutStates;
  /** About when a sweep last ran. */
  sweptAt?: string;
  /** Some group's entry could not be read. It counts as absent, and costs no other group its own. */
  isDamaged?: boolean;
}

let lastParsed: { stored: string; state: AcceptedState | undefined } | undefined;

/** `undefined` if it is absent, or damaged as a whole. */
export function parseAccepted(stored: string | undefined): AcceptedState | undefined {
  if (stored === undefined) return undefined;
  if (lastParsed?.stored === stored) return lastParsed.state;
  const json = tryParseJson(stored);
  const [version, groups] = [dig(json, "version"), dig(json, "groups")];
  if (typeof version === "number" && version > VERSION)
    throw new DroverError(`the ConfigMap ${ACCEPTED_NAME} has a newer format; upgrade Drover`);
  const entries = Object.entries(isObject(groups) ? groups : {});
  const states = new Map<string, RolloutState>();
  for (const [name, entry] of entries) setOrDelete(states, name, parseState(entry));
  const whole = { states, sweptAt: digText(json, "sweptAt"), isDamaged: states.size < entries.length };
  lastParsed = { stored, state: isObject(groups) ? whole : undefined };
  return lastParsed.state;
}

export function isSameStates(a: RolloutStates, b: RolloutStates): boolean {
  const isSame = ([name, state]: [string, RolloutState]): boolean =>
    state === b.get(name) || (b.has(name) && canonicalJson(state) === canonicalJson(b.get(name)));
  return a.size === b.size && [...a].every(isSame);
}

/** Each gives up more of what only explains, or can be found again. What is accepted or held is never given up. */
const ECONOMIES: ((state: RolloutState) => RolloutState)[] = [
  (state) => state,
  (state) => withFindings(state, (found) => found.slice(0, 4)),
  (state) =>
    withFindings(state, (found) =>
      found.slice(0, 1).map((one) => ({ ...one, placement: undefined, why: clip(one.why, 100) })),
    ),
  (state) => ({
    ...state,
    recent: undefined,
    turns: undefined,
    terms: state.terms && { ...state.terms, rollout: undefined },
    failed: state.failed?.slice(0, 50).map(({ name, uid }) => ({ name, uid })),
  }),
  (state) => withFindings({ ...state, earlier: undefined }, () => []),
];

function withFindings(state: RolloutState, cut: (found: Finding[]) => Finding[]): RolloutState {
  const [hold, stop] = [state.hold, state.stop].map((one) => one && { ...one, stranded: cut(one.stranded) });
  return { ...state, hold, stop: stop?.stranded.length === 0 ? state.stop : stop };
}

/** The states as they can be stored. */
export function fitStates(states: RolloutStates): RolloutStates {
  let fitted = states;
  for (const economy of ECONOMIES) {
    fitted = new Map([...fitted].map(([name, state]) => [name, economy(state)]));
    if (Buffer.byteLength(JSON.stringify([...fitted])) <= MAX_BYTES) return fitted;
  }
  throw new DroverError(
    `the state of ${states.size} groups does not fit in the ConfigMap ${ACCEPTED_NAME}; use fewer groups`,
  );
}

/** A compare-and-swap: false if someone has written since `current` was read. */
export function swapAccepted(
  kube: KubeClient,
  current: ConfigMap | undefined,
  { states, sweptAt }: AcceptedState,
): Promise<boolean> {
  return swapConfigMap(kube, ACCEPTED_NAME, current, { version: VERSION, sweptAt, groups: Object.fromEntries(states) });
}
