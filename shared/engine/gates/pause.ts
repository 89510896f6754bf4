import { describePause } from "../../policy/pause.ts";
import { no, unknown, YES } from "../inspect/verdict.ts";
import type { Action, Verdict, View } from "../model/index.ts";

/** `drover pause` holds all voluntary change. A conditional template goes on switching, unless that would add a taint. */
export function pause({ kind, addsTaint }: Action, view: View): Verdict {
  if (kind === "conditional" && (!addsTaint || view.isJoining)) return YES;
  if (view.pause) return no(describePause(view.pause));
  return view.facts.isPauseUnread ? unknown("the pause has not been read", { kind: "pause" }) : YES;
}
