/**
 * Whose cordon it is. An uncordon and a new cordon that Drover did not see leave the record saying that it is
 * Drover's.
 */

import { STATE_ANNOTATION } from "../../../api/keys.ts";
import { isCordoned } from "../../../api/node.ts";
import { dig } from "../../../base/json.ts";
import type { FieldManager } from "../../inspect/cordoners.ts";
import { otherCordoners } from "../../inspect/cordoners.ts";
import type { View } from "../../model/index.ts";

/** An uncordon that is refused never takes effect, so it does not make a person's cordon Drover's. */
export function ownership(
  { node, record, facts: { previous } }: View,
  uncordonIsRefused: boolean,
): { ours: boolean; via?: string } {
  const { cordon } = record;
  if (!cordon?.owned || (previous && !isCordoned(previous))) return { ours: false };
  const others = otherCordoners(uncordonIsRefused && previous ? previous : node);
  const ours = others.every((entry) => carriedRecord(entry) || identify(entry) === cordon.via);
  return { ours, via: ours && others[0] ? identify(others[0]) : cordon.via };
}

/**
 * Whoever wrote the record along with the cordon only carried Drover's: shell-operator, or a restore from an export.
 * A server-side apply owns all that it lists, changed or not.
 */
function carriedRecord({ operation, fieldsV1 }: FieldManager): boolean {
  return operation !== "Apply" && dig(fieldsV1, "f:metadata", "f:annotations", `f:${STATE_ANNOTATION}`) !== undefined;
}

/** Drover's next write takes the record away from the carrier, so the record remembers that one write. */
function identify({ manager, time }: FieldManager): string {
  return `${manager} ${time}`;
}
