/** The commands that answer a question from a snapshot, beside `import`, which does little but read it. */
import assert from "node:assert/strict";
import jsonPatch from "fast-json-patch";
import { drover } from "../../sandbox/install.ts";
import { must, openWorkspace } from "../../sandbox/processes.ts";
import { parsePolicy, planNode } from "../../shared/index.ts";
import { groups, nodeAt, POOL } from "./fleet.ts";
import { interleave, ms, report, timed } from "./measure.ts";
import { deploymentText, PODS_PER_NODE, podText, REPLICAS } from "./pods.ts";

const SIZE = Number(process.env.BENCH_NODES ?? 5000);

/** The fleet is in shape. The pods have only what the scheduler reads, so that parsing them hides nothing else. */
export function snapshotOf(size) {
  const policy = parsePolicy(JSON.stringify(groups()));
  const nodes = Array.from({ length: size }, (_, index) => {
    const plain = nodeAt(index);
    const node = { ...plain, status: { ...plain.status, conditions: [{ type: "Ready", status: "True" }] } };
    return jsonPatch.applyPatch(structuredClone(node), planNode({ node, policy, now: new Date() }).patch).newDocument;
  });
  const pods = Array.from({ length: size * PODS_PER_NODE }, (_, index) => {
    const { metadata, spec } = JSON.parse(podText(index, size));
    const { nodeName, nodeSelector, tolerations, containers } = spec;
    return {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { ...metadata, managedFields: undefined },
      spec: {
        nodeName,
        nodeSelector,
        tolerations,
        containers: containers.map(({ name, resources }) => ({ name, resources })),
      },
      status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] },
    };
  });
  const deployments = Array.from({ length: pods.length / REPLICAS }, (_, index) => {
    const { metadata, ...rest } = JSON.parse(deploymentText(index));
    return { apiVersion: "apps/v1", kind: "Deployment", metadata: { ...metadata, managedFields: undefined }, ...rest };
  });
  return { apiVersion: "v1", kind: "List", items: [...nodes, ...pods, ...deployments] };
}

export async function questions() {
  const workspace = openWorkspace();
  const nodes = ["--nodes", workspace.write("snapshot.json", JSON.stringify(snapshotOf(SIZE)))];
  const policy = ["-f", workspace.write("policy.json", JSON.stringify(groups()))];
  const side = (args, expected) => () =>
    timed(async () => assert.match(await must(drover([...args, ...nodes])), expected));
  const sides = {
    import: side(["import", "--from-nodes", "--by", POOL], /pool-7/),
    explain: side(["explain", "node-00007", ...policy], /team-7/),
    status: side(["status", ...policy], /^50 groups are at rest/m),
    uses: side(["uses", `${POOL}=pool-7`, ...policy], /app-00007/),
    why: side(["why", "shop/app-00000-5d8f7c9b64-000000", ...policy], /node-00000/),
    plan: side(["plan", "-o", "json", ...policy], /"nodes"/),
  };
  const result = await interleave(sides, { rounds: 3, warmUp: 0 }).finally(workspace.close);
  for (const name of Object.keys(sides).slice(1))
    report(
      `${name} on ${SIZE} Nodes, over import`,
      result.ratio(name, "import"),
      { atMost: 2 },
      ms(result, name, "import"),
    );
}
