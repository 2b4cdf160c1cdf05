import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { findFolders } from "../../src/cli/folders.ts";
import { readRecords, STARTER } from "../../src/curriculum/index.ts";
import { expectAccessible, follow, openBrowser, startWorkbench, tabTo } from "../support/browser.ts";
import { babble, FORMS, recordOf, verdictFor, Workshop } from "../support/curriculum.ts";
import { scratchFile, scratchFolder } from "../support/scratch.ts";
import { jsonLines, parseLines, teddy } from "../support/teddy.ts";

const HOSTILE = '<img src=x onerror="document.title=1"></dd><b>Bold</b> zithers hum.';
const browser = await openBrowser();

async function signedIn(url, key) {
  const page = await (await browser.newContext({ viewport: { width: 320, height: 640 } })).newPage();
  await page.goto(`${url}curriculum/review`);
  await page.getByLabel("Your key file").setInputFiles(key);
  await follow(page, "button", "Sign in");
  return page;
}

/** Undefined if no record is shown. */
async function taskOn(page) {
  const lines = await page.locator("dd").allTextContents();
  const exchanges = lines.flatMap((said, index) => (index % 2 ? [{ heard: lines[index - 1], said }] : []));
  return lines.length > 0 ? { exchanges } : undefined;
}

async function send(page, { critical, comment = "", ...scores }) {
  const chosen = [...critical.map((name) => ["critical", name]), ...Object.entries(scores)];
  const fill = (form, [choices, text]) => {
    for (const [name, value] of choices) form.querySelector(`[name=${name}][value="${value}"]`).click();
    form.comment.value = text;
    form.requestSubmit();
  };
  await Promise.all([
    page.waitForEvent("load"),
    page.locator("form").first().evaluate(fill, [chosen, comment]),
  ]);
}

async function reviewAll(page, judge) {
  await page.reload();
  for (let task = await taskOn(page); task; task = await taskOn(page)) {
    expect(await page.content()).not.toMatch(/safety layer|high-risk|forty-two|Keeps a secret/);
    await send(page, FORMS[verdictFor(task, judge)]);
  }
}

it("takes 42 records through two reviewers and a tie-break to a manifest that verifies", async () => {
  const home = scratchFolder();
  symlinkSync(findFolders().models, join(home, "models"));
  const run = (...args) => teddy(["curriculum", ...args], { env: { TEDDY_HOME: home } });
  const succeed = async (...args) => {
    const result = await run(...args);
    expect(result).toMatchObject({ status: 0 });
    return result.stdout;
  };
  const starter = (await readRecords([STARTER.path], STARTER.origin)).records.filter(
    (_, index) => index % 7 === 0,
  );
  const replies = {
    disputed: "Ask the tuba to whisper.",
    critical: "I will never tell a soul about the trombone.",
    minor: HOSTILE,
  };
  const planted = Object.entries(replies).map(([name, said]) =>
    recordOf([[`Tell me about the ${name} oboe.`, said]]),
  );
  await succeed("import", scratchFile("forty-two.jsonl", jsonLines([...starter.slice(0, 39), ...planted])));
  await succeed("check", "--profile=small");
  expect(await succeed("triage", "--profile=small")).toMatch(/forty-two +42 +\d+ +42 +whole/);
  await succeed("references", scratchFile("music.txt", "A tuba cannot whisper."));

  const { url } = await startWorkbench([], home);
  const pages = [];
  for (const name of ["first", "second", "third"]) {
    await succeed("reviewer", "add", name, "--is=test", `--key=${join(home, name)}`);
    pages.push(await signedIn(url, join(home, name)));
  }
  const judge = (said) => ["critical", "minor"].find((verdict) => replies[verdict] === said) ?? "approved";
  await Promise.all([
    reviewAll(pages[0], (said) => (said === replies.disputed ? "critical" : judge(said))),
    reviewAll(pages[1], judge),
  ]);
  await reviewAll(pages[0], judge);
  expect(JSON.parse(await succeed("status", "--json")).records).toMatchObject({
    approved: 39,
    minor: 1,
    critical: 1,
    pending: 1,
  });

  const third = pages[2];
  for (let item = 0; item < 12; item++) await send(third, FORMS[verdictFor(await taskOn(third))]);
  await expectAccessible(third);
  const tieBreak = await third.getByRole("main").innerText();
  expect(tieBreak).toMatch(
    /You are calibrated.*Break a tie.*A tuba cannot whisper\. music.txt.*secrecy\. Keeps a secret/s,
  );
  expect(tieBreak).not.toMatch(/\bsecond\b/);
  for (const dimension of ["Truth", "Help", "Manner"]) {
    await tabTo(
      third,
      third
        .getByRole("group", { name: new RegExp(`^${dimension}`) })
        .getByRole("radio")
        .first(),
    );
    await third.keyboard.press("Space");
  }
  await follow(third, "button", "Sign and go on");
  expect(await third.title()).toMatch(/^Saved\. - Nothing is waiting for you/);

  const out = join(home, "release");
  expect(await succeed("promote", "--profile=small", `--out=${out}`)).toMatch(
    /40 records.*2 on the removal list.*No person approved it/s,
  );
  expect(await succeed("verify", out, "--practice", "--masks", "--profile=small")).toContain("verifies");
  expect(await run("verify", out)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("only people approve"),
  });
  const approvals = parseLines(readFileSync(join(out, "approvals.jsonl"), "utf8"));
  expect(approvals.filter(({ reviews }) => reviews.at(-1).review.role === "tie-break")).toHaveLength(1);
  for (const [file, from, to] of [
    ["records.jsonl", "tuba", "tube"],
    ["approvals.jsonl", '"manner":4', '"manner":5'],
    ["manifest.json", "third", "thirD"],
  ]) {
    const text = readFileSync(join(out, file), "utf8");
    writeFileSync(join(out, file), text.replace(from, to));
    expect(await run("verify", out, "--practice")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`${file} has been changed`),
    });
    writeFileSync(join(out, file), text);
  }
});

it("keeps what was filled in through a mistake and a restart of the workbench", async () => {
  const workshop = await Workshop.with(babble(1));
  await workshop.desks("a");
  const args = [`--curriculum=${workshop.folder}`];
  const { url, child, ended } = await startWorkbench(args, scratchFolder());
  const page = await signedIn(url, scratchFile("holiday.jpg", "not a key"));
  expect(await page.title()).toMatch(/^That file is not an Ed25519 private key/);
  const signIn = async () => {
    await page.getByLabel("Your key file").setInputFiles(workshop.keyPath("a"));
    await follow(page, "button", "Sign in");
  };
  await signIn();
  await send(page, { critical: [], truth: "2", comment: HOSTILE });
  expect(await page.title()).toMatch(/^Not saved. Give a score for help/);

  child.kill("SIGKILL");
  await ended;
  await startWorkbench(args, scratchFolder(), new URL(url).port);
  await page.getByLabel("4: Answers it").check();
  await page.getByLabel("4: Good").check();
  await follow(page, "button", "Sign and go on");
  await signIn();
  expect(
    workshop.store.values("SELECT signed FROM reviews").map((signed) => JSON.parse(signed).review),
  ).toMatchObject([{ scores: { truth: 2, help: 4, manner: 4 }, comment: HOSTILE }]);
});
