/** Follows a collection for as long as it is asked to. https://kubernetes.io/docs/reference/using-api/api-concepts/#watches */

import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { ObjectMeta } from "../api/node.ts";
import { backoff } from "../base/async.ts";
import { DroverError, messageOf } from "../base/errors.ts";
import { dig, digText } from "../base/json.ts";
import { yieldIfDue } from "../base/slices.ts";
import { rest } from "../base/waits.ts";
import { ApiError, hasStatus } from "./api-error.ts";
import type { KubeClient, Query } from "./client.ts";
import { readReply } from "./reply.ts";

/** The API server is asked to end each watch after the first, so one that outlasts the second has hung. */
const [ENDS_AFTER_S, HANGS_AFTER_S] = [45, 55];
const [LEAST_PAUSE_MS, LONGEST_PAUSE_MS] = [500, 15_000];

interface List<T> {
  metadata: { resourceVersion: string };
  items: T[];
}

export interface Watcher<T> {
  path: string;
  query?: Query;
  /** Without it, each object that exists is told of first. */
  skipsExisting?: boolean;
  onChange(object: T, isDeleted: boolean): void;
  /** The watch has begun afresh, and some changes before that may be lost. */
  onGap(): void;
  /** `undefined` says that the watch works. */
  onFault(fault: string | undefined): void;
}

/** Resolves after `signal`. */
export async function keepWatching<T extends { metadata: ObjectMeta }>(
  kube: KubeClient,
  watcher: Watcher<T>,
  signal: AbortSignal,
): Promise<void> {
  const { path, query, skipsExisting, onChange, onGap, onFault } = watcher;
  let [resourceVersion, failures, renew]: [string | undefined, number, boolean] = [undefined, 0, false];

  async function watchOnce(limit: AbortSignal): Promise<void> {
    const isAfresh = !resourceVersion;
    if (isAfresh) {
      // A watch with no version would list too, but an API server refuses that if its etcd is old.
      const list = await kube.request<List<T>>({ path, query: { ...query, limit: skipsExisting ? "1" : undefined } });
      if (!skipsExisting) for (const object of list.items) onChange(object, false);
      resourceVersion = list.metadata.resourceVersion;
    }
    const terms = { watch: "1", allowWatchBookmarks: "true", timeoutSeconds: String(ENDS_AFTER_S), resourceVersion };
    const response = await open(kube, { path, query: { ...query, ...terms } }, renew, limit);
    if (isAfresh) onGap();
    for await (const line of createInterface({ input: response }).on("error", () => {})) {
      const { type, object } = JSON.parse(line) as { type: string; object: T };
      if (type === "ERROR")
        throw new ApiError(`watch ${path}: ${digText(object, "message")}`, Number(dig(object, "code")));
      resourceVersion = object.metadata.resourceVersion;
      failures = 0;
      onFault(undefined);
      if (type !== "BOOKMARK") onChange(object, type === "DELETED");
      await yieldIfDue();
    }
    if (!response.complete) throw new DroverError(`watch ${path}: the connection was cut`);
  }

  while (!signal.aborted) {
    const limit = new AbortController();
    const end = (): void => limit.abort();
    const hang = setTimeout(end, HANGS_AFTER_S * 1000);
    signal.addEventListener("abort", end);
    try {
      await watchOnce(limit.signal);
      [failures, renew] = [0, false];
      onFault(undefined);
    } catch (error) {
      // The API server has forgotten that version, or has not reached it, as after a restore.
      if (hasStatus(error, 400, 410, 504)) resourceVersion = undefined;
      renew = hasStatus(error, 401);
      // One failure is no news: a watch is cut whenever an API server restarts.
      if (++failures > 1) onFault(limit.signal.aborted ? `watch ${path}: it hangs` : messageOf(error));
    }
    clearTimeout(hang);
    signal.removeEventListener("abort", end);
    end();
    await rest(LEAST_PAUSE_MS + backoff(failures, 100, LONGEST_PAUSE_MS), signal);
  }
}

async function open(
  kube: KubeClient,
  request: { path: string; query: Query },
  renew: boolean,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const { url, options } = await kube.locate(request, renew);
  const transport = process.getBuiltinModule(
    url.protocol === "http:" ? "node:http" : "node:https",
  ) as typeof import("node:https");
  // A later error shows on the response too, and would end the process if the request had no listener for it.
  const sent = transport.get(url, { ...options, signal }).on("error", () => {});
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  const { statusCode: status = 0, headers } = response;
  if (status === 200) return response;
  throw readReply(`watch ${request.path}`, url.origin, { status, headers, text: await text(response) });
}
