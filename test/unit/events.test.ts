import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { decodeNotice } from "../../shared/aws/notices.ts";
import { decodeEnvelope, parseBody } from "../../shared/events/envelope.ts";
import { fixture } from "../support/builders.ts";

const named = (envelope, headers) => decodeEnvelope(envelope, headers).hints.map(({ kind, name }) => `${kind}/${name}`);
const logs = (batch) => ({
  awslogs: { data: gzipSync(Buffer.isBuffer(batch) ? batch : JSON.stringify(batch)).toString("base64") },
});
const NODE = { apiVersion: "v1", kind: "Node", metadata: { name: "n1" } };

describe("audit events", () => {
  it.each(["metadata", "requestresponse"])("at the level %s skip the dry run and the refused request", (level) => {
    const { items } = fixture(`audit/${level}.json`);
    expect(items.map((item) => named({ kind: "EventList", items: [item] }).length)).toEqual([1, 1, 1, 0, 0, 1]);
  });

  it.each([
    [{ requestURI: "/api/v1/nodes/n1?fieldManager=drover&timeout=10s" }, []],
    [{ requestURI: "/api/v1/nodes/n1?fieldManager=drover-ui" }, ["Node/n1"]],
    [{ stage: "RequestReceived" }, []],
    [{ verb: "get" }, []],
    [{ objectRef: { resource: "nodes", apiGroup: "longhorn.io", name: "n1" } }, []],
    [{ objectRef: { resource: "nodes" }, responseObject: NODE }, ["Node/n1"]],
    [{ objectRef: { resource: "nodegroups", apiGroup: "drover.dev", name: "g" } }, ["NodeGroup/g"]],
    [{ objectRef: { resource: "nodegroups", apiGroup: "drover.dev", name: "g", subresource: "status" } }, []],
    [{ objectRef: { resource: "nodesets", apiGroup: "drover.dev", name: "s", subresource: "scale" } }, ["NodeSet/s"]],
    [{ verb: "create", objectRef: { resource: "nodesets", apiGroup: "drover.dev" } }, ["NodeSet/unnamed"]],
  ])("%j gives %j", (fields, hints) => {
    expect(named({ verb: "patch", objectRef: { resource: "nodes", name: "n1" }, ...fields })).toEqual(hints);
  });
});

describe("envelopes", () => {
  const type = "dev.knative.apiserver.resource.update";

  it("are recognised by their shape", () => {
    const stream = [{ type: "ADDED", object: NODE }, { type: "BOOKMARK" }]
      .map((event) => JSON.stringify(event))
      .join("\n");
    const pod = { kind: "Pod", metadata: { name: "p" }, spec: { nodeName: "n1" } };
    for (const envelope of [
      parseBody(stream),
      { type: "MODIFIED", object: pod },
      { specversion: "1.0", type, data: NODE },
      [{ specversion: "1.0", type, data_base64: btoa(JSON.stringify(NODE)) }],
    ]) {
      expect(named(envelope)).toEqual(["Node/n1"]);
    }
    expect(named(NODE, { "ce-type": type })).toEqual(["Node/n1"]);
    expect(named(logs({ messageType: "CONTROL_MESSAGE", logEvents: [{ message: "health check" }] }))).toEqual([]);
  });

  it("lose only the record that is bad", () => {
    const batch = [
      { type: "ADDED", object: { metadata: { name: "../secrets" } } },
      null,
      { type: "ADDED", object: NODE },
    ];
    expect(decodeEnvelope(batch)).toEqual({
      hints: [{ kind: "Node", name: "n1" }],
      problems: [
        'batch[0]: "../secrets" cannot be the name of a Node',
        expect.stringContaining("batch[1]: unknown event envelope"),
      ],
    });
  });

  it.each([
    [{}, "send Kubernetes watch events, an audit EventList, a CloudWatch Logs subscription"],
    [[1, 2], "unknown event envelope"],
    [fixture("aws/spot-interruption.json"), "unknown event envelope"],
    [{ specversion: "1.0", type: "com.example.other", data: NODE }, "is not accepted"],
    [{ awslogs: { data: "AAAA" } }, "is not gzip"],
    [logs(Buffer.alloc(33 * 1024 * 1024)), "unpacks to more than the limit of 32 MiB"],
  ])("that are unknown get a clear error (%#)", (envelope, message) => {
    expect(() => decodeEnvelope(envelope)).toThrow(message);
  });
});

describe("cloud notices", () => {
  const decode = (name, detail) => {
    const message = fixture(`aws/${name}.json`);
    return decodeNotice(JSON.stringify({ ...message, detail: { ...message.detail, ...detail } }));
  };

  it("name every instance of a Health event once", () => {
    expect(decode("health-scheduled-change")).toMatchObject({
      event: "scheduledChange",
      instanceIds: ["i-0aaaa1111bbbb2222", "i-0cccc3333dddd4444"],
      endsAt: Date.UTC(2026, 10, 17, 10),
    });
  });

  const [A, B] = ["i-0aaaa1111bbbb2222", "i-0cccc3333dddd4444"];
  const affectedEntities = [
    { entityValue: `arn:aws:ec2:us-east-1:111122223333:instance/${A}`, status: "RESOLVED" },
    { entityValue: B, status: "PENDING" },
  ];

  it.each([
    ["ec2-state-change", { state: "running" }, [], [A]],
    ["health-scheduled-change", { statusCode: "closed" }, [], [A, B]],
    ["health-scheduled-change", { affectedEntities }, [B], [A]],
  ])("call off what %s with %j says is over", (name, detail, instanceIds, calledOff) => {
    expect(decode(name, detail)).toMatchObject({ instanceIds, calledOff });
  });

  it.each([
    ["2026-11-03T10:10:00Z", 600],
    ["2036-11-03T10:00:00Z", 3600],
    ["2026-11-03T09:00:00Z", 120],
    ["soon", 120],
  ])("give an instance whose Capacity Reservation ends at %s another %d s", (time, seconds) => {
    const notice = decode("capacity-reservation-interruption", { "instance-termination-time": time });
    expect(notice).toMatchObject({ event: "interruption", instanceIds: [A], graceMs: seconds * 1000 });
  });

  it.each([
    ["ec2-state-change", { state: "pending" }],
    ["health-scheduled-change", { service: "RDS" }],
    ["asg-terminate-lifecycle", { LifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" }],
  ])("ask for nothing in %s with %j", (name, detail) => {
    expect(decode(name, detail)).toBeUndefined();
  });
});
