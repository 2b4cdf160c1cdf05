import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { packagePath } from "../../src/common/index.ts";
import { Manifest } from "../../src/models/index.ts";
import {
  ALL_FIELDS,
  baseOf,
  checkRecipe,
  describeLoss,
  misfitsIn,
  parseRecipe,
  Shelf,
  stretchesOf,
  trainableModels,
} from "../../src/training/index.ts";
import { withDefaults } from "../../src/training/tuning/defaults.ts";
import { examplesFor, stagesFor } from "../../src/training/tuning/examples.ts";
import { chooseGpus, deviceMapFor, gpusIn } from "../../src/training/tuning/gpus.ts";
import { diskNeeds, memoryNeeds } from "../../src/training/tuning/room.ts";
import { babble, recordOf, SPELLING_TOKENIZER, Workshop } from "../support/curriculum.ts";
import { scratchFolder } from "../support/scratch.ts";
import { refusal, teddy } from "../support/teddy.ts";

const manifest = await Manifest.load();
const read = (toml) =>
  checkRecipe(parseRecipe(Buffer.from(`version = 1\n${toml}`), "r.toml"), manifest, "r.toml");
const filled = (written, hasGpu = true) => withDefaults(written, baseOf(written, manifest, ""), hasGpu);

describe("a recipe", () => {
  it("that is all blank is the proven run, as is the one that ships", async () => {
    const blank = filled(read('[lora]\nrank = " "\n[model]\nbase = ""'));
    expect(blank).toMatchObject({
      model: { base: "smollm3-3b", quantization: "Q4_0" },
      lora: { rank: 16, alpha: 32, dropout: 0.05, modules: "attention" },
      steps: { batch: 8, length: 512, schedule: "cosine" },
      fine_tuning: { learning_rate: 1e-4 },
      machine: { four_bit: true, gpus: 1 },
    });
    const shipped = filled((await new Shelf(scratchFolder()).find("teddy-3b")).written);
    expect(shipped).toEqual({ ...blank, machine: { ...blank.machine, device: "gpu" } });
  });

  it("takes its defaults from the base's weight class", async () => {
    const tiny = filled((await new Shelf(scratchFolder()).find("tiny")).written);
    expect(tiny).toMatchObject({
      model: { quantization: "Q8_0" },
      fine_tuning: { learning_rate: 5e-4 },
      machine: { four_bit: false },
    });
  });

  it.each([
    ["[lora]\nrank = 1.5", /rank must be a whole number from 1 to 256/],
    ["[lora]\nrank = 0", /rank must be a whole number from 1 to 256/],
    ["[lora]\nrnak = 4", /lora.rnak is not known; the keys here are rank/],
    ['[fine_tuning]\nlearning_rate = "fast"', /learning_rate must be a number/],
    ['[model]\nbase = "granite-4.0-micro"', /model.base must be one of smollm3-3b/],
    ["[steps]\nbatch = 3\n[machine]\nmicro_batch = 2", /must be a multiple of machine.micro_batch/],
    ['[preference]\nmethod = "KTO"\n[machine]\nmicro_batch = 1', /kto needs/],
    ['[machine]\ngpus = 2\ndevice = "cpu"', /gpus must be 1/],
  ])("refuses %j", (toml, cause) => expect(() => read(toml)).toThrow(cause));

  it("is read as people type it", () => {
    expect(
      filled(read('[model]\nbase = "SmolLM2-135M"\n[steps]\nbatch = "1"\n[curriculum]\npractice = "True"')),
    ).toMatchObject({
      model: { base: "smollm2-135m" },
      steps: { batch: 1 },
      curriculum: { practice: true },
      machine: { micro_batch: 1 },
    });
  });

  it("is saved as it was, and never over another", async () => {
    const [shelf, written] = [
      new Shelf(scratchFolder()),
      read("[fine_tuning]\nlearning_rate = 3e-7\n[curriculum]\nfolder = 'C:\\a \"b\"'"),
    ];
    await shelf.save("Zoë 1", written);
    expect((await shelf.find("Zoë 1")).written).toEqual(written);
    await expect(shelf.save("zoë 1", {})).rejects.toThrow("already a recipe");
    await expect(shelf.save("tiny", {}, "tiny")).rejects.toThrow("comes with Teddy");
    await expect(shelf.save("../up", {})).rejects.toThrow("The name must be");
  });

  it("can load each base, which for one in shards takes their index", () => {
    const sharded = trainableModels(manifest).filter(({ files }) => files.more_weights);
    expect(sharded.map(({ files }) => files.index?.path)).toEqual(["model.safetensors.index.json"]);
  });

  it("has every setting in the manual", () => {
    const manual = readFileSync(packagePath("docs/training.md"), "utf8");
    expect(
      ALL_FIELDS.map(({ section, key }) => `${section}.${key}`).filter((name) => !manual.includes(name)),
    ).toEqual([]);
  });
});

describe("the machine", () => {
  const LISTING =
    "0, GPU-aa, 15000, Enabled, 12.0, 590.48.01, NVIDIA GeForce RTX 5060 Ti\n1, GPU-bb, 7800, Disabled, 8.6, 590.48.01, NVIDIA GeForce RTX 3060\n2, GPU-cc, 11000, Disabled, 6.1, 590.48.01, NVIDIA GeForce GTX 1080 Ti\n";
  const cards = gpusIn(LISTING);
  const shape = { hidden_size: 2048, intermediate_size: 11_008, num_hidden_layers: 36, vocab_size: 128_256 };
  const misfits = (written, gpus, free) =>
    misfitsIn(
      memoryNeeds(
        {
          base: baseOf({}, manifest, ""),
          shape,
          settings: filled(written, gpus.length > 0),
          gpus,
          hasPairs: false,
        },
        free,
      ),
    );

  it("uses one card that PyTorch can run on, and spares the one that drives a display", () => {
    expect(chooseGpus(cards, {}).map(({ uuid }) => uuid)).toEqual(["GPU-bb"]);
    expect(chooseGpus(gpusIn(LISTING, "0"), {}).map(({ uuid }) => uuid)).toEqual(["GPU-aa"]);
    expect([chooseGpus(cards, { device: "cpu" }), chooseGpus(gpusIn(LISTING, ""), {})]).toEqual([[], []]);
    expect(() => chooseGpus([], { device: "gpu" })).toThrow("asks for a GPU, but nvidia-smi shows 0");
  });

  it("gives two thirds of the layers, and the loss, to the card with no display", () => {
    const two = chooseGpus(cards, { gpus: 2 });
    const map = deviceMapFor(two, 36);
    expect([two[0].uuid, map.lm_head, map["model.layers.23"], map["model.layers.24"]]).toEqual([
      "GPU-bb",
      0,
      0,
      1,
    ]);
  });

  it("is told what will not fit, and what to do", async () => {
    expect(misfits({}, [cards[1]], 16e9)).toBeUndefined();
    expect(misfits({ machine: { four_bit: false } }, [cards[1]], 16e9)).toMatch(
      /memory on the NVIDIA GeForce RTX 3060.*four_bit = true/,
    );
    expect(misfits({}, [], 8e9)).toMatch(/GB of memory, and 8.0 GB is free/);
    const folder = scratchFolder();
    const needs = await diskNeeds([1e18, 2e18].map((bytes) => ({ bytes, folder: join(folder, "not/yet") })));
    expect([needs.length, needs[0].bytes, misfitsIn(needs)]).toEqual([
      1,
      3e18,
      expect.stringContaining(`disk at ${folder}`),
    ]);
  });
});

describe("the examples", () => {
  const tokenizer = { ...SPELLING_TOKENIZER, tokenize: (text) => [...text].map((one) => one.codePointAt(0)) };
  const talk = recordOf([["a", "b"]]);
  const pair = {
    prompt: [talk.messages[0]],
    chosen: [{ role: "assistant", content: "c" }],
    rejected: [talk.messages[1]],
    original: talk,
  };
  const release = { records: [talk, { text: "abcdefgh", factors: {} }], pairs: [pair] };

  it("come from all of a release, each kind in its own stage", () => {
    expect(stagesFor(release, filled({}))).toEqual(["pretraining", "fine_tuning", "preference"]);
    expect(stagesFor({ ...release, pairs: [] }, filled({ pretraining: { epochs: 0 } }))).toEqual([
      "fine_tuning",
    ]);
    expect(
      examplesFor("pretraining", release, tokenizer, 5).map(({ labels }) => tokenizer.spell(labels)),
    ).toEqual(["abcde", "efgh"]);
    expect(examplesFor("fine_tuning", release, tokenizer, 5)).toEqual([
      { input_ids: [63, 97, 33, 98, 0], labels: [-100, -100, -100, 98, 0] },
    ]);
    expect(examplesFor("preference", release, tokenizer, 5)).toEqual([
      { prompt: "?a!", chosen: "c", rejected: "b" },
    ]);
  });

  it("are never cut short", () => {
    expect(() => examplesFor("fine_tuning", release, tokenizer, 4)).toThrow("has 5 tokens");
  });
});

it("puts a loss curve into words", () => {
  const losses = Array.from({ length: 25 }, (_, step) => 25 - step);
  expect([stretchesOf(losses)[0], stretchesOf(losses)[9].to]).toEqual([{ from: 1, to: 3, mean: 24 }, 25]);
  expect([losses, [1, 2], [1]].map(describeLoss)).toEqual([
    "The loss fell from 24.00 to 1.50 in 25 steps.",
    "The loss rose from 1.00 to 2.00 in 2 steps.",
    "The loss is 1.00 after 1 step.",
  ]);
});

it("trains on nothing but a release that verifies, and says so before it fetches anything", async () => {
  const workshop = await Workshop.with(babble(2));
  workshop.reviewAll(await workshop.desks("a", "b"));
  const { out } = await workshop.promote();
  const train = (...flags) => teddy(["train", "tiny", ...flags], { env: { TEDDY_HOME: scratchFolder() } });
  expect(await train()).toMatchObject(refusal(/There is no release to train on/));
  expect(await train(`--curriculum=${workshop.folder}`)).toMatchObject(refusal(/is not trusted/));
  const trusted = [`--release=${out}`, `--trust=${out}.key`];
  expect(await train(...trusted)).toMatchObject(refusal(/only people approve/));
  writeFileSync(join(out, "records.jsonl"), "{}\n", { flag: "a" });
  expect(await train(...trusted, "--practice")).toMatchObject(refusal(/records.jsonl has been changed/));
});
