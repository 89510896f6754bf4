/** What both adapters share: one step of a stand-in and its cloud, and the log of what they did. */

export function createLog(autoscaler) {
  const log = [];
  return {
    log,
    launches: () => log.filter((action) => action.do === "launch"),
    /** The names of the Nodes that were `expired`, `consolidated`, `drifted`, `given up`, `lost` or `never Ready`. */
    nodesThatWere: (why) => log.filter((action) => action.why === why).map(({ node }) => node),

    /** `world` has `nodes`, `pods`, and `now` in seconds. An action may name a Node that an earlier one has removed. */
    decide(world) {
      const actions = [...autoscaler.cloud.step(world), ...autoscaler.step(world)];
      log.push(...actions.map((action) => ({ ...action, at: world.now })));
      return actions;
    },
  };
}
