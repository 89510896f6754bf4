/** A Node has each host port once. */

import type { Seats } from "./seats.ts";
import { sumUpTo } from "./seats.ts";

export function withHostPort(seats: Seats): Seats {
  return (homes, wanted) => sumUpTo(wanted, homes, (site) => seats([site], 1));
}
