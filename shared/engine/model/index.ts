/** The engine's types. This folder holds no code. */
export type * from "./action.ts";
export type * from "./budget.ts";
export type * from "./cluster.ts";
export type * from "./draft.ts";
export type * from "./edit.ts";
export type * from "./evacuation.ts";
export type * from "./input.ts";
export type * from "./plan.ts";
export type * from "./pods.ts";
export type * from "./reason.ts";
export type * from "./record.ts";
export type * from "./review.ts";
export type * from "./rollout.ts";
export type * from "./status.ts";
export type * from "./verdict.ts";
export type * from "./view.ts";
