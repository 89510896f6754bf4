/**
 * What a pod asks of its Node's resources.
 * https://kubernetes.io/docs/concepts/workloads/pods/sidecar-containers/#resource-sharing-within-containers
 */

import type { Node } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import { parseQuantity } from "../../api/quantity.ts";
import { dig, digList, isObject } from "../../base/json.ts";

const POD_LEVEL = /^(cpu|memory|hugepages-.*)$/;

/** By resource. Those that the pod does not ask for are left out. */
export function requestsOf({ spec }: Pod): Map<string, number> {
  const [containers, initContainers] = [digList(spec, "containers"), digList(spec, "initContainers")];
  const lists = [...containers, ...initContainers, spec].map((holder) => dig(holder, "resources", "requests"));
  const names = new Set([...lists, dig(spec, "overhead")].flatMap((list) => (isObject(list) ? Object.keys(list) : [])));
  const requests = new Map<string, number>();
  for (const name of names) {
    const amountOf = (holder: unknown): number => parseQuantity(dig(holder, "resources", "requests", name)) || 0;
    let [sidecars, atStart] = [0, 0];
    for (const container of initContainers) {
      atStart = Math.max(atStart, sidecars + amountOf(container));
      if (dig(container, "restartPolicy") === "Always") sidecars += amountOf(container);
    }
    const running = containers.reduce((sum: number, container) => sum + amountOf(container), sidecars);
    const isPodLevel = POD_LEVEL.test(name) && dig(spec, "resources", "requests", name) !== undefined;
    const own = isPodLevel ? amountOf(spec) : Math.max(running, atStart);
    requests.set(name, inWholeUnits(name, own + (parseQuantity(dig(spec, "overhead", name)) || 0)));
  }
  return requests;
}

/** Whether the Node could hold such a pod if it were empty. A Node that reports nothing is given the benefit. */
export function isLargeEnough({ status }: Node, requests: ReadonlyMap<string, number>): boolean {
  const { allocatable } = status ?? {};
  const roomFor = (name: string): number => inWholeUnits(name, parseQuantity(dig(allocatable, name)) || 0);
  return !allocatable || [...requests].every(([name, amount]) => amount <= roomFor(name));
}

/**
 * The scheduler counts CPU in millicores, and rounds all else up to whole units. A stored quantity is never finer than a
 * thousandth, so rounding to that first drops only the error of a sum such as 0.1 + 0.2.
 */
function inWholeUnits(name: string, amount: number): number {
  const exact = Number.isInteger(amount) ? amount : Math.round(amount * 1000) / 1000;
  return name === "cpu" ? exact : Math.ceil(exact);
}
