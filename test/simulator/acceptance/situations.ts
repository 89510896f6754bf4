/** The hard cases that stories must go on reaching. None depends on what Drover decides, beyond the Nodes that it leaves. */
import { isMisspelt } from "./model.ts";
import { canRun, fitsUnder } from "./scheduler.ts";

const isHoused = ({ slots }, { spec }, specs) => slots.some((slot) => fitsUnder(spec, specs, slot));

/** The commits that would leave a workload with no pool, each with the scenes up to the next commit. */
function threatsIn({ scenes }) {
  const story = scenes.slice(
    0,
    scenes.findIndex(({ type }) => type === "end"),
  );
  return story.flatMap((commit, index) => {
    if (commit.type !== "commit" || index === 0) return [];
    const before = story[index - 1];
    const next = story.findIndex(({ type }, later) => later > index && type === "commit");
    const after = story.slice(index + 1, next < 0 ? undefined : next);
    return Object.values(commit.workloads)
      .filter((workload) => isHoused(commit, workload, before.written) && !isHoused(commit, workload, commit.written))
      .map((workload) => ({ commit, before, after, workload, isEditedAgain: next >= 0 }));
  });
}

const threat = (test) => (run) => threatsIn(run).some(test);
const then = (test) => threat(({ after, workload }) => after.some((scene) => test(scene, workload)));
const toSpec = (test) =>
  threat(({ commit, before }) => commit.changed.some((name) => test(commit.written[name], before.written[name])));
const harmless =
  (test) =>
  ({ harmlessEdits }) =>
    harmlessEdits.some((edit) => edit.commit.minute > 0 && test(edit));
const hasNoPool = (scene, workload, specs) => !scene.nodes.some(({ slot }) => fitsUnder(workload.spec, specs, slot));

function relabelOfTheLastHome({ scenes }, isPaused) {
  return scenes.some(
    (scene, index) =>
      scene.type === "relabel" &&
      scene.isPaused === isPaused &&
      Object.values(scene.workloads).some(
        (workload) =>
          !workload.spec.nodeSelector?.pool &&
          scenes[index - 1].nodes.some((node) => canRun(workload, node)) &&
          !scene.nodes.some(({ own }) => fitsUnder(workload.spec, scene.written, own)),
      ),
  );
}

export const SITUATIONS = {
  "a harmful edit while its workload sleeps": threat(({ workload }) => workload.replicas === 0),
  "a workload that falls asleep after a harmful edit": then(
    ({ type, key }, workload) => type === "sleep" && key === workload.key,
  ),
  "a workload that is mended after a harmful edit": then(
    ({ type, key }, workload) => type === "mend" && key === workload.key,
  ),
  "a harmful edit of a pool with no Node": threat(({ commit, before, workload }) =>
    hasNoPool(commit, workload, before.written),
  ),
  "a second edit while the workload of a harmful one has no Node": threat(
    ({ before, after, workload, isEditedAgain }) =>
      isEditedAgain && after.some(({ type }) => type === "leave") && hasNoPool(after.at(-1), workload, before.written),
  ),
  "a join between a harmful edit and its first sweep": threat(({ commit, after }) =>
    after.some(({ type, minute }) => type === "join" && minute === commit.minute),
  ),
  "a join with slow reads after a harmful edit": then(({ type, webhook }) => type === "join" && webhook === "slow"),
  "a harmful edit in a pause": threat(({ commit }) => commit.isPaused),
  "a harmful edit while a request has cordoned a Node": threat(({ commit }) =>
    commit.nodes.some((node) => node.isCordoned),
  ),
  "a harmful edit that someone continues": then(({ type }) => type === "continue"),
  "a harmful edit for a critical DaemonSet": threat(({ workload }) => workload.isDaemonSet),
  "a harmful edit with allowStranding": threat(
    ({ commit, workload }) =>
      workload.key.startsWith("lab/") && commit.changed.some((name) => commit.written[name]?.rollout?.allowStranding),
  ),
  "a harmful edit with startWhen": toSpec((spec) => spec?.rollout?.startWhen),
  "a harmful deletion under Orphan": toSpec((spec, was) => !spec && !was.deletionPolicy),
  "a harmful deletion under Withdraw": toSpec((spec, was) => !spec && was.deletionPolicy),
  "a harmful change to Observe": toSpec((spec) => spec?.mode === "Observe"),
  "a misspelt until": toSpec(isMisspelt),
  "a join while a group is invalid": ({ scenes }) =>
    scenes.some(({ type, written }) => type === "join" && Object.values(written).some(({ isInvalid }) => isInvalid)),
  "a relabel of a workload's last home": (run) => relabelOfTheLastHome(run, false),
  "the same in a pause": (run) => relabelOfTheLastHome(run, true),
  "a harmless rename": harmless(({ commit }) => commit.how === "rename"),
  "a harmless move of a key": harmless(({ commit }) => commit.how === "move"),
  "a harmless deletion": harmless(({ commit }) => commit.how === "delete"),
  "a harmless edit while a pool has no Node": harmless(({ commit }) => commit.nodes.length < commit.slots.length),
  "a harmless edit that takes one of a workload's Nodes": harmless(({ commit }) =>
    Object.values(commit.workloads).some((workload) =>
      commit.nodes.some((node) => canRun(workload, node) && !fitsUnder(workload.spec, commit.written, node.own)),
    ),
  ),
};
