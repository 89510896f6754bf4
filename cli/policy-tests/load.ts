/** Finds PolicyTests, and reads the files that they name. */

import { dirname, isAbsolute, join } from "node:path";
import { DroverError } from "../../shared/base/errors.ts";
import { formatFault } from "../../shared/base/fault.ts";
import { dig, digText } from "../../shared/base/json.ts";
import { findFiles, readTextFile } from "../../shared/files/files.ts";
import type { Resource } from "../../shared/files/resources.ts";
import { checkResource, faultAt } from "../../shared/policy/compile/check.ts";
import { readPolicyFile } from "../../shared/policy/compile/files.ts";
import { assemblePolicy, compileGroups } from "../../shared/policy/compile/groups.ts";
import { categorize, checkType } from "../../shared/policy/compile/kinds.ts";
import { compileRequests } from "../../shared/policy/compile/requests.ts";
import type { Policy } from "../../shared/policy/policy.ts";
import { describeFaults } from "../../shared/policy/policy.ts";
import type { MaintenanceRequest } from "../../shared/policy/requests.ts";
import type { PolicyTestSpec } from "../../shared/policy/schema/policy-test.ts";
import { policyTestSpec } from "../../shared/policy/schema/policy-test.ts";
import { describeRequestFaults } from "../../shared/reconcile/requests.ts";
import type { FleetSnapshot } from "../snapshot.ts";
import { readSnapshotFiles } from "../snapshot.ts";

export interface PolicyTest {
  name: string;
  source: string;
  /** These two are absent if the test has faults. */
  resource?: Resource;
  spec?: PolicyTestSpec;
  faults: string[];
}

export interface TestPolicy {
  policy: Policy;
  requests: readonly MaintenanceRequest[];
}

/** A folder may hold policies and snapshots too. What may be meant as a test is never passed over in silence. */
export function findTests(paths: readonly string[]): PolicyTest[] {
  return findFiles(paths).flatMap((file): PolicyTest[] => {
    const { path: source, isPipe } = file;
    try {
      const isNamed = isPipe || paths.includes(source);
      if (!isNamed && !/policy\W?test|\bsteps["']?\s*:/i.test(readTextFile(source))) return [];
      const tests = readPolicyFile(file).filter(isMeantAsTest).map(checkTest);
      if (tests.length > 0 || !isNamed || paths.length > 1) return tests;
      throw new DroverError(`${source}: holds no PolicyTest; check the path`);
    } catch (error) {
      if (!(error instanceof DroverError)) throw error;
      return [{ name: source, source, faults: [error.message] }];
    }
  });
}

function isMeantAsTest(resource: Resource): boolean {
  const isOurs =
    digText(resource.value, "apiVersion")?.includes("drover") && dig(resource.value, "spec", "steps") !== undefined;
  return isOurs || (resource.value.kind !== undefined && categorize(resource) === "test");
}

function checkTest(resource: Resource): PolicyTest {
  const { source, value } = resource;
  const checked = checkResource(resource, policyTestSpec);
  const wrongKind =
    value.kind === "PolicyTest" ? checkType(resource) : [faultAt(resource, ["kind"], "write PolicyTest")];
  const faults = [...wrongKind, ...checked.faults].map(formatFault);
  const name = digText(value, "metadata", "name") ?? source;
  return faults.length > 0 ? { name, source, faults } : { name, source, resource, spec: checked.spec, faults };
}

/** Many tests name the same files, so each set of them is read once. */
export interface Loader {
  policy(source: string, paths: readonly string[]): TestPolicy;
  fleet(source: string, paths: readonly string[]): FleetSnapshot;
}

export function createLoader(): Loader {
  function cached<T>(read: (paths: string[]) => T): (source: string, paths: readonly string[]) => T {
    const known = new Map<string, T>();
    return (source, given) => {
      // A test that was written on Windows has to run on Linux too.
      const paths = given
        .map((path) => path.replaceAll("\\", "/"))
        .map((path) => (isAbsolute(path) ? path : join(dirname(source), path)));
      const id = paths.join("\0");
      if (!known.has(id)) known.set(id, read(paths));
      return known.get(id) as T;
    };
  }
  return { policy: cached(readTestPolicy), fleet: cached(readTestFleet) };
}

/** A test must not pass because the pod that would fail it has been left out. */
function readTestFleet(paths: readonly string[]): FleetSnapshot {
  return readSnapshotFiles(paths, {
    onFault(fault) {
      throw new DroverError(fault);
    },
  });
}

function readTestPolicy(paths: readonly string[]): TestPolicy {
  const resources = findFiles(paths).flatMap(readPolicyFile);
  const policy = assemblePolicy(compileGroups(resources));
  const requests = compileRequests(resources.filter((resource) => categorize(resource) === "request"));
  const faults = [...describeFaults(policy), ...describeRequestFaults(requests)];
  if (faults.length > 0) throw new AggregateError(faults.map((fault) => new DroverError(fault)));
  return { policy, requests: requests.valid };
}
