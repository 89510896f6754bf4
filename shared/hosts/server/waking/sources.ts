/** The watches: of the Nodes, and of all that people write to steer Drover. */

import { type Node, nameOf, projectNode } from "../../../api/node.ts";
import { messageOf } from "../../../base/errors.ts";
import { canonicalJson } from "../../../base/json.ts";
import { rest } from "../../../base/waits.ts";
import { type ConfigMap, textIn } from "../../../kube/config-map.ts";
import { ACCEPTED_NAME, inNamespace, PATHS, PAUSE_NAME } from "../../../kube/paths.ts";
import { keepWatching, type Watcher } from "../../../kube/watch.ts";
import { parseAccepted } from "../../../store/rollouts.ts";
import type { HostRuntime } from "../../runtime.ts";

const RETRY_MS = 5000;

export interface Listener {
  onNode(node: Node, isDeleted: boolean): void;
  /** Something has changed that may bear on any Node. */
  onPolicy(): void;
  /** By watch. */
  faults: Map<string, string>;
}

/** Of the rollouts' state, only `undo` and `continue` are news. The sweeps write the rest. */
function steeringIn(configMap: ConfigMap): string {
  const states = [...(parseAccepted(textIn(configMap))?.states ?? [])];
  return canonicalJson(
    states.flatMap(([name, { undone, waived }]) => ((undone ?? waived) ? [name, undone, waived] : [])),
  );
}

/** Resolves after `signal`. */
export async function watchCluster(
  runtime: HostRuntime,
  { onNode, onPolicy, faults }: Listener,
  signal: AbortSignal,
): Promise<void> {
  const { kube, log, settings } = runtime;
  function watch<T extends ConfigMap>(what: string, watcher: Omit<Watcher<T>, "onGap" | "onFault">): Promise<void> {
    function onFault(fault: string | undefined): void {
      if (fault && !faults.has(what) && !signal.aborted)
        log("warn", "a watch is down, so changes wait for a sweep", { error: fault });
      if (fault) faults.set(what, fault);
      else faults.delete(what);
    }
    return keepWatching(kube, { ...watcher, onGap: onPolicy, onFault }, signal);
  }

  function follow(what: string, path: string, signOf: (object: ConfigMap) => unknown, name?: string): Promise<void> {
    const signs = new Map<string, unknown>();
    return watch<ConfigMap>(what, {
      path,
      query: { fieldSelector: name && `metadata.name=${name}` },
      onChange(object, isDeleted) {
        const [key, sign] = [nameOf(object), signOf(object)];
        if (isDeleted || sign !== signs.get(key)) onPolicy();
        if (isDeleted) signs.delete(key);
        else signs.set(key, sign);
      },
    });
  }

  /** A write to a status leaves the generation as it is. */
  const generationOf = ({ metadata }: ConfigMap): string => `${metadata.uid}/${metadata.generation}`;
  async function followState(): Promise<unknown> {
    const home = await kube.home().catch((error) => void faults.set("state", messageOf(error)));
    if (!home) return rest(RETRY_MS, signal).then(() => signal.aborted || followState());
    const path = inNamespace(home, "configmaps");
    return Promise.all([follow("pause", path, textIn, PAUSE_NAME), follow("state", path, steeringIn, ACCEPTED_NAME)]);
  }
  const hasGroups = settings.policyFiles.length === 0;
  await Promise.all([
    watch<Node>("nodes", {
      path: PATHS.nodes,
      skipsExisting: true,
      onChange: (node, isDeleted) => onNode(projectNode(node), isDeleted),
    }),
    hasGroups && follow("groups", PATHS.nodeGroups, generationOf),
    follow("requests", PATHS.requests, generationOf),
    followState(),
  ]);
}
