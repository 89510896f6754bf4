/** Each story's trace is a file in `traces/`. After a change of behaviour, record them with `-u` and read the diff. */
import { describe, expect, it } from "vitest";
import { formatTrace } from "../../shared/simulator/index.ts";
import * as cordons from "./stories/cordons.ts";
import * as failures from "./stories/failures.ts";
import * as joins from "./stories/joins.ts";
import * as maintenance from "./stories/maintenance.ts";
import * as meetings from "./stories/meetings.ts";
import * as overlaps from "./stories/overlaps.ts";
import * as ranks from "./stories/ranks.ts";
import * as rollouts from "./stories/rollouts.ts";
import * as templates from "./stories/templates.ts";
import * as workloads from "./stories/workloads.ts";

const topics = { joins, rollouts, workloads, failures, templates, cordons, maintenance, overlaps, ranks, meetings };

describe.each(Object.entries(topics))("%s", (topic, { stories }) => {
  it.each(Object.entries(stories))("%s", async (title, play) => {
    const file = `traces/${topic}/${title.toLowerCase().replaceAll(/\W+/g, "-")}.txt`;
    await expect(formatTrace(play())).toMatchFileSnapshot(file);
  });
});
