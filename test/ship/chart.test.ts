import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load, loadAll } from "js-yaml";
import { describe, expect, it } from "vitest";
import { unpackPackages } from "../../sandbox/debian.ts";
import { drover, isolated, ROOT } from "../../sandbox/install.ts";
import { installHelm } from "../../sandbox/kubelets/tools.ts";
import { must, run } from "../../sandbox/processes.ts";
import { installFromConda } from "../../sandbox/programs.ts";
import { chartTemplates } from "../../scripts/chart.ts";
import { VERSION } from "../../shared/base/version.ts";
import { labelsOf, METRICS } from "../../shared/telemetry/metrics.ts";
import { scratch } from "../support/scratch.ts";
import { optional } from "./support/tools.ts";

const CHART = join(ROOT, "charts/drover");
const install = (what, find) => optional(what, () => find(process.env, console.error));
const helm = await install("Helm", installHelm);
const prometheus = await install("promtool", (...how) => unpackPackages("prometheus", ["prometheus"], ...how));
const actionlint = await install("actionlint", (...how) => installFromConda("actionlint", ["actionlint=1.7"], ...how));
const { dir, write } = scratch();

const template = (...values) =>
  run(
    helm,
    [
      "template",
      "drover",
      CHART,
      "--namespace=elsewhere",
      "--kube-version=1.34.0",
      ...values.map((value) => `--set=${value}`),
    ],
    { env: isolated({ HOME: dir }) },
  );
const objectsOf = async (...values) => loadAll(await must(template(...values))).filter(Boolean);
const idOf = ({ kind, metadata }) => `${kind} ${metadata.namespace ?? ""}/${metadata.name}`;
const HOOK_URL = "https://drover.example.com/admit/token";

it("has templates that are as `npm run chart` writes them, and the package's version", () => {
  for (const [name, text] of Object.entries(chartTemplates()))
    expect(readFileSync(join(CHART, "templates", name), "utf8") === text, name).toBe(true);
  expect(load(readFileSync(join(CHART, "Chart.yaml"), "utf8"))).toMatchObject({
    version: VERSION,
    appVersion: VERSION,
  });
});

describe.skipIf(!helm)("the chart", () => {
  it.each([
    [[], []],
    [
      ["nodeSets=true", "deckhouse=true", "guard=deny", "dependents={gateways.example.com}"],
      ["--node-sets", "--deckhouse", "--guard=deny", "--dependents=gateways.example.com"],
    ],
  ])("with %j holds what `drover manifests` prints", async (values, flags) => {
    const printed = loadAll(
      await must(drover(["manifests", "--namespace=elsewhere", `--webhook-url=${HOOK_URL}`, ...flags])),
    );
    const underChartsName = (object) =>
      object.webhooks ? { ...object, metadata: { ...object.metadata, name: "drover-external" } } : object;
    const bare = (objects) =>
      Object.fromEntries(
        objects.map(({ metadata: { annotations: _, ...metadata }, ...rest }) => [
          idOf({ ...rest, metadata }),
          { metadata, ...rest },
        ]),
      );
    expect(bare(await objectsOf("mode=external", `external.webhookUrl=${HOOK_URL}`, ...values))).toEqual(
      bare(printed.filter(({ kind }) => kind !== "Namespace").map(underChartsName)),
    );
  });

  it("gives the same text every time, with no secret, no other namespace, and CRDs that stay", async () => {
    const text = await must(template());
    expect([text === (await must(template())), /kind: Secret|PRIVATE KEY|caBundle:|drover-system/.test(text)]).toEqual([
      true,
      false,
    ]);
    const crds = (await objectsOf()).filter(({ kind }) => kind === "CustomResourceDefinition");
    expect(crds.map(({ metadata }) => metadata.annotations["helm.sh/resource-policy"])).toEqual([
      "keep",
      "keep",
      "keep",
      "keep",
    ]);
  });

  it.each([
    [[], "Deployment MutatingWebhookConfiguration Service"],
    [["mode=cronjob", "monitoring.prometheusRule=true"], "CronJob PrometheusRule"],
    [["mode=external"], ""],
    [
      ["webhook.certManager.enabled=true", "monitoring.serviceMonitor=true", "monitoring.prometheusRule=true"],
      "Certificate Deployment Issuer MutatingWebhookConfiguration PrometheusRule Service ServiceMonitor",
    ],
  ])("with %j installs %j", async (values, kinds) => {
    const found = (await objectsOf(...values))
      .map(({ kind }) => kind)
      .filter((kind) =>
        /^(Deployment|CronJob|Service(Monitor)?|Mutating.*|Certificate|Issuer|PrometheusRule)$/.test(kind),
      );
    expect(found.sort().join(" ")).toBe(kinds);
  });

  it("lets cert-manager fill the bundle, in place of the right to patch the webhook", async () => {
    const objects = await objectsOf("webhook.certManager.enabled=true");
    expect(objects.find(({ kind }) => kind.startsWith("Mutating")).metadata.annotations).toEqual({
      "cert-manager.io/inject-ca-from": "elsewhere/drover",
    });
    expect(objects.map(idOf)).not.toContain("ClusterRole /drover-certificate");
  });

  it("grants get, and nothing more, on what readObjects names", async () => {
    const objects = await objectsOf(
      "readObjects[0].apiGroups={apps},readObjects[0].resources={deployments},readObjects[0].verbs={list}",
    );
    const [role, binding] = objects.filter(({ metadata }) => metadata.name === "drover-read-objects");
    expect([role.rules, binding.subjects.at(-1)]).toEqual([
      [{ apiGroups: ["apps"], resources: ["deployments"], verbs: ["get"] }],
      { kind: "ServiceAccount", name: "drover", namespace: "elsewhere" },
    ]);
  });

  it.each([
    ["readObjects[0].apiGroups={*},readObjects[0].resources={secrets}", "reads no Secret"],
    ["dependents={secrets}", "dependents"],
    ["dependents={*.*}", "dependents"],
    ["dependents={secrets.}", "dependents"],
    ["mode=daemon", "mode"],
    ["karpenter=maybe", "karpenter"],
    ["affinity.nodeAfinity.x=1", "nodeAfinity"],
    ["webhook.replicas=0", "replicas"],
    ["webhook.port=70000", "port"],
    ["webhook.port=10250,webhook.hostNetwork=true", "the kubelet's 10250"],
    ["webhook.port=443,webhook.hostNetwork=true", "below 1024"],
    ["mode=null", "mode"],
    ["image.repository=registry.example.com:5000/drover:1", "repository"],
    ["image.tag=sha256:abcd", "tag"],
    ["webhook.certificateLifetime=0m5s", "certificateLifetime"],
    ["webhook.certManager.issuerRef.kind=ClusterIssuer", "name"],
    ["webhook.sweepInterval=often", "sweepInterval"],
    ["webhook.replica=3", "replica"],
    ["cronjob.schedule=hourly", "schedule"],
    ["mode=external,external.webhookUrl=https://host/admit/", "webhookUrl"],
    [`external.webhookUrl=${HOOK_URL}`, "external.webhookUrl"],
    ["mode=cronjob,monitoring.serviceMonitor=true", "monitoring.serviceMonitor"],
  ])("refuses %s, by name", async (value, name) => {
    expect(await template(value)).toMatchObject({ code: 1, stderr: expect.stringContaining(name) });
  });
});

describe.skipIf(!prometheus)("monitoring", () => {
  const promtool = (...args) => run(join(prometheus, "usr/bin/promtool"), args);
  const rulesOf = (mode) => load(readFileSync(join(CHART, `files/alerts-${mode}.yaml`), "utf8")).groups[0].rules;
  const queries = JSON.parse(readFileSync(join(CHART, "files/dashboard.json"), "utf8")).panels.flatMap(({ targets }) =>
    targets.map(({ expr }) => expr),
  );
  const GROUP = { group: "gpu" };
  /** Each alert's series, with a sample a minute: when all is well, and when it is not. */
  const CASES = [
    ["webhook", "DroverSweepStopped", "drover_last_complete_sweep_timestamp_seconds", "0+60x300", "0+0x300"],
    [
      "cronjob",
      "DroverSweepStopped",
      'kube_cronjob_status_last_successful_time{cronjob="drover-sweep"}',
      "0+60x300",
      "0+0x300",
    ],
    ["webhook", "DroverWebhookFailing", 'drover_admissions_total{outcome="error"}', "3+0x300", "0+1x300"],
    [
      "webhook",
      "DroverWebhookFailing",
      'apiserver_admission_webhook_fail_open_count{name="nodes.drover.dev"}',
      "3+0x300",
      "0+1x300",
    ],
    ["webhook", "DroverGroupInvalid", 'drover_group_invalid{group="gpu"}', "0+0x300", "1+0x300", GROUP],
    ["webhook", "DroverJoinHeld", "drover_held_joins", "0+0x290 2+0x10", "1+0x300"],
    ["webhook", "DroverDrainStuck", "drover_blocked_drains", "0+0x290 1+0x10", "1+0x300"],
    ["webhook", "DroverRolloutStalled", 'drover_group_stalled{group="gpu"}', "0+0x300", "1+0x300", GROUP],
    ["webhook", "DroverPodsBlocked", 'drover_blocked_pods{group="gpu"}', "0+0x298 3+0x1", "0+0x295 3+0x4", GROUP],
    ["webhook", "DroverNodeStaysDrained", "drover_longest_drained_seconds", "0+20x300", "0+60x300"],
    ["webhook", "DroverMaintenanceStalled", "drover_stalled_maintenances", "0+0x290 1+0x10", "1+0x300"],
    ["webhook", "DroverOrphans", "drover_orphaned_nodes", "0+0x300", "4+0x300"],
    ["webhook", "DroverPauseForgotten", "drover_paused", "0+0x200 1+0x100", "1+0x300"],
  ];

  it.each(CASES)(
    "in the mode %s, %s fires on %s, and only then",
    async (mode, alertname, series, well, ill, labels = {}) => {
      const rule = rulesOf(mode).find(({ alert }) => alert === alertname);
      const exp_annotations = JSON.parse(JSON.stringify(rule.annotations).replaceAll("{{ $labels.group }}", "gpu"));
      const test = (values, exp_alerts) => ({
        interval: "1m",
        input_series: [{ series, values }],
        alert_rule_test: [{ eval_time: "5h", alertname, exp_alerts }],
      });
      const tests = [test(well, []), test(ill, [{ exp_labels: { ...rule.labels, ...labels }, exp_annotations }])];
      const result = await promtool(
        "test",
        "rules",
        write("test.json", { rule_files: [join(CHART, `files/alerts-${mode}.yaml`)], tests }),
      );
      expect([result, rule.annotations.remedy]).toMatchObject([{ code: 0 }, expect.stringContaining("drover")]);
    },
  );

  it("tests every alert, and asks only for metrics and labels that Drover has", async () => {
    expect(new Set(CASES.map(([, alert]) => alert))).toEqual(new Set(rulesOf("webhook").map(({ alert }) => alert)));
    const rules = queries.map((expr, index) => ({ record: `panel${index}`, expr }));
    expect(await promtool("check", "rules", write("panels.json", { groups: [{ name: "g", rules }] }))).toMatchObject({
      code: 0,
    });
    for (const query of [...queries, ...rulesOf("webhook").map(({ expr }) => expr)]) {
      const [, name, selector = ""] = /(drover_\w+?)(?:_bucket)?(?:\{(.*?)\}|\W)/.exec(query);
      const used = [...(selector.match(/\w+(?==)/g) ?? []), ...(/by \((.*?)\)/.exec(query)?.[1].split(", ") ?? [])];
      expect([Object.keys(METRICS), [...labelsOf(name), "le"]]).toEqual([
        expect.arrayContaining([name]),
        expect.arrayContaining(used),
      ]);
    }
  });
});

it.skipIf(!actionlint)("has workflows that pass actionlint", async () => {
  const files = readdirSync(".github/workflows").map((name) => `.github/workflows/${name}`);
  files.push("examples/pull-request/workflow.yaml");
  expect(await run(join(actionlint, "actionlint"), files)).toMatchObject({ code: 0, stdout: "" });
});
