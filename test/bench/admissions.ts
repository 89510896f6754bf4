/** Admissions a second on one HTTPS connection, beside OPA. */
import assert from "node:assert/strict";
import { Agent } from "node:https";
import jsonPatch from "fast-json-patch";
import { createAuthority, issue } from "../../sandbox/certificates.ts";
import { startServe } from "../../sandbox/install.ts";
import { freePorts, openWorkspace, waitFor } from "../../sandbox/processes.ts";
import { exchange } from "../../shared/base/http.ts";
import { JOIN, STATE } from "../support/builders.ts";
import { groups, HAS_FEATURES, POOL, reviewAt } from "./fleet.ts";
import { interleave, report, timed } from "./measure.ts";
import { peer } from "./rig.ts";

const REQUESTS = 2000;

/** It finds its group by one look-up, and makes the record, but undoes nothing and checks nothing. */
const REGO = `package system
object_in := input.request.object
name := object_in.metadata.labels["${POOL}"]
template := data.groups[name]
owned(value) := {"value": value, "group": name, "priority": 0}
record := {
  "version": 1, "held": true,
  "labels": {key: owned(value) | some key, value in template.labels},
  "annotations": {key: owned(value) | some key, value in template.annotations},
  "taints": {concat(":", [taint.key, taint.effect]): owned(taint.value) | some taint in template.taints},
}
adds(field, values) := [{"op": "add", "path": concat("/", ["/metadata", field, replace(key, "/", "~1")]), "value": value} | some key, value in values]
taints := array.concat(array.concat(object_in.spec.taints, template.taints), [{"key": "${JOIN}", "effect": "NoSchedule"}])
patch := array.concat(
  array.concat(adds("labels", template.labels), adds("annotations", object.union(template.annotations, {"${STATE}": json.marshal(record)}))),
  [{"op": "replace", "path": "/spec/taints", "value": taints}])
main := {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
  "response": {"uid": input.request.uid, "allowed": true, "patchType": "JSONPatch", "patch": base64.encode(json.marshal(patch))}}
`;

function patched(review, answer) {
  const patch = JSON.parse(atob(JSON.parse(answer).response.patch));
  const node = jsonPatch.applyPatch(structuredClone(review.request.object), patch, true).newDocument;
  node.metadata.annotations[STATE] = JSON.parse(node.metadata.annotations[STATE]);
  return node;
}

/** OPA's rule computes no label and notes no revision, so it then does less than Drover. */
function withoutFeatures(node) {
  const { labels, annotations } = node.metadata;
  const { groups: revisions, ...record } = annotations[STATE];
  assert.ok(revisions && labels["example.com/number"]);
  delete labels["example.com/number"];
  delete record.labels["example.com/number"];
  annotations[STATE] = { ...record, version: 1 };
  return node;
}

export async function admissions() {
  const workspace = openWorkspace();
  const { write } = workspace;
  const ca = await createAuthority();
  const { cert, key } = await issue(ca, "bench");
  const serving = { certFile: write("tls.crt", cert), keyFile: write("tls.key", key) };
  const [port] = await freePorts(1);
  const templates = Object.fromEntries(groups().map(({ metadata, spec }) => [metadata.name, spec.template]));
  const opaFlags = [
    "--skip-version-check",
    "--log-level=error",
    `--addr=127.0.0.1:${port}`,
    `--tls-cert-file=${serving.certFile}`,
    `--tls-private-key-file=${serving.keyFile}`,
  ];
  const opa = workspace.start("opa", await peer("opa"), [
    "run",
    "--server",
    ...opaFlags,
    write("main.rego", REGO),
    write("data.json", JSON.stringify({ groups: templates })),
  ]);
  const served = await startServe(
    { workspace, serving, kubeconfig: () => "" },
    { flags: ["-f", write("policy.json", JSON.stringify(groups()))] },
  );
  const urls = {
    drover: served.webhookUrl,
    opa: `https://127.0.0.1:${port}/`,
  };

  const agent = new Agent({ ca: ca.cert, keepAlive: true, maxSockets: 1 });
  const send = async (side, body) =>
    (await exchange(new URL(urls[side]), { method: "POST", agent, body, timeoutMs: 10_000 })).text;
  const reviews = Array.from({ length: 50 }, (_, index) => reviewAt(index));
  const bodies = reviews.map((review) => JSON.stringify(review));
  await waitFor("OPA", () => send("opa", bodies[0]), opa);
  const expected = { drover: [], opa: [] };
  for (const [index, review] of reviews.entries()) {
    for (const side of Object.keys(urls)) expected[side][index] = await send(side, bodies[index]);
    const ours = patched(review, expected.drover[index]);
    assert.deepEqual(HAS_FEATURES ? withoutFeatures(ours) : ours, patched(review, expected.opa[index]));
  }
  const load = (side) => () =>
    timed(async () => {
      for (let sent = 0; sent < REQUESTS; sent++)
        assert.equal(await send(side, bodies[sent % 50]), expected[side][sent % 50]);
    });
  const result = await interleave({ drover: load("drover"), opa: load("opa") }, { rounds: 9, warmUp: 2 });
  const rate = (side) => `${side} ${Math.round((REQUESTS * 1000) / result.median(side))}/s`;
  report(
    "Admissions a second, over OPA's",
    result.ratio("opa", "drover"),
    { atLeast: 2 },
    `${rate("drover")}, ${rate("opa")}`,
  );

  agent.destroy();
  await workspace.close();
}
