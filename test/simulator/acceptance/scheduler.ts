/** Where a pod fits. A shape has `labels`, and the keys of its `taints`. Stories tolerate a taint by its key alone. */
import { JOIN } from "../../support/builders.ts";
import { shapeUnder } from "./model.ts";

const STARTUP_TAINTS = ["starting", JOIN];

export const tolerates = ({ tolerations = [] }, taint) => tolerations.some(({ key }) => key === taint);

/** The keys of the labels and taints that keep the pod off. */
export function obstaclesTo(pod, { labels, taints }) {
  const { nodeSelector = {} } = pod;
  return [
    ...Object.keys(nodeSelector).filter((key) => labels[key] !== nodeSelector[key]),
    ...taints.filter((taint) => !tolerates(pod, taint)),
  ];
}

export const fits = (pod, shape) => obstaclesTo(pod, shape).length === 0;
export const fitsOnceStarted = (pod, shape) => obstaclesTo(pod, shape).every((key) => STARTUP_TAINTS.includes(key));
export const fitsUnder = (pod, specs, registration) => fits(pod, shapeUnder(specs, registration));

/** A cordon does not keep a DaemonSet's pod off. */
export const canRun = ({ spec, isDaemonSet }, node) =>
  node.isReady && (isDaemonSet || !node.isCordoned) && fits(spec, node);
