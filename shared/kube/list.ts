/** Lists in pages. Never with `resourceVersion=0`: that ignores the limit, and may answer from a stale cache. */

import { keyOf, type ObjectMeta } from "../api/node.ts";
import { compareText } from "../base/text.ts";
import { ApiError, hasStatus } from "./api-error.ts";
import type { KubeClient, Query } from "./client.ts";

const PAGE_SIZE = 250;
const MAX_RESTARTS = 5;

interface Listed {
  metadata: ObjectMeta;
}

/** A place in a list, from which a later call can carry on. */
export interface Cursor {
  /** The API server's token for the page. It expires within minutes. */
  token?: string;
  /** Items up to and including this key are done. */
  after?: string;
}

export interface Page<T> {
  items: T[];
  /** The token that fetched this page. */
  token?: string;
  /** The token of the next one, if there is more. */
  next?: string;
  remaining?: number;
}

interface ListOptions<T> {
  query?: Query;
  from?: Cursor;
  /** Keeps what matters of an item as soon as it is parsed, so that the rest is cheap to collect. */
  project?(item: T): T;
}

interface List<T> {
  items: T[] | null;
  metadata?: { continue?: string; remainingItemCount?: number };
}

/**
 * Yields each item once, even where an expired token (410) makes it start again from the top. Each page is in key order.
 * The pages need not be, since some databases behind k3s do not sort by bytes.
 */
export async function* listPages<T extends Listed>(
  kube: KubeClient,
  path: string,
  { query, from = {}, project }: ListOptions<T> = {},
): AsyncGenerator<Page<T>> {
  let { token, after } = from;
  const seen = new Set<string>();
  const fetchPage = (): Promise<List<T>> => {
    // A token from a revision that the cluster has not reached, as after a restore of etcd, gives 504 after a wait.
    const final = token && token === from.token ? [500, 504] : undefined;
    const page = kube
      .request<List<T>>({ path, query: { ...query, limit: String(PAGE_SIZE), continue: token }, final })
      .then((list) => (project ? { metadata: list.metadata, items: list.items?.map(project) ?? [] } : list));
    // The page is fetched ahead, so it may fail before anyone waits for it, or with no one left to.
    page.catch(() => {});
    return page;
  };
  let pending = fetchPage();
  for (let restarts = 0; ; ) {
    let list: List<T>;
    try {
      list = await pending;
    } catch (error) {
      // A token from a bookmark may be damaged in any way, and must not fail every sweep that reads it.
      const isSpent = token === from.token ? error instanceof ApiError : hasStatus(error, 400, 410);
      if (!token || !isSpent || ++restarts > MAX_RESTARTS) throw error;
      token = undefined;
      pending = fetchPage();
      continue;
    }
    const listed = list.items ?? [];
    const fresh = after === undefined ? listed : notDone(listed, after, !!token && token === from.token);
    // Past the cursor's place, a key that sorts before it is no sign that its item is done.
    if (fresh.length > 0 || listed.some((item) => keyOf(item) === after)) after = undefined;
    const items = fresh
      .filter((item) => seen.size < seen.add(keyOf(item)).size)
      .sort((a, b) => compareText(keyOf(a), keyOf(b)));
    const page = {
      items,
      token,
      next: list.metadata?.continue || undefined,
      remaining: list.metadata?.remainingItemCount,
    };
    if (items.length > 0) restarts = 0;
    token = page.next;
    if (token) pending = fetchPage();
    yield page;
    if (!token) return;
  }
}

/** The cursor's own page was worked through in key order. In any other, only what comes before the cursor's place is done. */
function notDone<T extends Listed>(items: readonly T[], after: string, isOwnPage: boolean): T[] {
  if (isOwnPage) return items.filter((item) => keyOf(item) > after);
  const place = items.findIndex((item) => keyOf(item) >= after);
  return place < 0 ? [] : items.slice(place).filter((item) => keyOf(item) !== after);
}

export async function listAll<T extends Listed>(kube: KubeClient, path: string, query?: Query): Promise<T[]> {
  const all: T[] = [];
  for await (const { items } of listPages<T>(kube, path, { query })) all.push(...items);
  return all;
}
