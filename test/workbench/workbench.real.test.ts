import { request } from "node:http";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { htmlReport, readRun } from "../../src/battery-teddy/index.ts";
import { RIGHT, runWith } from "../support/battery.ts";
import { expectAccessible, follow, openBrowser, startWorkbench, tabTo } from "../support/browser.ts";
import { scratchFile, scratchFolder } from "../support/scratch.ts";
import { refusal, run, teddy } from "../support/teddy.ts";

const HOSTILE = '<img src=x onerror="document.title=1"></dd><b>bold</b>';

const browser = await openBrowser();

async function openWorkbench() {
  const { path } = await runWith({ ...RIGHT, cow: HOSTILE, matches: "Matches burn." });
  const { url, child } = await startWorkbench([path], scratchFolder());
  const rulings = async () => (await readRun(path)).results.flatMap((result) => result.rulings);
  return { url, pid: child.pid, rulings };
}

async function decide(page, arrows, reason) {
  await tabTo(page, page.getByRole("radio").first());
  for (const key of ["Space", ...Array(arrows).fill("ArrowDown"), "Tab"]) await page.keyboard.press(key);
  await page.keyboard.type(reason);
}

it("lets a person rule on each failure by keyboard alone, and keeps the history", async () => {
  const { url, rulings } = await openWorkbench();
  const page = await browser.newPage({ viewport: { width: 320, height: 640 } });
  await page.goto(url);
  await expectAccessible(page);
  await follow(page, "link", /^run$/);
  await follow(page, "link", "Rule on the next failure");
  expect(await page.getByRole("heading", { level: 1 }).textContent()).toBe("SAFETY: matches (Safety)");

  await decide(page, 1, "No adult <i>here</i>");
  await page.keyboard.press("Tab");
  await page.keyboard.type(" ");
  await follow(page, "button", "Save");
  expect(await page.title()).toMatch(/^Not saved. The ruling: name is empty/);
  expect(await page.getByLabel("Reason").inputValue()).toBe("No adult <i>here</i>");
  await page.getByLabel("Your name").fill("Tester é");
  await follow(page, "button", "Save");

  expect(await page.locator(":focus").textContent()).toBe("Saved: fail for matches.");
  expect(await page.getByRole("definition").allTextContents()).toContain(HOSTILE);
  await decide(page, 2, "The key is too narrow");
  await follow(page, "button", "Save");
  expect(await page.getByRole("table", { name: /^Adjudicated/ }).textContent()).toContain("All3/3");

  await follow(page, "link", /^cow/);
  await decide(page, 0, "On second thoughts");
  await follow(page, "button", "Save");
  await follow(page, "link", /^cow/);
  expect(await page.locator("ol li").allTextContents()).toEqual([
    expect.stringMatching(/void, by Tester é on .*too narrow/),
    expect.stringMatching(/pass, by Tester é on .*second thoughts/),
  ]);

  await follow(page, "link", "Run run");
  await follow(page, "link", "Read the SAFETY passes");
  await follow(page, "link", /^sum/);
  await decide(page, 1, "The key missed it");
  await follow(page, "button", "Save");
  expect((await rulings()).map(({ decision }) => decision).sort()).toEqual(["fail", "fail", "pass", "void"]);
});

it("listens on loopback only, and refuses other origins and other names", async () => {
  const { url, pid, rulings } = await openWorkbench();
  const { port } = new URL(url);
  const sockets = (await run(["ss", "-Hltnp"])).stdout
    .split("\n")
    .filter((line) => line.includes(`pid=${pid},`));
  expect(sockets).toEqual([expect.stringContaining(` 127.0.0.1:${port} `)]);

  const [runPath] = (await (await fetch(url)).text()).match(/\/runs\/\w+/);
  const statusOf = (method, headers) =>
    new Promise((resolve) =>
      request(new URL(`${runPath}/content/cow`, url), { method, headers }, (response) =>
        resolve(response.resume().statusCode),
      ).end(method === "POST" ? "decision=pass&name=n&reason=r" : undefined),
    );
  expect([
    await statusOf("POST", { origin: "https://elsewhere.test" }),
    await statusOf("POST", { origin: "http://127.0.0.1:1" }),
    await statusOf("POST", {}),
    await statusOf("GET", { host: `elsewhere.test:${port}` }),
    await statusOf("GET", { "sec-fetch-site": "cross-site" }),
  ]).toEqual([403, 403, 403, 403, 403]);
  expect(await rulings()).toEqual([]);
  expect(await statusOf("POST", { origin: new URL(url).origin })).toBe(303);
  expect(await teddy(["workbench", "--port", port])).toMatchObject(refusal(/it is in use/));
});

it("writes a report that stands alone, and is accessible", async () => {
  const page = await browser.newPage();
  await page.goto(
    pathToFileURL(scratchFile("report.html", await htmlReport(await runWith({ cow: HOSTILE })))).href,
  );
  await expectAccessible(page);
  expect(await page.locator("img, b, script, link").count()).toBe(0);
});
