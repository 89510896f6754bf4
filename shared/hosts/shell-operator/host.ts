/** The shell-operator host: one run of a hook, from the files that it is given to the files that it writes. */

import { appendFileSync, writeFileSync } from "node:fs";
import { DroverError, messageOf } from "../../base/errors.ts";
import { type JsonObject, tryParseJson } from "../../base/json.ts";
import { readTextFile } from "../../files/files.ts";
import { createAdmit, requestIn } from "../../handlers/admission.ts";
import { reviewing } from "../../handlers/reviewing.ts";
import { sweep } from "../../handlers/sweep.ts";
import { createContext, type Runtime } from "../../reconcile/context.ts";
import { fixedPolicy } from "../../reconcile/policy-source.ts";
import { jsonLog } from "../../telemetry/log.ts";
import { createSampleBuffer } from "../../telemetry/metrics.ts";
import { createRuntime, policyReader } from "../runtime.ts";
import type { Settings, ShellOperatorPaths } from "../settings.ts";
import { type HookInput, readContexts } from "./context.ts";
import { metricOperations } from "./metrics.ts";
import { patchOperations } from "./patches.ts";

const RUN_TIME_MS = 50_000;

export async function runHook(settings: Settings): Promise<void> {
  const paths = settings.shellOperator;
  const contextPath = required(paths.bindingContext, "BINDING_CONTEXT_PATH");
  const samples = createSampleBuffer();
  const log = jsonLog((line) => process.stderr.write(line), settings.logLevel);
  const runtime = createRuntime({ settings, log, measure: samples.measure });
  let input: HookInput | undefined;
  try {
    input = readContexts(readContextFile(contextPath));
    if (input.groups && settings.policyFiles.length === 0) runtime.policySource = fixedPolicy(input.groups);
    if (input.admission) return respond(paths, await answer(runtime, input.admission));
  } catch (error) {
    // In an admission any failure, even of the metrics, refuses the Node. A run that cannot be read may be one.
    if (!paths.admissionResponse) throw error;
    log("error", "the hook failed, and allows whatever it was asked", { error: messageOf(error) });
    return respond(paths, { allowed: true });
  }

  const deadline = Date.now() + RUN_TIME_MS;
  if (input.needsSweep) {
    await sweep(runtime, { deadline });
  } else if (input.nodes.length > 0 || input.complete) {
    const operations = await patchOperations(reviewing(createContext(runtime, deadline)), input);
    if (operations.length > 0) appendLines(required(paths.patches, "KUBERNETES_PATCH_PATH"), operations);
  }
  if (paths.metrics) appendLines(paths.metrics, metricOperations(samples.take()));
}

function respond({ admissionResponse }: ShellOperatorPaths, response: JsonObject): void {
  writeFileSync(required(admissionResponse, "ADMISSION_RESPONSE_PATH"), JSON.stringify(response));
}

function required(path: string | undefined, variable: string): string {
  if (!path) throw new DroverError(`${variable} is not set; "drover hook" is for shell-operator to run`);
  return path;
}

function readContextFile(path: string): unknown[] {
  const contexts = tryParseJson(readTextFile(path));
  if (!Array.isArray(contexts))
    throw new DroverError(`${path}: is not a JSON array of binding contexts; use configVersion v1`);
  return contexts;
}

async function answer(runtime: Runtime, { type, review }: NonNullable<HookInput["admission"]>): Promise<JsonObject> {
  const request = requestIn(review);
  if (!request) return { allowed: true, warnings: ["drover: the binding context holds no AdmissionReview"] };
  if (type !== "Mutating") return { allowed: true };
  const { patch, warnings } = await createAdmit(runtime, policyReader(runtime))(request);
  return { allowed: true, patch, warnings };
}

function appendLines(path: string, documents: JsonObject[]): void {
  appendFileSync(path, documents.map((document) => `${JSON.stringify(document)}\n`).join(""));
}
