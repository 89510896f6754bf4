/** Why a Node is cordoned. It stays cordoned for as long as one reason is active. */

/** A drain option that lets a pod go which kubectl would protect. */
export type DrainAllowance = "deleteEmptyDirData" | "force";

export interface ReasonDetails {
  since: string;
  until?: string;
  note?: string;
  /** When a notice may start, or the end of a rule's `minDuration`, for a replica whose policy files lack the rule. */
  notBefore?: string;
  /** The user who asked for it. */
  user?: string;
  /** The user who uncordoned the Node in spite of it, if the webhook saw that. */
  overriddenBy?: string;
  /** When the cloud will take the machine. */
  deadline?: string;
  /** The reason began at the Node's create, outside the budget. It drains nothing until it has been confirmed. */
  provisional?: boolean;
  /** The reason came with an export, and another Node may have had its place since. It must ask again to drain. */
  restored?: boolean;
  /** Its drain timed out and was given up. The reason waits, and asks again from this time. */
  retryAt?: string;
  drain?: boolean;
  /** The drain options that whoever asked has switched on. */
  allow?: DrainAllowance[];
  /** Absent while the reason is active. `yielded` means that someone uncordoned the Node, and Drover lets that stand. */
  state?: "waiting" | "yielded";
}

export interface RuleReason extends ReasonDetails {
  source: "rule";
  group: string;
  name: string;
}

/** A cloud's notice. Its name is the kind of notice. */
export interface CloudReason extends ReasonDetails {
  source: "cloud";
  group?: undefined;
  name: string;
}

/** `drover cordon` or `drover drain`. */
export interface ManualReason extends ReasonDetails {
  source: "manual";
  group?: undefined;
  name: "manual";
}

/** A controller's, such as a NodeSet's that scales down. Only the controller knows whether it still wants the drain. */
export interface ControllerReason extends ReasonDetails {
  source: "controller";
  group?: undefined;
  name: string;
}

/** What a Node remembers of its part in a NodeMaintenance. */
export interface RequestDetails {
  /** Tells the request from an earlier one of its name. */
  uid?: string;
  /** When the Node was first drained for the request, and its bootID then. */
  drainedAt?: string;
  bootID?: string;
  /** The work is over. The reason lasts until the request remembers that too, so that no Node is taken twice. */
  done?: true;
}

/** A NodeMaintenance's. Its name is the request's. */
export interface RequestReason extends ReasonDetails, RequestDetails {
  source: "maintenance";
  group?: undefined;
  name: string;
}

/** A reason that this release cannot read. Its name is its JSON, and it lasts until someone uncordons the Node. */
export interface UnknownReason extends ReasonDetails {
  source: "unknown";
  group?: undefined;
  name: string;
}

export type CordonReason = RuleReason | CloudReason | ManualReason | ControllerReason | RequestReason | UnknownReason;

/** A reason as it is stored, where a controller's is a `manual` one under the controller's name. */
export interface StoredReason extends ReasonDetails, RequestDetails {
  source: "rule" | "cloud" | "manual" | "maintenance";
  name: string;
  group?: string;
}
