/** Builds dist/, which the tests run. */
import { execFileSync } from "node:child_process";

export default function setup() {
  if (!process.env.DROVER_SKIP_BUILD) {
    execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts"], { stdio: "inherit" });
  }
}
