import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, expect } from "vitest";
import { start, TEDDY } from "./teddy.ts";

/** It is closed after the file's tests. */
export async function openBrowser() {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    // Chromium will not start its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
  });
  afterAll(() => browser.close());
  return browser;
}

export async function startWorkbench(args, home, port = 0) {
  const { child, output, ended } = start([...TEDDY, "workbench", ...args, `--port=${port}`], {
    env: { TEDDY_HOME: home },
  });
  await expect.poll(() => output.stdout, { timeout: 30_000 }).toMatch(/^http/);
  return { url: output.stdout.trim(), child, ended };
}

export async function expectAccessible(page) {
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate("axe.run()");
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  }
  expect(await page.evaluate("document.documentElement.scrollWidth <= innerWidth")).toBe(true);
}

export async function tabTo(page, target) {
  for (let presses = 0; presses < 30; presses++) {
    if (await target.evaluateAll((all) => all.some((one) => one === one.ownerDocument.activeElement))) return;
    await page.keyboard.press("Tab");
  }
  throw new Error("The keyboard never reached it.");
}

export async function follow(page, role, name) {
  await tabTo(page, page.getByRole(role, { name }));
  await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
  await expectAccessible(page);
}
