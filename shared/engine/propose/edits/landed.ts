import { fieldsOf } from "../../../api/fields.ts";
import { isStaged } from "../../inspect/record/record.ts";
import type { View, Write } from "../../model/index.ts";

/** Whether a value needs no further turn: the stored Node has it, or pods are being evicted for it already. */
export function hasLanded(write: Omit<Write, "reason">, { facts: { previous }, record }: View): boolean {
  return isStaged(record, write) || (!!previous && fieldsOf(previous)[write.field].get(write.key) === write.value);
}
