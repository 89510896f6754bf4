/** https://docs.aws.amazon.com/AmazonCloudWatch/latest/monitoring/CloudWatch_Embedded_Metric_Format_Specification.html */
import type { Sample } from "./metrics.ts";

/**
 * One log line for each sample, from which CloudWatch makes a metric. It bills each series, so those by group or phase are left
 * out.
 */
export function formatEmf(samples: readonly Sample[], cluster: string, now: Date): string {
  const lines = samples
    .filter(({ labels }) => !labels?.group && !labels?.phase)
    .map(({ name, value, labels: { outcome } = {} }) => {
      const directive = {
        Namespace: "Drover",
        Dimensions: [outcome ? ["cluster", "outcome"] : ["cluster"]],
        Metrics: [{ Name: name, Unit: name.endsWith("_seconds") ? "Seconds" : "Count" }],
      };
      return JSON.stringify({
        _aws: { Timestamp: now.getTime(), CloudWatchMetrics: [directive] },
        cluster,
        outcome,
        [name]: value,
      });
    });
  return lines.map((line) => `${line}\n`).join("");
}
