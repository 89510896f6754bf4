/** `drover test`: runs PolicyTests in the simulator. It needs no cluster. */

import type { Command } from "commander";
import { DroverError } from "../../shared/base/errors.ts";
import { examples, outputOption } from "../options.ts";
import { formatJunit } from "../policy-tests/junit.ts";
import { createLoader, findTests } from "../policy-tests/load.ts";
import { type Outcome, runTest } from "../policy-tests/run.ts";
import { clearProgress, print, progressBar, tell } from "../terminal.ts";

const MARKS = { passed: ["ok   ", "green"], failed: ["FAIL ", "red"], error: ["ERROR", "red"] } as const;

export function testCommand(program: Command): void {
  program
    .command("test")
    .description("Run PolicyTests: joins, edits, conditions and time, with no cluster")
    .argument("<path...>", "files or folders with PolicyTests, or -")
    .addOption(outputOption("text", "junit"))
    .addHelpText("after", examples("drover test tests/", "drover test tests/ -o junit > report.xml"))
    .action((paths: string[], { output }: { output: "text" | "junit" }) => {
      const tests = findTests(paths);
      if (tests.length === 0) throw new DroverError(`${paths.join(", ")}: holds no PolicyTest; check the path`);
      const [loader, bar] = [createLoader(), progressBar("Testing")];
      const outcomes = tests.map((test, index) => {
        bar(index, tests.length, test.name);
        const outcome = runTest(test, loader);
        if (output === "text") show(outcome);
        return outcome;
      });
      clearProgress();
      if (output === "junit") process.stdout.write(formatJunit(outcomes));
      const { length: failed } = outcomes.filter(({ result }) => result !== "passed");
      const summary = `${outcomes.length - failed} passed, ${failed} failed`;
      (output === "text" ? print : tell)(summary, failed > 0 ? "red" : "bold");
      if (failed > 0) process.exitCode = 1;
    });
}

function show({ name, result, lines }: Outcome): void {
  const [mark, style] = MARKS[result];
  print(`${mark} ${name}`, style);
  for (const line of lines) print(line && `      ${line}`);
}
