import { defineConfig } from "vitest/config";

const REAL = "test/**/*.real.test.ts";
const SLOW = "test/**/*.slow.test.ts";
/** Two language models on the same cores make each other eight times slower, so these run one at a time. */
const WITH_LANGUAGE_MODEL =
  "test/**/{battery,faults,install,live,llama,other-toys,sealed,talk,teachers}.real.test.ts";
/** The first test that talks also records every script. */
const PATIENT = { testTimeout: 480_000, hookTimeout: 240_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    maxWorkers: 2,
    projects: [
      {
        test: {
          name: "quick",
          include: ["test/**/*.test.ts"],
          exclude: [REAL, SLOW],
          testTimeout: 90_000,
          // Loading Teddy afresh for each file would make them a third slower.
          isolate: false,
          unstubEnvs: true,
        },
      },
      { test: { name: "real", include: [REAL], exclude: [WITH_LANGUAGE_MODEL], ...PATIENT } },
      {
        test: {
          name: "talking",
          include: [WITH_LANGUAGE_MODEL],
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          ...PATIENT,
        },
      },
      { test: { name: "slow", include: [SLOW], ...PATIENT, testTimeout: 1_800_000 } },
    ],
  },
});
