/** A fleet in memory, with a clock. Like the engine, it has no I/O, real clock, randomness or environment. */
export type { Fleet, Moment, SimulatedEvent } from "./events.ts";
export type { NodeEdit, Registration } from "./nodes.ts";
export { daemonPod } from "./pods.ts";
export { storedRecordOf } from "./record.ts";
export { Simulation, type SimulationOptions } from "./simulation.ts";
export { formatTrace } from "./trace.ts";
