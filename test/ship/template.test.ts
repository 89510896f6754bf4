import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { beforeAll, describe, expect, it } from "vitest";
import { isolated, ROOT } from "../../sandbox/install.ts";
import { must, run } from "../../sandbox/processes.ts";
import { installFromConda } from "../../sandbox/programs.ts";
import { readSettings } from "../../scripts/serverless/settings.ts";
import { awsProvider } from "../../shared/aws/provider.ts";
import { loadPolicy, parsePolicy } from "../../shared/index.ts";
import { GROUPS } from "../../shared/manifests/rbac.ts";
import { METRICS } from "../../shared/telemetry/metrics.ts";
import { fixture } from "../support/builders.ts";
import { edit } from "../support/engine.ts";
import { scratchFolders } from "./support/folders.ts";
import { FUNCTIONS, packageService, SERVICE_FILES, serverless, statementsOf } from "./support/serverless.ts";
import { installCfnLint, optional } from "./support/tools.ts";

const TOPIC = "arn:aws:sns:eu-west-1:111122223333:on-call";
const ARN = (service, resource) => ({
  "Fn::Sub": `arn:\${AWS::Partition}:${service}:\${AWS::Region}:\${AWS::AccountId}:${resource}`,
});

const python = await optional("cfn-lint", installCfnLint);
const moto = await optional("moto", () =>
  installFromConda("moto", ["moto", "jsonpath-ng"], process.env, console.error),
);
const scratch = scratchFolders();
let plain: Awaited<ReturnType<typeof packageService>>;
let full: typeof plain;

beforeAll(async () => {
  const policy = scratch("examples/policy");
  writeFileSync(join(policy, "tls.key"), "not policy");
  mkdirSync(join(policy, ".private"));
  writeFileSync(join(policy, ".private", "kubeconfig.yaml"), "not policy");
  [plain, full] = await Promise.all([
    packageService(scratch(...SERVICE_FILES), { cluster: "prod" }),
    packageService(scratch(...SERVICE_FILES), {
      cluster: "Big_Cluster",
      name: "big",
      tokens: "2,3",
      logLevel: "warn",
      logRetentionDays: 7,
      reserveConcurrency: false,
      lifecycleHooks: "all",
      heartbeat: true,
      audit: true,
      eventsUrl: true,
      deckhouse: true,
      alarmTopic: TOPIC,
      subnets: "subnet-0123456789abcdef0,subnet-0123456789abcdef1",
      securityGroups: "sg-0123456789abcdef0",
      endpoint: "https://api.example.com",
      ca: "Y2E=",
      policy,
    }),
  ]);
});

const scheduleOf = (stack, name) =>
  stack.all("Events::Rule").find(({ Targets }) => Targets[0].Arn["Fn::GetAtt"][0] === stack.lambda(name).id);

function rulesFor(stack, event) {
  const matches = (pattern, value) =>
    Array.isArray(pattern)
      ? pattern.includes(value)
      : Object.entries(pattern).every(([key, inner]) => matches(inner, value?.[key]));
  return stack.all("Events::Rule").filter(({ EventPattern }) => EventPattern && matches(EventPattern, event));
}

describe("the default stack", () => {
  it.each(FUNCTIONS)("has %s alone in a small zip, for Node.js 24 on arm64", async (name) => {
    const files = await plain.zip(name);
    const path = `dist/functions/${name}.mjs`;
    expect(Object.keys(files)).toEqual([path, "dist/vendor/text.cjs"]);
    expect(files[path].equals(readFileSync(join(ROOT, path)))).toBe(true);
    // A join waits for the cold start of `admit`.
    expect(files[path].length).toBeLessThan(name === "admit" ? 350_000 : 480_000);
    expect(plain.lambda(name)).toMatchObject({
      FunctionName: `drover-prod-${name}`,
      Runtime: "nodejs24.x",
      Architectures: ["arm64"],
      Environment: { Variables: { DROVER_EKS_CLUSTER: "prod" } },
    });
    expect(plain.lambda(name).ReservedConcurrentExecutions).toBeGreaterThan(0);
  });

  it.each(FUNCTIONS)("lets %s write its own log and describe the cluster, and only interruption more", (name) => {
    const forInterruptions = [
      {
        Effect: "Allow",
        Action: ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"],
        Resource: { "Fn::GetAtt": ["InterruptionQueue", "Arn"] },
      },
      {
        Effect: "Allow",
        Action: ["autoscaling:RecordLifecycleActionHeartbeat", "autoscaling:CompleteLifecycleAction"],
        Resource: ARN("autoscaling", "autoScalingGroup:*:autoScalingGroupName/*"),
        Condition: { Null: { "aws:ResourceTag/kubernetes.io/cluster/prod": "false" } },
      },
      { Effect: "Allow", Action: ["autoscaling:DescribeTags"], Resource: "*" },
    ];
    const role = plain.target(plain.lambda(name).Role);
    expect(Object.keys(role)).toEqual(["AssumeRolePolicyDocument", "Policies"]);
    expect(role.Policies).toHaveLength(1);
    expect(statementsOf(plain, name)).toEqual([
      {
        Effect: "Allow",
        Action: ["logs:CreateLogStream", "logs:PutLogEvents"],
        Resource: ARN("logs", `log-group:/aws/lambda/drover-prod-${name}:*`),
      },
      { Effect: "Allow", Action: ["eks:DescribeCluster"], Resource: ARN("eks", "cluster/prod") },
      ...(name === "interruption" ? forInterruptions : []),
    ]);
  });

  it("maps each role to the one group that the manifests bind for it, and to no access policy", () => {
    const groups = [GROUPS.admit, GROUPS.reconcile, GROUPS.reconcile, GROUPS.interruption, GROUPS.heartbeat];
    expect(plain.all("IAM::Role")).toHaveLength(5);
    expect(FUNCTIONS.map(plain.accessEntry)).toEqual(
      groups.map((group) => ({
        id: expect.any(String),
        ClusterName: "prod",
        PrincipalArn: expect.anything(),
        KubernetesGroups: [group],
      })),
    );
  });

  it("opens admit alone to the world, with both permissions that a URL needs, and only through that URL", () => {
    const admit = { "Fn::GetAtt": [plain.lambda("admit").id, "Arn"] };
    expect(plain.all("Lambda::Url")).toMatchObject([{ AuthType: "NONE", TargetFunctionArn: admit }]);
    expect(plain.all("Lambda::Permission").filter(({ Principal }) => Principal === "*")).toMatchObject([
      { FunctionName: admit, Action: "lambda:InvokeFunctionUrl", FunctionUrlAuthType: "NONE" },
      { FunctionName: admit, Action: "lambda:InvokeFunction", InvokedViaFunctionUrl: true },
    ]);
  });

  it("holds no token, only a reference to a generated one, which admit alone gets", () => {
    expect(plain.all("SecretsManager::Secret")).toEqual([
      {
        id: "AdmitToken1",
        Name: "drover-prod/admit-token/1",
        GenerateSecretString: { PasswordLength: 43, ExcludePunctuation: true },
      },
    ]);
    expect(plain.lambda("admit").Environment.Variables.DROVER_ADMIT_TOKEN).toEqual({
      "Fn::Sub": `{{resolve:secretsmanager:\${AdmitToken1}}}`,
    });
    expect(JSON.stringify(plain.template).match(/resolve:|_TOKEN/g)).toEqual(["_TOKEN", "resolve:"]);
  });

  it("sweeps each minute, for a minute at most, and never repeats a sweep", () => {
    expect(scheduleOf(plain, "sweep")).toMatchObject({ ScheduleExpression: "rate(1 minute)", State: "ENABLED" });
    expect(plain.lambda("sweep").Timeout).toBe(60);
    const config = plain
      .all("Lambda::EventInvokeConfig")
      .find((it) => it.FunctionName.Ref === plain.lambda("sweep").id);
    expect(config.MaximumRetryAttempts).toBe(0);
  });

  it("brings an unfinished drain back for two hours, without throttling it, and then keeps the message", () => {
    const [mapping] = plain.all("Lambda::EventSourceMapping");
    const { VisibilityTimeout, RedrivePolicy } = plain.target(mapping.EventSourceArn);
    const { Timeout, ReservedConcurrentExecutions } = plain.lambda("interruption");
    expect(mapping.FunctionResponseTypes).toEqual(["ReportBatchItemFailures"]);
    expect(Timeout).toBeLessThan(VisibilityTimeout);
    expect(VisibilityTimeout * RedrivePolicy.maxReceiveCount).toBe(7200);
    expect(mapping.ScalingConfig.MaximumConcurrency).toBeLessThan(ReservedConcurrentExecutions);
    expect(plain.target(RedrivePolicy.deadLetterTargetArn).MessageRetentionPeriod).toBe(14 * 86_400);
  });

  it.each([
    "spot-interruption",
    "capacity-reservation-interruption",
    "rebalance-recommendation",
    "ec2-state-change",
    "asg-terminate-lifecycle",
    "health-scheduled-change",
  ])("routes %s to the queue, by a rule that the queue admits", (name) => {
    const event = fixture(`aws/${name}.json`);
    if (event.detail.LifecycleHookName) event.detail.LifecycleHookName = "drover";
    const rules = rulesFor(plain, event);
    expect(rules).toMatchObject([{ Targets: [{ Arn: { "Fn::GetAtt": ["InterruptionQueue", "Arn"] } }] }]);
    const [statement] = plain.all("SQS::QueuePolicy")[0].PolicyDocument.Statement;
    expect(statement.Condition.ArnEquals["aws:SourceArn"]).toContainEqual({ "Fn::GetAtt": [rules[0].id, "Arn"] });
  });

  it("keeps out of another tool's lifecycle hook, unless it is given them all", () => {
    const event = fixture("aws/asg-terminate-lifecycle.json");
    event.detail.LifecycleHookName = "save-the-logs";
    expect([rulesFor(plain, event).length, rulesFor(full, event).length]).toEqual([0, 1]);
  });

  it("alarms when the sweep's metric goes missing, and on a dead letter", () => {
    const [sweep, letters] = plain.all("CloudWatch::Alarm");
    expect(METRICS).toHaveProperty(sweep.MetricName);
    expect(sweep).toMatchObject({
      Namespace: "Drover",
      MetricName: "drover_sweeps_completed_total",
      Dimensions: [{ Name: "cluster", Value: "prod" }],
      TreatMissingData: "breaching",
    });
    expect(letters.Dimensions).toEqual([
      { Name: "QueueName", Value: { "Fn::GetAtt": ["DeadLetterQueue", "QueueName"] } },
    ]);
  });

  it("alarms when a rollout stays stalled", () => {
    const stalled = plain.all("CloudWatch::Alarm")[2];
    expect(METRICS).toHaveProperty(stalled.MetricName);
    expect(stalled).toMatchObject({
      MetricName: "drover_stalled_groups",
      Dimensions: [{ Name: "cluster", Value: "prod" }],
      ComparisonOperator: "GreaterThanThreshold",
      Threshold: 0,
    });
  });

  it("leaves every opt-in off", () => {
    expect(scheduleOf(plain, "heartbeat").State).toBe("DISABLED");
    expect(plain.all("Logs::SubscriptionFilter")).toEqual([]);
    expect(plain.all("Logs::LogGroup").map((group) => group.RetentionInDays)).toEqual([30, 30, 30, 30, 30]);
    expect(JSON.stringify(plain.template)).not.toMatch(/VpcConfig|AlarmActions|DROVER_POLICY|DROVER_EKS_ENDPOINT/);
  });
});

describe("the stack with every opt-in", () => {
  it("shares no name with another cluster's stack", () => {
    const names = ({ template }) =>
      JSON.stringify(template).match(/"(Function|LogGroup|Alarm)?Name":"[^"]*drover[^"]*"/g);
    expect(names(plain)).toHaveLength(16);
    expect(names(full).filter((name) => names(plain).includes(name))).toEqual([]);
    expect(Object.values(full.template.Outputs).filter(({ Export }) => Export)).toEqual([]);
  });

  it.each(FUNCTIONS)("gives %s the settings, the VPC and the policy", async (name) => {
    const definition = full.lambda(name);
    expect(definition.Environment.Variables).toMatchObject({
      DROVER_EKS_CLUSTER: "Big_Cluster",
      DROVER_EKS_ENDPOINT: "https://api.example.com",
      DROVER_EKS_CA: "Y2E=",
      DROVER_DECKHOUSE: "true",
      DROVER_LOG_LEVEL: "warn",
      DROVER_POLICY: ".serverless/policy.json",
    });
    expect(definition.VpcConfig).toEqual({
      SubnetIds: ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"],
      SecurityGroupIds: ["sg-0123456789abcdef0"],
    });
    expect(definition).not.toHaveProperty("ReservedConcurrentExecutions");
    const zip = await full.zip(name);
    const reader = name === "admit" ? [] : ["dist/vendor/text.cjs"];
    expect(Object.keys(zip)).toEqual([
      ".serverless/policy.json",
      definition.Handler.replace(".handler", ".mjs"),
      ...reader,
    ]);
    expect(parsePolicy(String(zip[".serverless/policy.json"]))).toMatchObject({
      groups: loadPolicy(join(ROOT, "examples/policy")).groups,
      invalid: [],
    });
  });

  it("gives admit, which has its policy with it, no way into the cluster", () => {
    expect(full.lambda("admit").Handler).toBe("dist/bundled/admit.handler");
    expect(FUNCTIONS.filter((name) => !full.accessEntry(name))).toEqual(["admit"]);
  });

  it("needs no DescribeCluster, and denies admit's code the network rights that Lambda needs", () => {
    const [logs, allowed, denied, ...rest] = statementsOf(full, "admit");
    expect([logs.Action, rest]).toEqual([["logs:CreateLogStream", "logs:PutLogEvents"], []]);
    expect(denied).toEqual({
      ...allowed,
      Effect: "Deny",
      Condition: { ArnEquals: { "lambda:SourceFunctionArn": ARN("lambda", "function:drover-big-admit") } },
    });
  });

  it("gives each URL two tokens of its own during a rotation", () => {
    const both = (id) => ({ "Fn::Sub": `{{resolve:secretsmanager:\${${id}2}}},{{resolve:secretsmanager:\${${id}3}}}` });
    expect(full.all("Lambda::Url")).toHaveLength(2);
    expect(full.lambda("admit").Environment.Variables.DROVER_ADMIT_TOKEN).toEqual(both("AdmitToken"));
    expect(full.lambda("node-event").Environment.Variables.DROVER_EVENTS_TOKEN).toEqual(both("EventsToken"));
    expect(
      full
        .all("SecretsManager::Secret")
        .map(({ Name }) => Name)
        .sort(),
    ).toEqual([
      "drover-big/admit-token/2",
      "drover-big/admit-token/3",
      "drover-big/events-token/2",
      "drover-big/events-token/3",
    ]);
  });

  it("starts the heartbeat, tells the topic, and keeps logs as long as asked", () => {
    expect(scheduleOf(full, "heartbeat").State).toBe("ENABLED");
    expect(full.lambda("heartbeat").Timeout).toBeGreaterThan(125);
    expect(full.all("CloudWatch::Alarm").map(({ AlarmActions }) => AlarmActions)).toEqual(Array(5).fill([TOPIC]));
    expect(full.all("Logs::LogGroup").map((group) => group.RetentionInDays)).toEqual([7, 7, 7, 7, 7]);
  });

  it("subscribes node-event to the cluster's audit log, with a filter that CloudWatch has room for", () => {
    const [subscription] = full.all("Logs::SubscriptionFilter");
    expect(subscription.LogGroupName).toBe("/aws/eks/Big_Cluster/cluster");
    expect(full.target(subscription.DestinationArn).FunctionName).toBe("drover-big-node-event");
    expect(subscription.FilterPattern).toMatch(/^\{ .{1,1020} \}$/);
  });
});

describe("the audit filter, read by CloudWatch's documented rules", () => {
  /** Turns each term of the pattern into true or false. What is left is &&, || and brackets, as in JavaScript. */
  function passes(event) {
    const pattern = full.all("Logs::SubscriptionFilter")[0].FilterPattern.slice(1, -1);
    const logic = pattern.replace(/\$\.([\w.]+) (NOT EXISTS|< \d+|!?= "[^"]*")/g, (_, path, test) => {
      const value = path.split(".").reduce((object, key) => object?.[key], event);
      if (test === "NOT EXISTS" || value === undefined) return test === "NOT EXISTS" && value === undefined;
      const [operator, operand] = test.replaceAll('"', "").split(" ");
      if (operator === "<") return value < Number(operand);
      return (
        (operand.endsWith("*") ? value.startsWith(operand.slice(0, -1)) : value === operand) === (operator === "=")
      );
    });
    return runInNewContext(logic);
  }

  it("passes a recorded join, edits and a delete, and not a kubelet's status or a refusal", () => {
    expect(fixture("audit/metadata.json").items.map(passes)).toEqual([true, true, false, true, false, true]);
  });

  it.each([
    [true, { objectRef: { resource: "nodegroups" } }],
    [true, { objectRef: { resource: "nodesets" } }],
    [true, { objectRef: { resource: "nodesets", subresource: "scale" } }],
    [false, { objectRef: { resource: "nodesets", subresource: "status" } }],
    [true, { objectRef: { resource: "nodeclasses" } }],
    [false, { objectRef: { resource: "leases" } }],
    [false, { objectRef: { resource: "nodeclaims" } }],
    [false, { verb: "get" }],
    [false, { userAgent: "drover/0.1.0" }],
  ])("is %s for an edit with %j", (expected, change) => {
    expect(passes({ ...fixture("audit/metadata.json").items[1], ...change })).toBe(expected);
  });
});

describe.skipIf(!python)("cfn-lint", () => {
  async function lint(file) {
    const script = `
import json, sys
from cfnlint.api import ManualArgs, lint
matches = lint(open(sys.argv[1]).read(), config=ManualArgs(regions=["eu-west-1"]))
print(json.dumps([f"{match.rule.id} {match.message}" for match in matches]))`;
    const findings = JSON.parse(await must(run(python, ["-c", script, file], { env: isolated() })));
    // osls names a function's role in DependsOn, though the reference to it says as much.
    return findings.filter((finding) => !/^W3005 '\w+Role' dependency already enforced/.test(finding));
  }

  it("finds nothing in either stack", async () => {
    expect(await Promise.all([lint(plain.file), lint(full.file)])).toEqual([[], []]);
  });

  it("does find a misspelt property", async () => {
    const file = join(scratch(), "broken.json");
    writeFileSync(file, JSON.stringify(plain.template).replace("VisibilityTimeout", "VisibilityTimout"));
    expect(await lint(file)).toContainEqual(expect.stringMatching(/^E3002 .*VisibilityTimout/));
  });
});

describe("a deploy that is asked wrongly", () => {
  it.each([
    [{}, "pass --param cluster=NAME"],
    [{ cluster: "prod", audit: "yes" }, '--param audit: "yes" will not do; write true or false'],
    [{ cluster: "prod", tokens: "1,,2" }, "--param tokens:"],
    [{ cluster: "my_cluster" }, "add --param name="],
    [{ cluster: "c".repeat(41) }, "add --param name="],
    [{ cluster: "prod", subnets: "subnet-1" }, "--param subnets and --param securityGroups go together"],
    [{ cluster: "prod", ca: "Y2E=" }, "--param endpoint and --param ca go together"],
  ])("refuses %j", (params, message) => {
    expect(() => readSettings(params)).toThrow(message);
  });

  it.each([
    ["a misspelt parameter", ["package"], { hartbeat: true }, "--param hartbeat: no such parameter"],
    ["a policy with a fault", ["package"], { policy: "typo.yaml" }, /the policy is not valid[\s\S]*typo\.yaml:\d+/],
    ["one function alone", ["deploy", "function", "-f", "admit"], {}, "goes around CloudFormation"],
  ])("stops at %s", async (_, command, params, message) => {
    const folder = scratch(...SERVICE_FILES);
    const valid = readFileSync(join(folder, "examples/policy/gpu.yaml"), "utf8");
    writeFileSync(join(folder, "typo.yaml"), valid.replace("template:", "templte:"));
    const { code, stderr } = await serverless(folder, command, { cluster: "prod", ...params });
    expect(stderr).toMatch(message);
    expect(code).toBe(1);
  });
});

it.skipIf(!moto)("brings each kind of notice through its own rules to the queue, once, in moto", async () => {
  const sample = (name, detail) => edit(fixture(`aws/${name}.json`), (event) => Object.assign(event.detail, detail));
  const wanted = [
    ...["spot-interruption", "rebalance-recommendation", "ec2-state-change", "health-scheduled-change"].map((name) =>
      sample(name),
    ),
    sample("asg-terminate-lifecycle", { LifecycleHookName: "drover" }),
    sample("capacity-reservation-interruption"),
    sample("ec2-state-change", { state: "running" }),
  ];
  const unwanted = [
    sample("ec2-state-change", { state: "pending" }),
    sample("asg-terminate-lifecycle", { LifecycleHookName: "theirs" }),
  ];
  const rules = plain
    .all("Events::Rule")
    .filter(({ Targets }) => Targets[0].Arn["Fn::GetAtt"][0] === "InterruptionQueue");
  const input = JSON.stringify({
    patterns: Object.fromEntries(rules.map(({ id, EventPattern }) => [id, EventPattern])),
    events: [...wanted, ...unwanted],
  });
  const env = isolated({
    AWS_ACCESS_KEY_ID: "dummy",
    AWS_SECRET_ACCESS_KEY: "dummy",
    AWS_DEFAULT_REGION: "us-east-1",
    HTTPS_PROXY: "http://127.0.0.1:1",
  });
  const delivered = JSON.parse(
    await must(run(join(moto, "python"), [join(ROOT, "test/ship/support/eventbridge.py")], { input, env })),
  );
  const kinds = delivered.map((bodies) => bodies.map((body) => awsProvider({}).decode(body).event).join());
  expect(kinds).toEqual([
    "interruption",
    "rebalance",
    "interruption",
    "scheduledChange",
    "interruption",
    "interruption",
    "interruption",
    "",
    "",
  ]);
});

it("serves through an HTTP API where there are no Function URLs, and ships the proxy's agents when there is one", async () => {
  const stack = await packageService(scratch(...SERVICE_FILES), {
    cluster: "prod",
    functionUrls: false,
    eventsUrl: true,
    proxy: "http://proxy.example.com:3128",
  });
  expect([stack.all("Lambda::Url"), stack.all("ApiGatewayV2::Route").map(({ RouteKey }) => RouteKey)]).toEqual([
    [],
    ["POST /admit/{token}", "POST /events"],
  ]);
  expect(stack.all("ApiGatewayV2::Integration").map(({ PayloadFormatVersion }) => PayloadFormatVersion)).toEqual([
    "2.0",
    "2.0",
  ]);
  expect([Object.keys(await stack.zip("sweep")), stack.lambda("sweep").Environment.Variables.HTTPS_PROXY]).toEqual([
    ["dist/functions/sweep.mjs", "dist/vendor/proxy.mjs", "dist/vendor/text.cjs"],
    "http://proxy.example.com:3128",
  ]);
});
