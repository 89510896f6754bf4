/** The packaged zips, run by AWS's runtime client, against a real control plane that they reach as they would EKS. */
import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { installDrover, isWebhookAnswering } from "../../sandbox/install.ts";
import { exchange } from "../../shared/base/http.ts";
import { fixture, group, JOIN, resource, sqs, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { listen } from "../support/loopback.ts";
import { callerOf, environmentOf, signerOf } from "../support/sts.ts";
import { scratchFolders } from "./support/folders.ts";
import { startFunction, startFunctionUrl } from "./support/lambda.ts";
import { FUNCTIONS, packageService, SERVICE_FILES, statementsOf } from "./support/serverless.ts";
import { installRuntimeClient, optional } from "./support/tools.ts";

const ROLE = "node-role.kubernetes.io/worker";
const WORKERS = group("workers", { role: "worker", template: { labels: { team: "ml" } } });
const random = () => randomBytes(20).toString("hex");

const client = await optional("aws-lambda-ric", installRuntimeClient);
const scratch = scratchFolders();

describe.skipIf(!client)("on Lambda", () => {
  const keys = FUNCTIONS.map((name, index) => ({
    name,
    accessKeyId: `ASIADUMMY${index}`,
    secretAccessKey: random(),
    sessionToken: `${random()}+/=`,
  }));
  const account = { cluster: "prod", region: "eu-west-1", keys };
  const secrets = { AdmitToken1: random(), AdmitToken2: random() };
  const [aws, stacks, functions] = [{}, {}, {}];

  beforeAll(async () => {
    const build = (params) => packageService(scratch(...SERVICE_FILES), { cluster: "prod", ...params });
    [stacks.first, stacks.rotating, stacks.bundled] = await Promise.all([
      build({}),
      build({ tokens: "1,2" }),
      build({ tokens: "2", policy: "examples/policy/workers.yaml" }),
    ]);
    // What EKS does with a token: find the role that signed it, and give it the groups of its access entry.
    aws.authenticator = await listen(async ({ body }) => {
      const review = JSON.parse(body);
      const key = await signerOf(review.spec.token, account);
      const user = key && { username: key.name, groups: stacks.first.accessEntry(key.name).KubernetesGroups };
      return { body: { ...review, status: { authenticated: !!key, user } } };
    });
  });
  afterAll(() => {
    for (const server of Object.values(aws)) server.close();
  });

  const apiServerFlags = ({ write }) => {
    const config = {
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name: "eks", cluster: { server: aws.authenticator.url } }],
      contexts: [{ name: "eks", context: { cluster: "eks" } }],
      "current-context": "eks",
    };
    return [`--authentication-token-webhook-config-file=${write("authenticator.json", JSON.stringify(config))}`];
  };

  describeCluster("the packaged functions", { apiServerFlags }, (cluster) => {
    async function start(name, stack = stacks.first, key = keys.find((it) => it.name === name)) {
      const definition = stack.lambda(name);
      const resolve = (value) =>
        value["Fn::Sub"]?.replace(/\{\{resolve:secretsmanager:\$\{(\w+)\}\}\}/g, (_, id) => secrets[id]) ?? value;
      const variables = Object.entries(definition.Environment.Variables).map(([name, value]) => [name, resolve(value)]);
      const env = {
        ...Object.fromEntries(variables),
        ...environmentOf(key),
        AWS_REGION: account.region,
        AWS_ENDPOINT_URL: aws.api.url,
      };
      return startFunction({
        client,
        workspace: cluster.plane.workspace,
        definition,
        files: await stack.zip(name),
        env,
      });
    }
    const webhookUrl = (id) => `${aws.url.url}/admit/${secrets[id]}`;
    const linesOf = (name) =>
      functions[name]
        .output()
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));

    beforeAll(async () => {
      const { plane } = cluster;
      const certificateAuthority = { data: Buffer.from(plane.ca.cert).toString("base64") };
      aws.api = await listen(async (request) => {
        const service = request.url === "/clusters/prod" ? "eks" : "autoscaling";
        if (!(await callerOf(request, { ...account, service })))
          return { status: 403, body: { message: "bad signature" } };
        return service === "eks" ? { body: { cluster: { endpoint: plane.url, certificateAuthority } } } : {};
      });
      aws.url = await startFunctionUrl(() => functions.admit, plane.serving);
      for (const name of FUNCTIONS) functions[name] = await start(name);
      await installDrover(plane, ["--node-sets", "--webhook-url", webhookUrl("AdmitToken1")]);
    });

    it("admit shapes a kubelet's Node as it joins", async () => {
      await cluster.apply(WORKERS);
      await cluster.policyTakesEffect();
      const stored = await cluster.register("n1");
      expect(stored.metadata.labels.team).toBe("ml");
      expect(taintsOf(stored)).toContain(`${JOIN}:NoSchedule`);
      await expect.poll(async () => (await cluster.node("n1")).metadata.labels).toHaveProperty([ROLE]);
      expect(linesOf("admit")).toContainEqual(
        expect.objectContaining({ message: "admitted with a patch", node: "n1" }),
      );
    });

    it("sweep shapes the Nodes that were there before their group, once", async () => {
      // For a second, joins may still get the group of the test before.
      await cluster.policyTakesEffect();
      await Promise.all([cluster.join("n1"), cluster.join("n2")]);
      await cluster.apply(WORKERS);
      expect((await functions.sweep.invoke({})).nodes.map(({ name }) => name)).toEqual(["n1", "n2"]);
      for (const node of await cluster.nodes()) expect(node.metadata.labels).toMatchObject({ team: "ml", [ROLE]: "" });
      expect((await functions.sweep.invoke({})).nodes).toEqual([]);
    });

    it("node-event shapes the Node that the audit log names, and no other", async () => {
      await cluster.policyTakesEffect();
      await Promise.all([cluster.join("node-1"), cluster.join("node-2")]);
      await cluster.apply(WORKERS);
      const logEvents = [{ message: JSON.stringify(fixture("audit/metadata.json").items[0]) }];
      const data = gzipSync(JSON.stringify({ messageType: "DATA_MESSAGE", logEvents })).toString("base64");
      await functions["node-event"].invoke({ awslogs: { data } });
      expect((await cluster.nodes()).map(({ metadata }) => metadata.labels.team)).toEqual(["ml", undefined]);
    });

    it("interruption cordons a terminating instance's Node, and completes the lifecycle action", async () => {
      const notice = fixture("aws/asg-terminate-lifecycle.json");
      await cluster.join("n1", { spec: { providerID: `aws:///eu-west-1a/${notice.detail.EC2InstanceId}` } });
      expect(await functions.interruption.invoke(sqs(notice))).toEqual({ batchItemFailures: [] });
      expect(await cluster.cordoned()).toEqual(["n1"]);
      expect(aws.api.requests.at(-1).body).toContain("Action=CompleteLifecycleAction");
    });

    it("heartbeat renews the Lease of a virtual Node that the sweep made", async () => {
      await cluster.apply(
        resource("NodeClass", "remote", { virtual: { provider: "example", capacity: { cpu: "4" } } }),
        resource("NodeSet", "edge", { nodeClass: "remote", replicas: 1 }),
      );
      await functions.sweep.invoke({});
      const [{ metadata }] = await cluster.nodes();
      const renewed = () =>
        cluster.get(`/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/${metadata.name}`).then(
          (lease) => lease.spec.holderIdentity,
          () => undefined,
        );
      expect(await renewed()).toBeUndefined();
      // The call would go on for two minutes.
      const call = functions.heartbeat.invoke({}).catch(() => {});
      await expect.poll(renewed).toBe(metadata.name);
      await functions.heartbeat.stop();
      await call;
    });

    it("a sweep under admit's role can touch no Node", async () => {
      await cluster.join("n1");
      await cluster.apply(WORKERS);
      const sweep = await start("sweep", stacks.first, keys[0]);
      await expect(sweep.invoke({})).rejects.toThrow(/403 nodes is forbidden: User \\"admit\\"/);
      expect((await cluster.node("n1")).metadata.labels).not.toHaveProperty("team");
      expect(sweep.output()).not.toContain("drover_sweeps_completed_total");
    });

    it("a sweep with bundled policy follows that, and not the cluster's", async () => {
      await cluster.join("n1", { labels: { "example.com/group": "workers" } });
      await cluster.apply(WORKERS);
      await (await start("sweep", stacks.bundled)).invoke({});
      expect((await cluster.node("n1")).metadata.labels.team).toBe("platform");
    });

    it("admit with bundled policy follows that, and asks neither AWS nor the cluster", async () => {
      await cluster.apply(WORKERS);
      const review = fixture("examples/admissions/1-kubelet-create.json");
      review.request.object.metadata.labels["example.com/group"] = "workers";
      const asked = () => aws.api.requests.length + aws.authenticator.requests.length;
      const before = asked();
      const admit = await start("admit", stacks.bundled);
      const { body } = await admit.invoke({ rawPath: `/admit/${secrets.AdmitToken2}`, body: JSON.stringify(review) });
      expect(JSON.parse(atob(JSON.parse(body).response.patch))).toContainEqual({
        op: "add",
        path: "/metadata/labels/team",
        value: "platform",
      });
      expect([asked(), statementsOf(stacks.bundled, "admit").flatMap(({ Action }) => Action)]).toEqual([
        before,
        ["logs:CreateLogStream", "logs:PutLogEvents"],
      ]);
    });

    it("writes metrics in CloudWatch's embedded format, the alarm's among them", async () => {
      await cluster.join("n1");
      await functions.sweep.invoke({});
      const lines = [...linesOf("admit"), ...linesOf("sweep")].filter((line) => line._aws);
      const published = lines.flatMap(({ _aws, ...members }) => {
        expect(Number.isInteger(_aws.Timestamp) && _aws.Timestamp > Date.UTC(2020)).toBe(true);
        return _aws.CloudWatchMetrics.flatMap(({ Namespace, Dimensions, Metrics }) => {
          for (const name of Dimensions.flat()) expect(members[name]).toMatch(/^.{1,1024}$/);
          for (const { Name, Unit } of Metrics) {
            expect(Number.isFinite(members[Name])).toBe(true);
            expect(["Count", "Seconds"]).toContain(Unit);
          }
          const sets = Dimensions.map((set) => set.map((Name) => ({ Name, Value: members[Name] })));
          return Metrics.flatMap(({ Name }) => sets.map((Dimensions) => ({ Namespace, MetricName: Name, Dimensions })));
        });
      });
      const { Namespace, MetricName, Dimensions } = stacks.first.all("CloudWatch::Alarm")[0];
      expect(published).toContainEqual({ Namespace, MetricName, Dimensions });
      expect(published.map((metric) => metric.MetricName)).toContain("drover_admissions_total");
    });

    it("rotates the token without a gap, and logs no token or key on the way", async () => {
      const { plane } = cluster;
      const admits = [functions.admit, await start("admit", stacks.rotating), await start("admit", stacks.bundled)];
      const body = JSON.stringify(fixture("examples/admissions/1-kubelet-create.json"));
      const statuses = () =>
        Promise.all(
          Object.keys(secrets).map(async (id) => {
            const options = { method: "POST", body, ca: plane.ca.cert, agent: false, timeoutMs: 30_000 };
            return (await exchange(new URL(webhookUrl(id)), options)).status;
          }),
        );
      expect(await statuses()).toEqual([200, 404]);

      functions.admit = admits[1];
      expect(await statuses()).toEqual([200, 200]);
      expect(await isWebhookAnswering(plane)).toBe(true);
      await installDrover(plane, ["--node-sets", "--webhook-url", webhookUrl("AdmitToken2")]);
      await expect
        .poll(async () => (await isWebhookAnswering(plane)) && aws.url.requests.at(-1).url)
        .toContain(secrets.AdmitToken2);

      functions.admit = admits[2];
      expect(await statuses()).toEqual([404, 200]);
      expect(await isWebhookAnswering(plane)).toBe(true);

      // An event of the wrong kind is an error, which the runtime logs.
      await expect(functions.admit.invoke({ path: webhookUrl("AdmitToken2") })).rejects.toThrow("Function URL");
      const logs = [...admits, ...Object.values(functions)].map(({ output }) => output()).join("");
      const hidden = keys.flatMap(({ secretAccessKey, sessionToken }) => [secretAccessKey, sessionToken.slice(0, 40)]);
      expect(logs).toContain("admitted with a patch");
      for (const secret of [...Object.values(secrets), ...hidden, "k8s-aws-v1."]) expect(logs).not.toContain(secret);
    });
  });
});
