import { describe, expect, it } from "vitest";
import { drover } from "../../../sandbox/install.ts";
import { structuralSchema } from "../../../shared/manifests/json-schema.ts";
import { predicatesOf, readsOf, templatesOf } from "../../../shared/policy/reads.ts";
import { group, taintsOf } from "../../support/builders.ts";
import { node, plan } from "../../support/engine.ts";

describe("the list of what a group reads and sets", () => {
  const found = { predicates: [], templates: [], keys: [] };

  /** Makes a spec that has every field of the schema, and notes where its predicates, templates and label keys are. */
  function fill({ properties, items }, path) {
    if (items) return [fill(items, [...path, 0])];
    if (["topologyKey", "fieldPath"].includes(path.at(-1))) found.keys.push(path.join("."));
    if (!properties) return "metadata.labels['k']";
    // These select pods, not Nodes.
    if (["cordon.drain.pods.0", "rollout.allowStranding.0"].includes(path.join("."))) return {};
    if (properties.matchLabels) {
      found.predicates.push(path.join("."));
      return {};
    }
    if (properties.labels) found.templates.push(path.join("."));
    return Object.fromEntries(Object.entries(properties).map(([name, inner]) => [name, fill(inner, [...path, name])]));
  }
  const spec = fill(structuralSchema("NodeGroup"), []);

  it.each([
    ["predicates", predicatesOf, "cordon.uncordonWhen"],
    ["templates", templatesOf, "cordon.whileCordoned"],
    ["keys", readsOf, "rollout.topologyKey"],
  ])("has all the %s of the NodeGroup schema", (kind, list, example) => {
    const listed = list(spec).map(({ path }) => path.join("."));
    expect(found[kind]).toContain(example);
    expect(listed.sort()).toEqual(found[kind].sort());
  });
});

describe("validate", () => {
  const validate = (spec) => drover(["validate", "--strict", "-f", "-"], { input: JSON.stringify(group("g", spec)) });
  const cordon = { uncordonWhen: { matchLabels: { ok: "true" }, annotations: [{ key: "ok" }] } };

  it.each(["removeLabels", "removeAnnotations"])("warns of an entry of %s that a read makes idle", async (list) => {
    expect(await validate({ cordon, [list]: [{ key: "ok" }] })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`spec.${list}[0].key: is spared, since spec.cordon.uncordonWhen reads it`),
    });
  });

  it("accepts an entry that says when the signal has served", async () => {
    const removeLabels = [{ key: "ok", when: { olderThan: "1h" } }];
    expect(await validate({ cordon, removeLabels })).toMatchObject({ code: 0, stderr: "" });
  });
});

describe.each(["Enforce", "Observe"])("a taint that a group in %s reads", (mode) => {
  const reader = group("reader", { mode, rollout: { healthy: { not: { taints: [{ key: "example.com/sick" }] } } } });
  const tainted = node({ taints: ["example.com/sick", "example.com/old"] });
  const leftBy = (key) => taintsOf(plan(tainted, [reader, group("g", { removeTaints: [{ key }] })]).node);

  it("is spared by a glob", () => expect(leftBy("example.com/*")).toEqual(["example.com/sick:NoSchedule"]));

  it("goes for its exact key", () => expect(leftBy("example.com/sick")).toEqual(["example.com/old:NoSchedule"]));
});
