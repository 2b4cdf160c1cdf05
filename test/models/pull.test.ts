import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { Manifest, ModelStore, pullModel } from "../../src/models/index.ts";
import { scratchFolder } from "../support/scratch.ts";

const WEIGHTS = Buffer.from(Array.from({ length: 200_000 }, (_, i) => (i * 31) % 251));
const PIN = { size: WEIGHTS.length, sha256: createHash("sha256").update(WEIGHTS).digest("hex") };
const REVISION = "c".repeat(40);

afterEach(() => vi.unstubAllEnvs());

function sendRange(request, response) {
  const from = Number(request.headers.range?.match(/\d+/)[0] ?? 0);
  response.writeHead(from > 0 ? 206 : 200).end(WEIGHTS.subarray(from));
}

/** A store, and a hub on this machine whose downloads are answered by `send`. */
async function setUp({ send = sendRange, pin = PIN } = {}) {
  const downloads = [];
  const listing = [
    { type: "file", path: "w.gguf", size: PIN.size, lfs: { oid: PIN.sha256, size: PIN.size } },
  ];
  const hub = createServer((request, response) => {
    if (!request.url.startsWith("/api/")) return send(request, response, downloads.push(request));
    response.end(
      JSON.stringify(request.url.includes("/tree/") ? listing : { id: "maker/model", sha: REVISION }),
    );
  }).listen(0, "127.0.0.1");
  await once(hub, "listening");
  onTestFinished(() => void hub.close().closeAllConnections());
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${hub.address().port}`);

  const store = new ModelStore(scratchFolder(), scratchFolder());
  const weights = { path: "w.gguf", ...pin };
  const model = {
    id: "toy",
    job: "language",
    source: { hub: "maker/model", revision: "main" },
    files: { weights },
  };
  const progress = [];
  const pull = () => pullModel(store, model, ({ bytesDone }) => progress.push(bytesDone));
  return { store, model, pull, progress, downloads, path: store.pathOf(model, weights) };
}

it("downloads with progress, and only once", async () => {
  const { pull, path, progress, downloads } = await setUp();
  await pull();
  await pull();
  expect(readFileSync(path).equals(WEIGHTS)).toBe(true);
  expect([progress.at(-1), downloads.length, readdirSync(dirname(path))]).toEqual([PIN.size, 1, ["w.gguf"]]);
});

it("resumes where a dropped connection stopped", async () => {
  const send = (request, response, count) => {
    if (count > 1) return sendRange(request, response);
    response.writeHead(200, { "content-length": PIN.size }).write(WEIGHTS.subarray(0, 50_000));
    setTimeout(() => response.destroy(), 300);
  };
  const { pull, path, downloads } = await setUp({ send });
  await pull();
  expect(downloads.map(({ headers }) => headers.range)).toEqual([undefined, "bytes=50000-"]);
  expect(readFileSync(path).equals(WEIGHTS)).toBe(true);
});

it("copes with a server that ignores the range", async () => {
  const { pull, path, store, model } = await setUp({ send: (_, response) => response.end(WEIGHTS) });
  mkdirSync(dirname(path));
  writeFileSync(`${path}.part`, WEIGHTS.subarray(0, 1000));
  expect(await store.condition(model, "full")).toBe("missing");
  await pull();
  expect(readFileSync(path).equals(WEIGHTS)).toBe(true);
});

it("never puts wrong bytes in use", async () => {
  const { pull, path } = await setUp({ send: (_, response) => response.end(Buffer.alloc(PIN.size)) });
  await expect(pull()).rejects.toThrow(
    /^Cannot download w.gguf for toy: its SHA-256 is not the expected one/,
  );
  expect(readdirSync(dirname(path))).toEqual([]);
});

it("does not ask again when the hub says no", async () => {
  const { pull, downloads, path } = await setUp({ send: (_, response) => response.writeHead(403).end() });
  await expect(pull()).rejects.toThrow(/answered with HTTP 403\.$/);
  expect([downloads.length, existsSync(path)]).toEqual([1, false]);
});

it("refuses a file that the disk has no room for, before it downloads any", async () => {
  const { pull, downloads } = await setUp({ pin: { ...PIN, size: 1e15 } });
  await expect(pull()).rejects.toThrow(/^The disk is too full: w.gguf needs/);
  expect(downloads).toEqual([]);
});

it("notices one changed byte, and mends it", async () => {
  const { pull, path, store, model } = await setUp();
  await pull();
  expect(await store.condition(model, "quick")).toBe("ready");
  writeFileSync(path, Buffer.from(WEIGHTS).fill(255, 9, 10));
  expect(await store.condition(model, "quick")).toBe("damaged");
  await pull();
  expect(await store.condition(model, "full")).toBe("ready");
});

it("records the hub's own hash for a file that the manifest does not pin", async () => {
  const { pull, store, model, downloads } = await setUp({ pin: {} });
  await pull();
  expect(await store.pinOf(model, model.files.weights)).toEqual({ version: 1, revision: REVISION, ...PIN });
  expect(downloads[0].url).toBe(`/maker/model/resolve/${REVISION}/w.gguf`);
});

it("opens a version 1 pin", async () => {
  const { store, model, path } = await setUp({ pin: {} });
  mkdirSync(dirname(path));
  writeFileSync(path, WEIGHTS);
  const pin = `version = 1\nrevision = "abc"\nsize = ${PIN.size}\nsha256 = "${PIN.sha256}"\n`;
  writeFileSync(join(dirname(path), "w.gguf.pin.toml"), pin);
  expect(await store.condition(model, "full")).toBe("ready");
});

it("ships profiles that differ only in the language model", async () => {
  const manifest = await Manifest.load();
  const [device, small] = [manifest.profile("device"), manifest.profile("small")];
  expect({ ...small, language: device.language }).toEqual(device);
  expect(() => manifest.profile("tiny")).toThrow('There is no profile "tiny". Choose device or small.');
});
