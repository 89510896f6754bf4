import { describeWindow, isOpen } from "../../policy/window.ts";
import { no, YES } from "../inspect/verdict.ts";
import type { Action, Verdict, View } from "../model/index.ts";

/** Each group that has windows must have one open. */
export function window({ windows }: Action, { now }: View): Verdict {
  const closed = windows?.find((ofGroup) => ofGroup?.every((one) => !isOpen(one, now)));
  return closed ? no(`no window is open (${closed.map(describeWindow).join("; ")})`) : YES;
}
