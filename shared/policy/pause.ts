/** The switch that stops all voluntary change in a cluster. */

export interface Pause {
  since?: string;
  until?: string;
  user?: string;
  reason?: string;
  /** Why the pause could not be read. Drover then acts as if it were paused. */
  unreadable?: string;
}

export function pauseAt({ pause }: { pause?: Pause }, now: Date): Pause | undefined {
  return Date.parse(pause?.until ?? "") <= now.getTime() ? undefined : pause;
}

export function describePause({ user, since, until, reason, unreadable }: Pause): string {
  if (unreadable) return `Drover holds voluntary change, since it cannot read whether it is paused: ${unreadable}`;
  const parts = [user && `by ${user}`, since && `since ${since}`, until && `until ${until}`];
  return ["Drover is paused", ...parts.filter(Boolean)].join(" ") + (reason ? `: ${reason}` : "");
}
