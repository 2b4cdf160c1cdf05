import { join } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../../src/common/index.ts";
import { scratchFolder } from "../support/scratch.ts";
import { parseLines, run } from "../support/teddy.ts";

it("talks when installed from its tarball, outside the checkout", async () => {
  const cwd = scratchFolder();
  const npm = (...args) =>
    run(["npm", "--loglevel=error", "--prefer-offline", ...args], {
      cwd,
      env: { ONNXRUNTIME_NODE_INSTALL: "skip" },
    });
  const tarball = (await npm("pack", packagePath(""))).stdout.trim().split("\n").at(-1);
  expect(await npm("install", "--prefix", cwd, "--no-audit", `./${tarball}`)).toMatchObject({ status: 0 });

  const installed = (path) => join(cwd, "node_modules/teddy-toy", path);
  const files = [
    "--settings",
    installed("data/settings.toml"),
    "--in",
    installed("samples/question.wav"),
    "--out",
    "answer.wav",
  ];
  const { stdout, stderr } = await run(
    [join(cwd, "node_modules/.bin/teddy"), "talk", "--profile", "small", "--json", ...files],
    { cwd },
  );
  expect(parseLines(stdout), stderr).toMatchObject([{ heard: "Why is the sky blue?", route: "chat" }]);
});
