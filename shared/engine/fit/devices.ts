/**
 * Where the devices of a pod's ResourceClaims are. Drover evaluates no CEL, so it goes by a device's driver alone.
 * https://kubernetes.io/docs/concepts/scheduling-eviction/dynamic-resource-allocation/
 */

import type { Pod } from "../../api/pod.ts";
import { dig, digList, digText } from "../../base/json.ts";
import { append } from "../../base/lists.ts";
import { oncePer, oncePerKey } from "../../base/once.ts";
import type { NodeTerms, Tie } from "../model/index.ts";
import type { StockedTie, Supply } from "./stock.ts";
import { supplyOf } from "./stock.ts";
import { asText, termsOf } from "./terms.ts";

interface DeviceClaim {
  /** Any of a request's classes will do. `count` is how many devices it takes from others, at the least. */
  requests: { classes: string[]; count: number }[];
  /** `users` are the UIDs of the pods for which it is reserved. */
  allocation?: { terms?: NodeTerms; drivers: string[]; users: string[] };
}

/** Devices that the same Nodes can reach, each as `driver/pool/name`. It has no terms if every Node can. */
interface Slice {
  terms?: NodeTerms;
  devices: string[];
  /** Some of them can serve several claims at once. */
  isShared: boolean;
}

interface Offer {
  drivers: string[];
  count: number;
}

export interface Devices {
  deviceClaims: Map<string, DeviceClaim>;
  deviceClaimTemplates: Map<string, DeviceClaim>;
  /** The driver of each class that names just one. */
  drivers: Map<string, string>;
  /** By driver. */
  slices: Map<string, Slice[]>;
  takenDevices: Set<string>;
}

export function noDevices(): Devices {
  return {
    deviceClaims: new Map(),
    deviceClaimTemplates: new Map(),
    drivers: new Map(),
    slices: new Map(),
    takenDevices: new Set(),
  };
}

const ONE_DRIVER = /^\s*device\.driver\s*==\s*["']([^"']+)["']\s*(?:&&[^|?]*)?$/;

function requestsIn(spec: unknown): DeviceClaim["requests"] {
  return digList(spec, "devices", "requests").map((request) => {
    const exact = dig(request, "exactly") ?? request;
    const forms = [exact, ...digList(request, "firstAvailable")];
    return {
      classes: forms.flatMap((form) => digText(form, "deviceClassName") ?? []),
      count: dig(exact, "adminAccess") ? 0 : Number(asText(dig(exact, "count"))) || 1,
    };
  });
}

export const DEVICE_READERS = {
  deviceClaims({ deviceClaims, takenDevices }: Devices, key: string, claim: object): void {
    const allocated = dig(claim, "status", "allocation");
    const results = digList(allocated, "devices", "results");
    for (const result of results.filter((one) => !dig(one, "adminAccess")))
      takenDevices.add(["driver", "pool", "device"].map((field) => digText(result, field)).join("/"));
    const drivers = results.flatMap((result) => digText(result, "driver") ?? []);
    const users = digList(claim, "status", "reservedFor").map((user) => digText(user, "uid") ?? "");
    const allocation = allocated ? { terms: termsOf(dig(allocated, "nodeSelector")), drivers, users } : undefined;
    deviceClaims.set(key, { requests: requestsIn(dig(claim, "spec")), allocation });
  },
  deviceClaimTemplates({ deviceClaimTemplates }: Devices, key: string, template: object): void {
    deviceClaimTemplates.set(key, { requests: requestsIn(dig(template, "spec", "spec")) });
  },
  deviceClasses({ drivers }: Devices, name: string, deviceClass: object): void {
    for (const selector of digList(deviceClass, "spec", "selectors")) {
      const [, driver] = ONE_DRIVER.exec(digText(selector, "cel", "expression") ?? "") ?? [];
      if (driver) drivers.set(name, driver);
    }
  },
  deviceSlices({ slices }: Devices, _: string, slice: object): void {
    const spec = dig(slice, "spec");
    const [driver = "", pool] = [digText(spec, "driver"), digText(spec, "pool", "name")];
    function add(holder: unknown, devices: readonly unknown[]): void {
      const node = digText(holder, "nodeName");
      const byName = node ? [[{ key: "metadata.name", operator: "In", values: [node], isField: true }]] : undefined;
      append(slices, driver, {
        terms: byName ?? termsOf(dig(holder, "nodeSelector")),
        devices: devices.map((device) => [driver, pool, digText(device, "name")].join("/")),
        isShared: devices.some((device) => dig(device, "allowMultipleAllocations")),
      });
    }
    const devices = digList(spec, "devices");
    if (dig(spec, "perDeviceNodeSelection")) for (const device of devices) add(device, [device]);
    else if (devices.length > 0) add(spec, devices);
  },
};

const suppliesIn = oncePer(({ slices, takenDevices }: Devices) =>
  oncePerKey((driver): Supply => {
    const freeOf = ({ devices, isShared }: Slice): number =>
      isShared ? Infinity : devices.filter((device) => !takenDevices.has(device)).length;
    return supplyOf((slices.get(driver) ?? []).map((slice) => ({ terms: slice.terms, free: freeOf(slice) })));
  }),
);

/** For each request, the drivers of which any will do. It is absent unless some slice offers what each asks for. */
function offersFor(
  claim: DeviceClaim | undefined,
  allocated: string[] | undefined,
  known: Devices,
): Offer[] | undefined {
  const isRead = claim?.requests.every(({ classes }) => classes.every((one) => known.drivers.has(one)));
  const offers = isRead
    ? claim?.requests.map(({ classes, count }) => ({
        drivers: classes.flatMap((one) => known.drivers.get(one) ?? []),
        count,
      }))
    : allocated?.map((driver) => ({ drivers: [driver], count: 0 }));
  const isOffered = offers?.length && offers.every(({ drivers }) => drivers.some((one) => known.slices.has(one)));
  return isOffered ? offers : undefined;
}

function tieOf({ drivers, count }: Offer, name: string, known: Devices): StockedTie | [] {
  const supplies = drivers.map(suppliesIn(known));
  if (supplies.some(({ terms }) => !terms)) return [];
  const free = supplies.length === 1 && count > 0 ? supplies[0]?.free : undefined;
  const stock = free && { source: drivers.join(), each: count, free };
  return { code: "device", name, terms: supplies.flatMap(({ terms = [] }) => terms), stock };
}

/** The ties, and the first claim of which Drover cannot tell where its devices are. */
export function deviceTiesOf({ spec, status, metadata }: Pod, known: Devices): { ties: Tie[]; unseen?: string } {
  const ties: Tie[] = [];
  let unseen: string | undefined;
  const inNamespace = (name: string | undefined): string => `${metadata.namespace}/${name}`;
  for (const entry of digList(spec, "resourceClaims")) {
    const shared = digText(entry, "resourceClaimName");
    const made = digList(status, "resourceClaimStatuses").find((one) => dig(one, "name") === dig(entry, "name"));
    const claim = known.deviceClaims.get(inNamespace(shared ?? digText(made, "resourceClaimName")));
    const template = known.deviceClaimTemplates.get(inNamespace(digText(entry, "resourceClaimTemplateName")));
    const { allocation } = claim ?? {};
    const name = `its ResourceClaim ${shared ?? digText(entry, "name")}`;
    // A claim that has a name keeps its devices for as long as another pod uses it. The next pod gets any other anew.
    const isKept = shared && allocation && allocation.users.join() !== metadata.uid;
    const offers = isKept ? undefined : offersFor(template ?? claim, allocation?.drivers, known);
    if (offers) ties.push(...offers.flatMap((offer) => tieOf(offer, name, known)));
    else if (allocation?.terms) ties.push({ code: "device", name, terms: allocation.terms });
    else if (!allocation) unseen ??= name;
  }
  return { ties, unseen };
}
