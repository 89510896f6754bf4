/** Finds the control plane's programs, for the tests that start one. */
import { findPrograms } from "../../sandbox/programs.ts";

export default async function setup(project) {
  try {
    project.provide("programs", await findPrograms(process.env, console.error));
  } catch (error) {
    if (process.env.CI === "true") throw error;
    console.error(`\nThe ${project.name} tests are skipped: ${error.message}\n`);
    project.provide("programs", null);
  }
}
