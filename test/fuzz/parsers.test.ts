/** No input makes a parser crash. `npm run bench -- parsers` checks that none takes time out of proportion. */

import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { parseLabelSelector } from "../../cli/label-selector.ts";
import { DURATION, durationMs, matchesGlob } from "../../shared/api/syntax.ts";
import { decodeNotice } from "../../shared/aws/notices.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { digText } from "../../shared/base/json.ts";
import { proxyFor } from "../../shared/base/proxy.ts";
import { planFleet } from "../../shared/engine/fleet/fleet.ts";
import { planNode } from "../../shared/engine/plan.ts";
import { decodeEnvelope } from "../../shared/events/envelope.ts";
import { messagesIn } from "../../shared/events/sqs.ts";
import { parseJsonValues } from "../../shared/files/json.ts";
import { nodesAmong } from "../../shared/files/nodes.ts";
import { parseResources } from "../../shared/files/resources.ts";
import { admitRoute } from "../../shared/hosts/routes/admit.ts";
import { readSettings } from "../../shared/hosts/settings.ts";
import { readContexts } from "../../shared/hosts/shell-operator/context.ts";
import { listNodeRows } from "../../shared/kube/node-rows.ts";
import { compilePolicy, parsePolicy } from "../../shared/policy/compile/groups.ts";
import { describePause } from "../../shared/policy/pause.ts";
import { parseBookmark } from "../../shared/store/bookmark.ts";
import { parseLedger } from "../../shared/store/ledger.ts";
import { parsePause } from "../../shared/store/pause.ts";
import { seeded } from "../support/arbitraries.ts";
import { cordonWhenBad, deckhouseGroup, fixture, group, JOIN_TAINT, STATE, sqs, taint } from "../support/builders.ts";
import { ADMIN_CREATE, applyPatch, NOW, node, policyOf } from "../support/engine.ts";

const RESOURCES = readFileSync(new URL("../fixtures/formats/resources-v1.yaml", import.meta.url), "utf8");
const EVERY_FIELD = parseResources(RESOURCES, "v1")[0].value;
const BUSY = group("gpu", {
  role: "x",
  template: { labels: { a: "1" } },
  ...cordonWhenBad({ when: { allocatable: ["cpu"], olderThan: "1s" }, drain: true }),
});
const holds = (...parts) => fc.assert(fc.asyncProperty(...parts), seeded(1000));

function pathsIn(value, bulky = ["managedFields", "images"], path = []) {
  const inner =
    typeof value === "object" && value !== null ? Object.keys(value).filter((key) => !bulky.includes(key)) : [];
  return [path, ...inner.flatMap((key) => pathsIn(value[key], bulky, [...path, key]))];
}

const ODD = [undefined, null, "", 0, [], {}, [null], { toString: 1 }, "constructor"];

function edited(document, edits) {
  const root = { document: structuredClone(document) };
  for (const [path, value] of edits) {
    const steps = ["document", ...path];
    const parent = steps.slice(0, -1).reduce((current, step) => current?.[step], root);
    if (typeof parent === "object" && parent !== null) parent[steps.at(-1)] = structuredClone(value);
  }
  return JSON.stringify(root.document) ?? "null";
}

/** A valid document with up to three of its parts replaced or removed. Random JSON alone would never get past the first check. */
function damaged(...documents) {
  const odd = fc.constantFrom(...ODD);
  return fc.constantFrom(...documents).chain((document) =>
    fc
      .array(fc.tuple(fc.constantFrom(...pathsIn(document)), fc.oneof(odd, fc.jsonValue({ maxDepth: 2 }))), {
        minLength: 1,
        maxLength: 3,
      })
      .map((edits) => edited(document, edits)),
  );
}

/** A refusal is fine, as long as it is one that was worded for a user. */
function crashOf(parse) {
  try {
    parse();
    return undefined;
  } catch (error) {
    return error instanceof DroverError || error instanceof AggregateError ? undefined : error;
  }
}

it("an AdmissionReview is refused as a whole, or allowed with a patch that applies", async () => {
  const errors = [];
  const log = (level, _, fields) => level === "error" && errors.push(fields.error);
  const policy = compilePolicy([{ value: BUSY, source: "" }]);
  const host = { settings: readSettings({}), log, measure() {} };
  const route = admitRoute(host, {
    readPolicy: { policy: async () => policy, pause: async () => ({}) },
    openWithoutToken: true,
  });
  const seen = { sent: 0, allowed: 0, patched: 0 };
  // The webhook patches an update only to mend it, or to finish a join.
  const update = fixture("admission/dry-run.json");
  for (const { spec } of [update.request.object, update.request.oldObject])
    spec.taints = [...(spec.taints ?? []), JOIN_TAINT];
  await holds(damaged(fixture("examples/admissions/1-kubelet-create.json"), update), async (body) => {
    const answer = await route.handle({
      method: "POST",
      path: "/admit",
      query: "",
      readBody: async () => body,
      deadline: Infinity,
    });
    const { response = { allowed: answer.status === 400 } } = JSON.parse(answer.body);
    expect([response.allowed, errors.splice(0).filter((error) => !error.startsWith("request."))]).toEqual([true, []]);
    seen.sent++;
    if (answer.status === 200) seen.allowed++;
    if (!response.patch) return;
    seen.patched++;
    applyPatch(JSON.parse(body).request.object, JSON.parse(Buffer.from(response.patch, "base64")));
  });
  // Most damage spares the envelope and the fields that Drover reads. A route that refused everything would pass above.
  expect(seen.allowed / seen.sent).toBeGreaterThan(0.8);
  expect(seen.patched / seen.sent).toBeGreaterThan(0.4);
});

it("event envelopes", () => {
  const watch = { type: "ADDED", object: node() };
  const cloudEvent = { specversion: "1.0", type: "dev.knative.apiserver.ref.add", data: node(), data_base64: "e30=" };
  return holds(
    damaged(fixture("audit/metadata.json"), [watch, cloudEvent], watch, { awslogs: { data: "" } }, sqs(watch)),
    async (text) => {
      expect(crashOf(() => messagesIn(JSON.parse(text)) ?? decodeEnvelope(JSON.parse(text)))).toBeUndefined();
    },
  );
});

it("cloud notices and binding contexts", () => {
  const notices = ["health-scheduled-change", "asg-terminate-lifecycle", "asg-via-sns", "ec2-state-change"].map(
    (name) => fixture(`aws/${name}.json`),
  );
  const contexts = ["synchronization", "events-batched", "mutating"].map(
    (name) => fixture(`shell-operator/${name}.json`)[0],
  );
  return holds(damaged(...notices), damaged(...contexts), async (notice, context) => {
    expect([crashOf(() => decodeNotice(notice)), crashOf(() => readContexts([JSON.parse(context)]))]).toEqual([
      undefined,
      undefined,
    ]);
  });
});

it("the record, from which one plan reaches a steady Node", () =>
  holds(damaged(fixture("formats/record-v1.json")), fc.boolean(), async (text, unschedulable) => {
    const input = { policy: policyOf(BUSY), now: NOW };
    const first = planNode({
      ...input,
      node: node({ labels: { team: "ml" }, annotations: { [STATE]: text }, unschedulable }),
    });
    expect(planNode({ ...input, node: first.node }).patch).toEqual([]);
  }));

it("the record of a rollout, under its group and after it", () =>
  holds(damaged(fixture("formats/record-v2-rollout.json")), fc.boolean(), async (text, isDeleted) => {
    const policy = isDeleted
      ? policyOf()
      : policyOf(group("gpu", { rollout: {}, template: { taints: [taint("x=1:NoExecute")] } }));
    expect(
      crashOf(() => planFleet({ nodes: [node({ annotations: { [STATE]: text } })], policy, now: NOW })),
    ).toBeUndefined();
  }));

it("the ledger and the bookmark", () =>
  holds(damaged(fixture("formats/ledger-v1.json"), fixture("formats/bookmark-v1.json")), async (text) => {
    expect(crashOf(() => [parseLedger(text, NOW.getTime()), parseBookmark(text)])).toBeUndefined();
  }));

it("policy with wrong values, which the engine can then use", () =>
  holds(
    damaged(EVERY_FIELD, deckhouseGroup("d", { nodeType: "Static", nodeTemplate: EVERY_FIELD.spec.template })),
    async (text) => {
      expect(crashOf(() => planNode({ node: node(), policy: parsePolicy(text), now: NOW }))).toBeUndefined();
    },
  ));

const LATER_FIELDS = group("g", {
  deletionPolicy: "Withdraw",
  rollout: {
    maxNodes: "10%",
    soak: "1m",
    healthy: { not: { conditions: [{ type: "X", reason: "Y*" }] } },
    topologyKey: "zone",
  },
  template: {
    labelsFrom: [
      { key: "a", fieldPath: "metadata.labels['zone']", pattern: "*-*", value: "$2" },
      { key: "b", fieldPath: "metadata.name", map: { n1: "r7" }, default: "none" },
    ],
  },
  conditionalTemplates: [
    {
      name: "c",
      when: { anyOf: [{ capacity: { memory: { min: "1Gi", max: "2G" } } }, { not: { annotations: [{ key: "k" }] } }] },
      holdFor: "2m",
      maxNodes: 1,
      template: { taints: [taint("x:NoExecute")] },
    },
  ],
  removeLabels: [{ key: "old/*" }],
  ...cordonWhenBad(
    { drain: true, priority: 1, maxMatching: "100%", whileDrained: { labels: { c: "1" } } },
    {
      uncordonWhen: { olderThan: "1s" },
      drain: { delay: "1s", pods: [{ namespaces: ["a"], action: "Wait", order: 1 }] },
    },
  ),
});

it("rollouts, conditional templates, computed labels and drain terms with wrong values", () => {
  expect(parsePolicy(JSON.stringify(LATER_FIELDS)).invalid).toEqual([]);
  const nodes = [node({ labels: { zone: "eu-1", bad: "true", "old/x": "" } })];
  return holds(damaged(LATER_FIELDS), async (text) => {
    expect(crashOf(() => planFleet({ nodes, policy: parsePolicy(text), now: NOW }))).toBeUndefined();
  });
});

it("a restored record, from which the webhook and then one plan reach a steady Node", () =>
  holds(damaged(fixture("formats/record-v1.json"), fixture("formats/record-v2-rollout.json")), async (text) => {
    const input = { policy: policyOf(BUSY), now: NOW };
    const annotations = { [STATE]: text, "drover.dev/seal": `${digText(JSON.parse(text), "uid")} n1` };
    const created = planNode({
      ...input,
      node: node({ annotations, unschedulable: true, metadata: { uid: "new" } }),
      actor: ADMIN_CREATE,
    });
    const first = planNode({ ...input, node: created.node });
    expect(planNode({ ...input, node: first.node }).patch).toEqual([]);
  }));

it("the pause, the ledger's hints and the rows of Nodes", () => {
  const table = {
    columnDefinitions: ["Name", "Status", "Age"].map((name) => ({ name })),
    rows: [{ cells: ["n1", "Ready,SchedulingDisabled", "3h5m"] }],
  };
  return holds(
    damaged(fixture("formats/pause-v1.json")),
    fc.jsonValue(),
    damaged(table),
    async (pause, holders, rows) => {
      expect(crashOf(() => describePause(parsePause(pause)))).toBeUndefined();
      expect(parseLedger(JSON.stringify({ version: 1, reservations: [], holders }), 0)).toMatchObject({
        reservations: [],
      });
      const kube = { share: (_, read) => read(kube), request: async () => JSON.parse(rows) };
      expect(((await listNodeRows(kube)) ?? []).filter(({ ageMs }) => !(ageMs >= 0))).toEqual([]);
    },
  );
});

it("NO_PROXY, quantities and field paths", () =>
  holds(
    fc.string({ unit: fc.constantFrom(..."019.:/*,[] -e'", "Gi", "::1", "10.0.0.0", "metadata.labels") }),
    fc.constantFrom("https://10.0.0.1", "https://[fd00::1]:6443", "https://api.example.com"),
    async (text, url) => {
      expect([undefined, "p"]).toContain(proxyFor(new URL(url), { https: "p", except: text }));
      const spec = {
        template: { labelsFrom: [{ key: "a", fieldPath: text }] },
        ...cordonWhenBad({ when: { capacity: { memory: { min: text } } } }),
      };
      expect(
        crashOf(() => planNode({ node: node(), policy: parsePolicy(JSON.stringify(group("g", spec))), now: NOW })),
      ).toBeUndefined();
    },
  ));

it("policy with broken YAML", () => {
  const noise = fc.string({ unit: fc.constantFrom(..."\n\t :-[]{}&*!|>'\"#%?,<a1"), maxLength: 6 });
  return holds(fc.nat(RESOURCES.length), fc.nat(20), noise, async (at, cut, text) => {
    expect(crashOf(() => parsePolicy(RESOURCES.slice(0, at) + text + RESOURCES.slice(at + cut)))).toBeUndefined();
  });
});

it("files of Nodes, which the engine can then use", () =>
  holds(
    damaged({ kind: "List", items: [{ kind: "Node", ...fixture("admission/kubectl-cordon.json").request.object }] }),
    async (text) => {
      const plan = () =>
        nodesAmong(parseResources(text, "n")).map((found) =>
          planNode({ node: found, policy: policyOf(BUSY), now: NOW }),
        );
      expect(crashOf(plan)).toBeUndefined();
    },
  ));

it("each field of a Node in turn, before and after Drover has written to it", () => {
  const { object } = fixture("admission/kubectl-cordon.json").request;
  const fresh = {
    kind: "Node",
    metadata: { ...object.metadata, labels: { zone: "eu-1", bad: "true" }, deletionTimestamp: NOW.toISOString() },
    spec: { ...object.spec, taints: [{ ...taint("y=1:NoExecute"), timeAdded: NOW.toISOString() }] },
    status: { ...object.status, volumesAttached: [{ name: "v" }], volumesInUse: ["v"] },
  };
  const crashes = [BUSY, LATER_FIELDS, EVERY_FIELD].flatMap((resource) => {
    const policy = policyOf({ ...resource, spec: { ...resource.spec, nodes: {} } });
    const plan = (text) => planFleet({ nodes: nodesAmong(parseResources(text, "n")), policy, now: NOW });
    const written = planNode({ node: fresh, policy, now: NOW }).node;
    expect(written.metadata.annotations[STATE]).toBeDefined();
    return [fresh, written].flatMap((whole) =>
      pathsIn(whole, ["images"]).flatMap((path) =>
        ODD.flatMap((value) => {
          const crash = crashOf(() => plan(edited(whole, [[path, value]])));
          return crash ? `${path.join(".")}: ${crash.message}` : [];
        }),
      ),
    );
  });
  expect([...new Set(crashes)]).toEqual([]);
});

it("JSON, which reads as JSON.parse reads it", () =>
  holds(fc.array(fc.array(fc.jsonValue()), { minLength: 1 }), async (values) => {
    const texts = values.map((value) => JSON.stringify(value));
    expect(parseJsonValues(texts.join("\n"))).toMatchObject(
      texts.map((text) => ({ value: JSON.parse(text), repeatsKey: false })),
    );
  }));

it("label selectors", () =>
  holds(
    fc.string({ unit: fc.constantFrom("a", "1", " ", ",", "=", "!", "(", ")", " in ", " notin ", "<", "/", "\0") }),
    async (text) => {
      expect(crashOf(() => parseLabelSelector(text)(new Map([["a", "1"]])))).toBeUndefined();
    },
  ));

it("globs, which match as a regular expression does", () =>
  holds(
    fc.string({ unit: fc.constantFrom(..."ab*?") }),
    fc.string({ unit: fc.constantFrom(..."ab*") }),
    async (glob, text) => {
      expect(matchesGlob(glob, text)).toBe(
        new RegExp(`^${glob.replaceAll("?", ".").replaceAll("*", ".*")}$`).test(text),
      );
    },
  ));

it("durations, which add up and always give a time that a date can hold", () =>
  holds(
    fc.nat(999),
    fc.nat(59),
    fc.nat(999),
    fc.string({ unit: fc.constantFrom(..."0199.msdh -") }),
    async (h, m, ms, text) => {
      expect(durationMs(`${h}h${m}m${ms}ms`)).toBe(h * 3_600_000 + m * 60_000 + ms);
      if (DURATION.test(text)) expect(new Date(NOW.getTime() + durationMs(text)).getTime()).not.toBeNaN();
    },
  ));
