/** `drover plan` without a cluster: beside Kyverno's command line, and beside itself at ten times the size. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import jsonPatch from "fast-json-patch";
import { dump, loadAll } from "js-yaml";
import { drover, isolated } from "../../sandbox/install.ts";
import { must, openWorkspace, run } from "../../sandbox/processes.ts";
import { group, resource } from "../support/builders.ts";
import { groups, nodeAt } from "./fleet.ts";
import { interleave, ms, report, timed } from "./measure.ts";
import { peer } from "./rig.ts";

const fleet = (size, options) => Array.from({ length: size }, (_, index) => nodeAt(index, options));
const documents = (items) => items.map((item) => dump(item)).join("---\n");

function withFiles(body) {
  const workspace = openWorkspace();
  return body(workspace.write).finally(workspace.close);
}

/** Kyverno's fastest form, where there is one rule. */
function asJsonPatch({ metadata, spec }) {
  const adds = Object.entries(metadata).flatMap(([field, values]) =>
    Object.entries(values).map(([key, value]) => [`/metadata/${field}/${jsonPatch.escapePathComponent(key)}`, value]),
  );
  const patch = [...adds, ["/spec/taints", spec.taints]].map(([path, value]) => ({ op: "add", path, value }));
  return { patchesJson6902: JSON.stringify(patch) };
}

const asStrategicMerge = (patchStrategicMerge) => ({ patchStrategicMerge });

function kyvernoPolicy(pools, asMutation) {
  const rules = groups(pools).map(({ metadata: { name }, spec: { nodes, role, template } }) => {
    const metadata = {
      labels: { ...template.labels, [`node-role.kubernetes.io/${role}`]: "" },
      annotations: template.annotations,
    };
    return {
      name,
      match: { any: [{ resources: { kinds: ["Node"], selector: nodes } }] },
      mutate: asMutation({ metadata, spec: { taints: template.taints } }),
    };
  });
  return { apiVersion: "kyverno.io/v1", kind: "ClusterPolicy", metadata: { name: "pools" }, spec: { rules } };
}

export async function plan() {
  await planBesideKyverno(1, asJsonPatch, { atLeast: 6 });
  await planBesideKyverno(1, asStrategicMerge, { atLeast: 6 });
  await planBesideKyverno(50, asStrategicMerge, { atLeast: 5 });
}

function planBesideKyverno(pools, asMutation, goal) {
  return withFiles(async (write) => {
    const nodes = fleet(1000, { pools });
    const [file, policy] = [write("nodes.yaml", documents(nodes)), write("policy.yaml", documents(groups(pools)))];
    const [theirs, output] = [write("kyverno.yaml", dump(kyvernoPolicy(pools, asMutation))), `${file}-mutated`];
    const kyverno = await peer("kyverno");
    let planned;
    const result = await interleave(
      {
        drover: () =>
          timed(async () => (planned = await must(drover(["plan", "-f", policy, "--nodes", file, "-o", "json"])))),
        kyverno: () =>
          timed(() =>
            must(run(kyverno, ["apply", theirs, "--resource", file, "--output", output], { env: isolated() })),
          ),
      },
      { rounds: 5, warmUp: 0 },
    );
    const shape = ({ metadata, spec }) => [
      metadata.name,
      [metadata.labels, metadata.annotations["example.com/owner"], spec.taints],
    ];
    const ours = JSON.parse(planned).nodes.map(
      ({ patch }, index) => jsonPatch.applyPatch(structuredClone(nodes[index]), patch).newDocument,
    );
    assert.deepEqual(
      new Map(ours.map(shape)),
      new Map(readdirSync(output).map((name) => shape(loadAll(readFileSync(join(output, name), "utf8"))[0]))),
    );
    report(
      `Plan of 1,000 Nodes in ${pools} groups, speed over Kyverno's ${Object.keys(asMutation({ metadata: {}, spec: {} }))}`,
      result.ratio("kyverno", "drover"),
      goal,
      ms(result, "drover", "kyverno"),
    );
  });
}

export function scale() {
  return withFiles(async (write) => {
    function side(size, pools) {
      const nodes = write(`nodes-${size}-${pools}.json`, JSON.stringify(fleet(size, { pools })));
      const policy = write(`policy-${pools}.yaml`, documents(groups(pools)));
      return () =>
        timed(async () =>
          assert.match(
            (await drover(["plan", "-f", policy, "--nodes", nodes])).stderr,
            new RegExp(`^note: --nodes holds no Pod.*\\n${size} Nodes would change\\n$`),
          ),
        );
    }
    const result = await interleave(
      { base: side(5000, 50), nodes: side(50_000, 50), groups: side(5000, 500) },
      { rounds: 3, warmUp: 0 },
    );
    report("50,000 Nodes, over 5,000", result.ratio("nodes", "base"), { atMost: 12 }, ms(result, "nodes", "base"));
    report("500 groups, over 50", result.ratio("groups", "base"), { atMost: 3 }, ms(result, "groups"));
  });
}

/** The policy has a rollout and a cordon rule, and each test takes twenty Nodes through an edit and a fault. */
export function policyTests() {
  return withFiles(async (write) => {
    const rules = [{ name: "sick", when: { conditions: [{ type: "Sick", for: "5m" }] }, drain: true }];
    const [policy, next] = ["v1", "v2"].map((config) => {
      const spec = { rollout: { maxNodes: "10%" }, template: { labels: { config } }, cordon: { rules } };
      return write(`${config}.json`, JSON.stringify(group("workers", spec)));
    });
    const steps = (index) => [
      { join: { name: "w", count: 20 } },
      { wait: "2m" },
      { policy: [next] },
      { set: { nodes: { names: [`w-${(index % 20) + 1}`] }, conditions: [{ type: "Sick" }] } },
      { wait: "58m" },
      { expect: { nodes: {}, match: { matchLabels: { config: "v2" } } } },
      { expect: { nodes: {}, cordoned: true, count: 1 } },
    ];
    const tests = Array.from({ length: 100 }, (_, index) =>
      resource("PolicyTest", `t${index}`, { policy: [policy], steps: steps(index) }),
    );
    const file = write("tests.yaml", documents(tests));
    const side = () => timed(async () => assert.match(await must(drover(["test", file])), /100 passed, 0 failed/));
    const result = await interleave({ side }, { rounds: 3, warmUp: 0 });
    report("100 tests of an hour of 20 Nodes, in seconds", result.median("side") / 1000, { atMost: 10 });
  });
}
