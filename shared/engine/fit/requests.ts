/**
 * What a pod asks of its Node's resources.
 * https://kubernetes.io/docs/concepts/workloads/pods/sidecar-containers/#resource-sharing-within-containers
 */

import type { Node } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import { parseQuantity } from "../../api/quantity.ts";
import { dig, digList, isObject } from "../../base/json.ts";

import type { Amounts } from "../model/index.ts";

const POD_LEVEL = /^(cpu|memory|hugepages-.*)$/;

/** Whether it is a device, or another resource that is no part of Kubernetes. */
export function isExtended(resource: string): boolean {
  return resource.includes("/");
}

/** A limit stands for a request that is left out. The API server fills that in on a pod, and not in a template. */
function askedBy(container: unknown, name: string): unknown {
  return dig(container, "resources", "requests", name) ?? dig(container, "resources", "limits", name);
}

/** By resource. Those that the pod does not ask for are left out. */
export function requestsOf({ spec }: Pod): Map<string, number> {
  const [containers, initContainers] = [digList(spec, "containers"), digList(spec, "initContainers")];
  const lists = [...containers, ...initContainers, spec].flatMap((holder) =>
    ["requests", "limits"].map((list) => dig(holder, "resources", list)),
  );
  const names = new Set([...lists, dig(spec, "overhead")].flatMap((list) => (isObject(list) ? Object.keys(list) : [])));
  const requests = new Map<string, number>();
  for (const name of names) {
    const amountOf = (holder: unknown): number => parseQuantity(askedBy(holder, name)) || 0;
    let [sidecars, atStart] = [0, 0];
    for (const container of initContainers) {
      atStart = Math.max(atStart, sidecars + amountOf(container));
      if (dig(container, "restartPolicy") === "Always") sidecars += amountOf(container);
    }
    const running = containers.reduce((sum: number, container) => sum + amountOf(container), sidecars);
    const isPodLevel = POD_LEVEL.test(name) && dig(spec, "resources", "requests", name) !== undefined;
    const own = isPodLevel ? amountOf(spec) : Math.max(running, atStart);
    const amount = inWholeUnits(name, own + (parseQuantity(dig(spec, "overhead", name)) || 0));
    if (amount > 0) requests.set(name, amount);
  }
  return requests;
}

/** What the Node has for pods when it is empty. A device counts even while it is unhealthy. */
export function allocatableOf({ status: { allocatable, capacity } = {} }: Node): Amounts | undefined {
  if (!isObject(allocatable)) return undefined;
  const amountOf = (name: string): number =>
    Math.max(parseQuantity(allocatable[name]) || 0, (isExtended(name) && parseQuantity(dig(capacity, name))) || 0);
  return new Map(Object.keys(allocatable).map((name) => [name, inWholeUnits(name, amountOf(name))]));
}

/** Sums of millicores are not exact. */
export const TOLERANCE = 1e-6;

export function isLess(amount: number, other: number): boolean {
  return amount + TOLERANCE < other;
}

export function formatAmount(resource: string, amount: number): string {
  const isBytes = /^(memory|ephemeral-storage|hugepages-)/.test(resource);
  return `${isBytes ? `${Math.round(amount / 2 ** 20)}Mi` : Number(amount.toFixed(3))} ${resource}`;
}

/**
 * The scheduler counts CPU in millicores, and rounds all else up to whole units. A stored quantity is never finer than a
 * thousandth, so rounding to that first drops only the error of a sum such as 0.1 + 0.2.
 */
function inWholeUnits(name: string, amount: number): number {
  const exact = Number.isInteger(amount) ? amount : Math.round(amount * 1000) / 1000;
  return name === "cpu" ? exact : Math.ceil(exact);
}
