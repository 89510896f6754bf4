import { describeWindow, isOpen } from "../../policy/window.ts";
import { no, YES } from "../inspect/verdict.ts";
import type { Action, Verdict, View } from "../model/index.ts";

/** The action's own period must have come and not gone, and each group that has windows must have one open. */
export function window({ windows, period }: Action, { now }: View): Verdict {
  const { notBefore = "", notAfter = "", setBy } = period ?? {};
  if (period && now.getTime() > Date.parse(notAfter)) return no(`${setBy} let it start only until ${notAfter}`);
  if (period && now.getTime() < Date.parse(notBefore)) return no(`${setBy} lets it start only from ${notBefore}`);
  const closed = windows?.find((ofGroup) => ofGroup?.every((one) => !isOpen(one, now)));
  return closed ? no(`no window is open (${closed.map(describeWindow).join("; ")})`) : YES;
}
