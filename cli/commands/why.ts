/** `drover why NAMESPACE/POD`: why a pod has no Node, and whether Drover has a part in that. It only reads. */

import type { Command } from "commander";
import { InvalidArgumentError } from "commander";
import { conditionOf, keyOf } from "../../shared/api/node.ts";
import { isFinished, type Pod } from "../../shared/api/pod.ts";
import { isObjectName } from "../../shared/api/syntax.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { digList, digText } from "../../shared/base/json.ts";
import { asPendingPod, catalogOf, describeWorkload, isUnschedulable } from "../../shared/engine/index.ts";
import { listAll } from "../../shared/kube/list.ts";
import { inNamespace } from "../../shared/kube/paths.ts";
import type { Fleet } from "../fleet.ts";
import { readFleet, withFleet } from "../fleet.ts";
import { examples, outputOption } from "../options.ts";
import { type DataFormat, printData, printLines } from "../terminal.ts";
import { traceCauses } from "../why/causes.ts";
import { type WhyReport, whyLines } from "../why/view.ts";

const NO_HISTORY = "A snapshot does not show a label that an earlier revision set; ask the cluster for that.";

interface PodName {
  namespace: string;
  name: string;
}

export function whyCommand(program: Command): void {
  const command = withFleet(
    program.command("why").description("Say why a pod has no Node, and whether Drover has a part"),
  )
    .argument("<namespace/pod>", "the Pending pod", parsePodName)
    .addOption(outputOption("text", "json", "yaml"))
    .addHelpText("after", examples("drover why shop/cart-5d9c7-x2x4q", "drover why shop/db-0 --nodes fleet.json"));
  command.action(async (asked: PodName, { output }: { output: "text" | DataFormat }) => {
    const fleet = await readFleet(command, { review: "none" });
    const report = await reportOn(await findPod(asked, fleet), fleet);
    if (output === "text") printLines(whyLines(report));
    else printData(report, output);
  });
}

function parsePodName(text: string): PodName {
  const [namespace = "", name = "", ...rest] = text.split("/");
  if (isObjectName(namespace) && isObjectName(name) && rest.length === 0) return { namespace, name };
  throw new InvalidArgumentError('Write NAMESPACE/POD, as in shop/cart-0; "kubectl get pods -A" lists both.');
}

/** It is read by a list, which is the right that Drover has. */
async function findPod(metadata: PodName, { offline, workloads, context }: Fleet): Promise<Pod> {
  const id = keyOf({ metadata });
  const pods = offline
    ? (workloads?.pods ?? [])
    : await listAll<Pod>(context.kube, inNamespace(metadata.namespace, "pods"), {
        fieldSelector: `metadata.name=${metadata.name}`,
      });
  const pod = pods.find((one) => keyOf(one) === id);
  if (pod) return pod;
  throw new DroverError(
    offline
      ? `--nodes holds no pod ${id}`
      : `there is no pod ${id}; "kubectl get pods -A --field-selector status.phase=Pending" lists those that wait`,
  );
}

async function reportOn(pod: Pod, fleet: Fleet): Promise<WhyReport> {
  const [id, node] = [keyOf(pod), pod.spec?.nodeName];
  const phase = digText(pod.status, "phase") ?? "Pending";
  if (node || isFinished(pod)) return { pod: id, phase, node };
  if (pod.metadata.deletionTimestamp) return { pod: id, phase: "Terminating" };
  const catalog = fleet.offline ? catalogOf(fleet.workloads ?? {}) : await fleet.context.lookup.catalogFor([pod]);
  const { placement, workload } = asPendingPod(pod, catalog);
  return {
    pod: id,
    phase,
    workload: describeWorkload(workload),
    gates: digList(pod.spec, "schedulingGates").flatMap((gate) => digText(gate, "name") ?? []),
    isUnschedulable: isUnschedulable(pod),
    scheduler: conditionOf(pod, "PodScheduled")?.message,
    notes: fleet.offline ? [NO_HISTORY] : [],
    ...(await traceCauses(placement, fleet)),
  };
}
