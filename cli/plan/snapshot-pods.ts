/** What a plan can say of pods when they come from a snapshot, and what it cannot. */

import { NAMESPACE } from "../../shared/api/keys.ts";
import { keyOf, nameOf } from "../../shared/api/node.ts";
import type { Pod } from "../../shared/api/pod.ts";
import { digText } from "../../shared/base/json.ts";
import { append } from "../../shared/base/lists.ts";
import { sample } from "../../shared/base/text.ts";
import { forecastDrain, sortPods, volumesOf, type Workloads } from "../../shared/engine/index.ts";
import { isDraining, type Preview } from "../../shared/reconcile/result.ts";
import { note, type Report } from "../../shared/report/report.ts";
import { describeLacking, SNAPSHOT_COMMAND } from "../snapshot-kinds.ts";

/** `report` has the displaced pods already, and an entry for each of `previews`. */
export function noteSnapshotPods(
  report: Report,
  previews: readonly Preview[],
  { workloads, now }: { workloads?: Workloads; now: Date },
): void {
  if (report.nodes.some(({ changes, waiting }) => changes.length > 0 || waiting) || !workloads?.pods.length)
    note(report, "notes", ...describeLacking(workloads));
  if (!workloads) return;
  const podsOn = new Map<string, Pod[]>();
  for (const pod of workloads.pods) append(podsOn, pod.spec?.nodeName ?? "", pod);
  for (const [index, preview] of previews.entries()) {
    const [{ node, plan }, entry] = [preview, report.nodes[index]];
    if (!entry || !plan.drain || !isDraining(preview)) continue;
    const pods = sortPods(podsOn.get(nameOf(node)) ?? [], plan.drain, {
      node,
      now,
      deleted: new Set(),
      home: NAMESPACE,
    });
    entry.drain = forecastDrain(pods, [], now);
    entry.warnings.push(...entry.drain.warnings);
  }
  const unknown = unknownClaims(report, workloads);
  if (unknown.length > 0)
    note(
      report,
      "warnings",
      `--nodes lacks the volumes of ${sample(unknown, unknown.length)}, which may tie displaced pods to their Nodes; "${SNAPSHOT_COMMAND}" prints them`,
    );
}

function unknownClaims({ nodes }: Report, workloads: Workloads): string[] {
  const { pods, persistentVolumes = [], persistentVolumeClaims = [] } = workloads;
  const displaced = new Set(nodes.flatMap(({ displaced = [] }) => displaced.map(({ pod }) => pod)));
  const volumes = new Set(persistentVolumes.map(({ metadata }) => metadata.name));
  const known = new Set([
    ...persistentVolumeClaims.filter(({ spec }) => !spec?.volumeName || volumes.has(spec.volumeName)).map(keyOf),
    ...persistentVolumes.map((volume) =>
      ["namespace", "name"].map((part) => digText(volume, "spec", "claimRef", part)).join("/"),
    ),
  ]);
  const claims = new Set(
    pods
      .filter((pod) => displaced.has(keyOf(pod)))
      .flatMap(volumesOf)
      .flatMap(({ claim }) => claim ?? []),
  );
  return [...claims].filter((claim) => !known.has(claim));
}
