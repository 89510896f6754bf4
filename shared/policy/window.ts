/** Weekly windows of wall-clock time. Only the wall clock is compared, so daylight saving needs no arithmetic. */

import { WEEKDAYS } from "../api/syntax.ts";
import type { Window } from "./schema/predicate.ts";
import { formatterFor } from "./time-zone.ts";

export function isOpen(window: Window, now: Date): boolean {
  const { days = WEEKDAYS, start = "00:00", end = "24:00", timeZone = "UTC" } = window;
  const parts = new Map(
    formatterFor(timeZone)
      .formatToParts(now)
      .map(({ type, value }) => [type, value]),
  );
  const today = (WEEKDAYS as readonly unknown[]).indexOf(parts.get("weekday"));
  const time = `${parts.get("hour")}:${parts.get("minute")}`;
  const opensOn = (index: number): boolean => days.some((day) => day === WEEKDAYS.at(index));
  if (start < end) return opensOn(today) && start <= time && time < end;
  return (opensOn(today) && start <= time) || (opensOn(today - 1) && time < end);
}

export function describeWindow({ days, start = "00:00", end = "24:00", timeZone = "UTC" }: Window): string {
  return `${days?.join(",") ?? "daily"} ${start}-${end} ${timeZone}`;
}
