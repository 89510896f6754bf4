/**
 * Where the devices of a pod's ResourceClaims are. Drover evaluates no CEL, so it goes by a device's driver alone.
 * https://kubernetes.io/docs/concepts/scheduling-eviction/dynamic-resource-allocation/
 */

import type { Pod } from "../../api/pod.ts";
import { dig, digList, digText } from "../../base/json.ts";
import { append } from "../../base/lists.ts";
import { oncePer } from "../../base/once.ts";
import type { NodeTerms, Tie } from "../model/index.ts";
import { mergeTerms, termsOf } from "./terms.ts";

interface DeviceClaim {
  /** For each request, the classes of which any will do. */
  requests: string[][];
  allocation?: { terms?: NodeTerms; drivers: string[] };
}

export interface Devices {
  deviceClaims: Map<string, DeviceClaim>;
  deviceClaimTemplates: Map<string, DeviceClaim>;
  /** The driver of each class that names just one. */
  drivers: Map<string, string>;
  /** By driver, the Nodes of each slice. A slice that serves every Node has no terms. */
  slices: Map<string, (NodeTerms | undefined)[]>;
}

export function noDevices(): Devices {
  return { deviceClaims: new Map(), deviceClaimTemplates: new Map(), drivers: new Map(), slices: new Map() };
}

const ONE_DRIVER = /^\s*device\.driver\s*==\s*["']([^"']+)["']\s*(?:&&[^|?]*)?$/;

function requestsIn(spec: unknown): string[][] {
  return digList(spec, "devices", "requests").map((request) =>
    [request, dig(request, "exactly"), ...digList(request, "firstAvailable")].flatMap(
      (form) => digText(form, "deviceClassName") ?? [],
    ),
  );
}

export const DEVICE_READERS = {
  deviceClaims({ deviceClaims }: Devices, key: string, claim: object): void {
    const allocated = dig(claim, "status", "allocation");
    const drivers = digList(allocated, "devices", "results").flatMap((result) => digText(result, "driver") ?? []);
    const allocation = allocated ? { terms: termsOf(dig(allocated, "nodeSelector")), drivers } : undefined;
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
    const devices = digList(spec, "devices");
    for (const holder of dig(spec, "perDeviceNodeSelection") ? devices : devices.slice(0, 1).map(() => spec)) {
      const node = digText(holder, "nodeName");
      const byName = node ? [[{ key: "metadata.name", operator: "In", values: [node], isField: true }]] : undefined;
      append(slices, digText(spec, "driver") ?? "", byName ?? termsOf(dig(holder, "nodeSelector")));
    }
  },
};

/** `undefined` stands for any Node. */
const nodesOf = oncePer((slices: (NodeTerms | undefined)[]) => ({
  terms: slices.includes(undefined) ? undefined : mergeTerms((slices as NodeTerms[]).flat()),
}));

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
    const byClass = (template ?? claim)?.requests.map((classes) => classes.map((one) => known.drivers.get(one)));
    const requests = byClass?.flat().every(Boolean) ? byClass : allocation?.drivers.map((driver) => [driver]);
    const offers = requests?.map((drivers) => drivers.flatMap((driver) => [known.slices.get(driver ?? "") ?? []]));
    // A claim that has a name keeps its devices for as long as any pod uses it. The next pod gets any other anew.
    const isOffered =
      !(shared && allocation) && !!offers?.length && offers.every((lists) => lists.some(({ length }) => length));
    const places = isOffered ? offers.map((lists) => lists.map((list) => nodesOf(list).terms)) : [[allocation?.terms]];
    if (!isOffered && !allocation) unseen ??= name;
    for (const any of places)
      if (!any.includes(undefined)) ties.push({ code: "device", name, terms: (any as NodeTerms[]).flat() });
  }
  return { ties, unseen };
}
