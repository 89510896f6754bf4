/** Metrics for Prometheus to scrape. */

import { Counter, Gauge, Histogram, Registry as PrometheusRegistry } from "prom-client";
import type { Labels } from "./metrics.ts";
import { BUCKETS, labelsOf, METRICS, type Measure, type MetricName, START_OF_COUNT } from "./metrics.ts";

const ADMISSION_OUTCOMES = ["patched", "unchanged", "error"];

export interface Registry {
  measure: Measure;
  render(): Promise<string>;
  forgetGauges(): void;
}

type Recorder = (value: number, labels?: Labels) => void;

export function createRegistry(): Registry {
  const registry = new PrometheusRegistry();
  const names = Object.keys(METRICS) as MetricName[];
  const recorders = new Map(names.map((name) => [name, register(name, registry)]));
  const byGroup = names.filter((name) => labelsOf(name).includes("group"));
  const measure: Measure = (name, value, labels) => {
    if (name === START_OF_COUNT) for (const stale of byGroup) registry.getSingleMetric(stale)?.reset();
    recorders.get(name)?.(value, labels);
  };
  // A counter that first appears at 1 hides that step from rate().
  for (const outcome of ADMISSION_OUTCOMES) measure("drover_admissions_total", 0, { outcome });
  function forgetGauges(): void {
    for (const name of names) {
      const metric = registry.getSingleMetric(name);
      if (metric instanceof Gauge) metric[labelsOf(name).length > 0 ? "reset" : "remove"]();
    }
  }
  return { measure, render: () => registry.metrics(), forgetGauges };
}

function register(name: MetricName, registry: PrometheusRegistry): Recorder {
  const { type, help } = METRICS[name];
  const options = { name, help, registers: [registry], labelNames: labelsOf(name) };
  switch (type) {
    case "counter": {
      const counter = new Counter(options);
      return (value, labels = {}) => counter.inc(labels, value);
    }
    case "gauge": {
      const gauge = new Gauge(options);
      // No series until it is measured: a replica that never sweeps must not report a last sweep in 1970.
      if (options.labelNames.length === 0) gauge.remove();
      return (value, labels = {}) => gauge.set(labels, value);
    }
    case "histogram": {
      const histogram = new Histogram({ ...options, buckets: [...BUCKETS] });
      histogram.remove();
      return (value) => histogram.observe(value);
    }
  }
}
