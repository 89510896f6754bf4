import { defineConfig } from "vitest/config";

const COMMON = {
  testTimeout: 120_000,
  hookTimeout: 240_000,
  expect: { requireAssertions: true, poll: { timeout: 45_000, interval: 100 } },
};

/** Loading the source again takes longer than many files run, so the files of one worker share their modules. */
const SHARING_MODULES = { ...COMMON, isolate: false, restoreMocks: true, unstubEnvs: true };

const WITH_PROGRAMS = { globalSetup: "test/support/provide-programs.ts" };

const ON_A_CONTROL_PLANE = {
  ...SHARING_MODULES,
  ...WITH_PROGRAMS,
  // The control plane and kubectl are Go programs, which do less work on one thread and with fewer collections.
  env: { GOGC: "400", GOMEMLIMIT: "1GiB", GOMAXPROCS: "1" },
};

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    // A cluster test often waits for a controller or a clock, so it takes four files at once to keep two cores busy.
    maxWorkers: 4,
    // Projects start in the order of their names. The storm may wait minutes for a reservation to expire, so it is first.
    projects: [
      { test: { ...ON_A_CONTROL_PLANE, name: "chaos", include: ["test/chaos/**/*.test.ts"] } },
      { test: { ...ON_A_CONTROL_PLANE, name: "cluster", include: ["test/cluster/**/*.test.ts"] } },
      { test: { ...COMMON, ...WITH_PROGRAMS, name: "installed", include: ["test/{e2e,ship}/**/*.test.ts"] } },
      { test: { ...SHARING_MODULES, name: "unit", include: ["test/{fuzz,simulator,unit}/**/*.test.ts"] } },
    ],
  },
});
