/** From starting Node.js to the `admit` bundle's first answer, beside an empty script. */
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { dump } from "js-yaml";
import { installDrover, isolated, ROOT } from "../../sandbox/install.ts";
import { must } from "../../sandbox/processes.ts";
import { bundlePolicy } from "../../scripts/serverless/policy.ts";
import { runIn } from "../ship/support/folders.ts";
import { actOn } from "../support/actions.ts";
import { groups, reviewAt } from "./fleet.ts";
import { interleave, ms, report, timed } from "./measure.ts";
import { withPlane } from "./rig.ts";

const firstCall = (bundle) => `
import { handler } from "${ROOT}/dist/${bundle}/admit.mjs";
const { body } = await handler({ rawPath: "/admit/t", body: process.env.REVIEW });
process.getBuiltinModule("fs").writeSync(1, atob(JSON.parse(body).response.patch));
process.exit();`;

/** The least that any webhook must do on EKS: find the cluster, hash a token, and list the groups. */
const ONLY_FETCHES = `
const builtin = process.getBuiltinModule;
const get = (scheme, url, options) => new Promise((resolve) => builtin(scheme).get(url, options, (response) => {
  const chunks = [];
  response.on("data", (chunk) => chunks.push(chunk)).on("end", () => resolve(JSON.parse(Buffer.concat(chunks))));
}));
const { cluster } = await get("http", process.env.AWS_ENDPOINT_URL, {});
const { items } = await get("https", cluster.endpoint + "/apis/drover.dev/v1/nodegroups?limit=250", {
  ca: Buffer.from(cluster.certificateAuthority.data, "base64"),
  headers: { authorization: "Bearer k8s-aws-v1." + builtin("crypto").createHmac("sha256", "key").update(String(Date.now())).digest("hex") },
});
builtin("fs").writeSync(1, items.map(({ spec }) => spec.template.labels.team).join());
process.exit();`;

export function coldStart() {
  return withPlane({}, async (plane, eks) => {
    await installDrover(plane);
    await actOn(plane).apply(...groups());
    // As in a cluster that Drover runs in, the groups' status then shows that no rollout is under way.
    await must(actOn(plane).drover(["reconcile"]));
    const { dir } = plane.workspace;
    const json = plane.write("policy.json", JSON.stringify(groups()));
    const yaml = plane.write(
      "policy.yaml",
      groups()
        .map((item) => dump(item))
        .join("---\n"),
    );
    symlinkSync(join(ROOT, "dist"), join(dir, "dist"));
    await bundlePolicy({ provider: { environment: {} }, functions: { admit: { package: {} } } }, dir, yaml);

    const start = (name, source, env) => {
      const script = plane.write(`${name}.mjs`, source);
      const settings = isolated({ DROVER_ADMIT_TOKEN: "t", REVIEW: JSON.stringify(reviewAt(7)), ...env });
      return () =>
        timed(async () => {
          const { stdout } = await runIn(dir, process.execPath, [script], settings);
          if (source) assert.match(stdout, /team-7/);
        });
    };
    const sides = {
      empty: start("empty", ""),
      bundled: start("bundled", firstCall("bundled")),
      json: start("json", firstCall("functions"), { DROVER_POLICY: json }),
      yaml: start("yaml", firstCall("functions"), { DROVER_POLICY: yaml }),
      eks: start("eks", firstCall("functions"), eks),
      fetches: start("fetches", ONLY_FETCHES, eks),
    };
    const result = await interleave(sides, { rounds: 41, warmUp: 2 });
    const overEmpty = (what, side, goal) =>
      report(`Cold start over an empty script, ${what}`, result.ratio(side, "empty"), goal, ms(result, side, "empty"));
    overEmpty("bundled policy", "bundled", { atMost: 1.4 });
    overEmpty("a JSON file", "json");
    overEmpty("a YAML file", "yaml");
    overEmpty("by an EKS token", "eks", { atMost: 2.5 });
    overEmpty("only EKS's two requests", "fetches");
    report("Cold start by an EKS token, over only its two requests", result.ratio("eks", "fetches"), { atMost: 1.3 });
  });
}
