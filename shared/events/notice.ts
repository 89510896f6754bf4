/** What a cloud says about its machines, in terms that no one cloud owns. */
import type { Node } from "../api/node.ts";
import type { NoticeKind } from "../policy/schema/cordon.ts";

export interface Notice {
  event: NoticeKind;
  instanceIds: string[];
  /** The instances for which an earlier notice of this kind no longer holds. */
  calledOff?: string[];
  note: string;
  /** Epoch milliseconds of the announced maintenance's start and end. */
  startsAt?: number;
  endsAt?: number;
  /** Epoch milliseconds, by the sender's clock. */
  happenedAt?: number;
  /** How long the machine has left once the notice is sent, unless Drover can make the cloud wait. */
  graceMs?: number;
  /** Present if the cloud waits for Drover before it ends the instance. */
  hold?: TerminationHold;
}

export interface TerminationHold {
  /** Asks the cloud to go on waiting. False if it was no longer waiting. */
  extend(): Promise<boolean>;
  /** Lets the instance go. False if the cloud was no longer waiting. */
  release(): Promise<boolean>;
  /** Whether the instance belongs to this cluster, for one that has no Node. */
  isOurs(): Promise<boolean>;
}

export interface CloudProvider {
  /** `undefined` for a message that asks for nothing. Throws if it cannot be read. */
  decode(body: string): Notice | undefined;
  /** The id by which notices name the Node's machine, if it is one of this cloud's. */
  instanceOf(node: Node): string | undefined;
}
