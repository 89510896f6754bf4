/** What EC2, Auto Scaling and AWS Health say about an instance, whichever way it reached the queue. */

import { DroverError } from "../base/errors.ts";
import { dig, digList, digText, tryParseJson } from "../base/json.ts";
import { clip } from "../base/text.ts";
import type { Notice } from "../events/notice.ts";
import type { LifecycleAction } from "./auto-scaling.ts";

const TERMINATING = "autoscaling:EC2_INSTANCE_TERMINATING";
const INSTANCE_ID = /^i-[0-9a-z]+$/;
const WARNING_MS = 120_000;
const LONGEST_WARNING_MS = 3_600_000;
const STOP_STATES = ["stopping", "shutting-down", "stopped", "terminated"];

export interface AwsNotice extends Omit<Notice, "hold"> {
  lifecycle?: LifecycleAction;
}

/** `undefined` for a message that asks for nothing, such as a test notification. Throws if it cannot be read. */
export function decodeNotice(body: string): AwsNotice | undefined {
  const outer = tryParseJson(body);
  const message = dig(outer, "Type") === "Notification" ? tryParseJson(digText(outer, "Message")) : outer;
  const notice = decodeMessage(message);
  return (
    notice && {
      ...notice,
      happenedAt: Date.parse(digText(message, "time") ?? digText(message, "Time") ?? "") || undefined,
    }
  );
}

function decodeMessage(message: unknown): AwsNotice | undefined {
  const type = digText(message, "detail-type");
  const detail = type === undefined ? message : dig(message, "detail");
  const instance = (): string[] => [instanceId(digText(detail, "instance-id"))];

  if (digText(detail, "LifecycleTransition") !== undefined) return decodeLifecycle(detail);
  switch (type) {
    case "EC2 Spot Instance Interruption Warning":
      return {
        event: "interruption",
        instanceIds: instance(),
        note: "spot interruption warning",
        graceMs: WARNING_MS,
      };
    case "EC2 Capacity Reservation Instance Interruption Warning": {
      const leftMs =
        Date.parse(digText(detail, "instance-termination-time") ?? "") - Date.parse(digText(message, "time") ?? "");
      const graceMs = leftMs > 0 ? Math.min(leftMs, LONGEST_WARNING_MS) : WARNING_MS;
      return { event: "interruption", instanceIds: instance(), note: "capacity reservation warning", graceMs };
    }
    case "EC2 Instance Rebalance Recommendation":
      return { event: "rebalance", instanceIds: instance(), note: "rebalance recommendation" };
    case "EC2 Instance State-change Notification": {
      const [instanceIds, state = ""] = [instance(), digText(detail, "state")];
      const notice = { event: "interruption", note: `the instance is ${state}`, graceMs: 0 } as const;
      if (state === "running") return { ...notice, instanceIds: [], calledOff: instanceIds };
      return STOP_STATES.includes(state) ? { ...notice, instanceIds } : undefined;
    }
    case "AWS Health Event":
      return decodeHealth(message);
  }
  if (
    digText(message, "Event")?.startsWith("autoscaling:") ||
    (type && digText(message, "source")?.startsWith("aws."))
  ) {
    return undefined;
  }
  throw new DroverError(
    "unknown message; send EC2, Auto Scaling or AWS Health events, bare or wrapped by EventBridge or SNS",
  );
}

function decodeLifecycle(detail: unknown): AwsNotice | undefined {
  if (dig(detail, "LifecycleTransition") !== TERMINATING) return undefined;
  const [group, hook] = [digText(detail, "AutoScalingGroupName"), digText(detail, "LifecycleHookName")];
  if (!group || !hook) throw new DroverError("the lifecycle action lacks AutoScalingGroupName or LifecycleHookName");
  const id = instanceId(digText(detail, "EC2InstanceId"));
  const lifecycle = { group, hook, instanceId: id, token: digText(detail, "LifecycleActionToken") };
  return {
    event: "interruption",
    instanceIds: [id],
    note: `Auto Scaling group ${clip(group, 255)} terminates it`,
    lifecycle,
  };
}

function decodeHealth(message: unknown): AwsNotice | undefined {
  const field = (name: string): string | undefined => digText(message, "detail", name);
  if (field("service") !== "EC2" || field("eventTypeCategory") !== "scheduledChange") return undefined;
  const entities = digList(message, "detail", "affectedEntities");
  const nameOf = (entity: unknown): unknown => dig(entity, "entityValue");
  const named = instancesIn([...entities.map(nameOf), ...digList(message, "resources")]);
  // An event stays open until its last instance is resolved, and `resources` goes on listing them all.
  const resolved = instancesIn(entities.filter((entity) => dig(entity, "status") === "RESOLVED").map(nameOf));
  const calledOff = field("statusCode") === "closed" ? named : resolved;
  return {
    event: "scheduledChange",
    instanceIds: named.filter((id) => !calledOff.includes(id)),
    calledOff,
    note: clip(field("eventTypeCode") ?? "scheduled change", 255),
    startsAt: Date.parse(field("startTime") ?? "") || undefined,
    endsAt: Date.parse(field("endTime") ?? field("startTime") ?? "") || undefined,
  };
}

/** AWS Health names an instance by its id or by its ARN. */
function instancesIn(names: unknown[]): string[] {
  const ids = names.flatMap((name) => (typeof name === "string" ? name.slice(name.lastIndexOf("/") + 1) : []));
  return [...new Set(ids.filter((id) => INSTANCE_ID.test(id)))];
}

function instanceId(id: string | undefined): string {
  if (id === undefined || !INSTANCE_ID.test(id)) throw new DroverError("the message names no EC2 instance");
  return id;
}
