/** What a group gets for the fields that it leaves out. Apart from the schemas, so that the engine loads no validator. */

export const DEFAULT_BUDGET = 1;

export const DEFAULT_SOAK = "5m";
export const DEFAULT_HEALTHY = { conditions: [{ type: "Ready" }] };

/** The pace of an edit that displaces pods, in a group with no `rollout`. */
export const DEFAULT_PACE = { maxNodes: "10%" };
