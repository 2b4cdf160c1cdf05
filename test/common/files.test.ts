import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { parseJsonLines, readBytes, requireWritable, writeAtomically } from "../../src/common/index.ts";
import { scratchFile, scratchFolder } from "../support/scratch.ts";

describe("files", () => {
  it("replaces a file and leaves nothing beside it", async () => {
    const path = scratchFile("note.txt", "old");
    await writeAtomically(path, "new");
    expect([readFileSync(path, "utf8"), readdirSync(dirname(path))]).toEqual(["new", ["note.txt"]]);
  });

  it.runIf(process.platform === "linux")("says so when the disk is full", async () => {
    await expect(writeAtomically("/dev/full", "x")).rejects.toThrow(
      "Cannot write /dev/full: the disk is full.",
    );
  });

  it("refuses an endless file as soon as it passes the limit", async () => {
    await expect(readBytes("/dev/zero", 2_000_000)).rejects.toThrow("/dev/zero is over the limit of 2 MB.");
  });

  it("knows ahead that a folder, or a path through a file, cannot be written", async () => {
    await expect(requireWritable(scratchFolder())).rejects.toThrow(/it is a folder/);
    await expect(requireWritable(join(scratchFile("a", ""), "b"))).rejects.toThrow(/a file stands where/);
  });
});

describe("JSON Lines", () => {
  const parse = (bytes) => parseJsonLines(bytes, z.object({ text: z.string() }), "The input");

  it.each([
    ["plain", Buffer.from('{"text":"café"}\n')],
    ["with CRLF, blank lines and a byte order mark", Buffer.from('\uFEFF\r\n{"text":"café"}\r\n\r\n')],
    ["as PowerShell writes it", Buffer.from('\uFEFF{"text":"café"}\r\n', "utf16le")],
  ])("reads a file %s", (_, bytes) => {
    expect(parse(bytes)).toEqual([{ text: "café" }]);
  });

  it.each([
    ['{"text":"a"}\n{"text":"private', "utf8", /^The input, line 2: it is not JSON\.[^"]*$/],
    ['{"text":7}', "utf8", /line 1: text must be text in quotation marks/],
    ['{"text":"café"}', "latin1", /line 1: it is not UTF-8/],
  ])("names the bad line in %s, and does not quote it", (text, encoding, message) => {
    expect(() => parse(Buffer.from(text, encoding))).toThrow(message);
  });
});
