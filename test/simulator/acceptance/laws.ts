/** Each law takes a run and yields what breaks it. */

const describeLoss = ({ minute, workload, obstacles }) =>
  `at minute ${minute}, ${workload} is kept from ${obstacles.join(", ")}`;

function* aWorkloadThatCouldRunStillCan({ losses }) {
  for (const loss of losses.filter(({ stalled }) => stalled.length === 0))
    yield `${describeLoss(loss)}, and none of the groups with a part in that (${loss.groups.join(", ")}) is Stalled`;
}

/**
 * This is the strict reading of the first law. A hold says that the edit has not landed, so it is no report of a loss.
 * Without this, a held edit could reach every join and be excused by its own hold.
 */
function* aHoldIsNoExcuseForALoss({ losses }) {
  for (const loss of losses.filter(({ isOnlyHeld }) => isOnlyHeld))
    yield `${describeLoss(loss)}, while the status says only that ${loss.stalled.join(", ")} is held`;
}

function* aHarmlessEditIsNeverHeld({ harmlessEdits }) {
  for (const { minute, group, commit, isHeld } of harmlessEdits)
    if (isHeld) yield `at minute ${minute}, ${group} is held, though its edit of minute ${commit.minute} is harmless`;
}

export const LAWS = { aWorkloadThatCouldRunStillCan, aHoldIsNoExcuseForALoss, aHarmlessEditIsNeverHeld };
