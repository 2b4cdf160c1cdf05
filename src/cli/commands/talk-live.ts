import { UserError } from "../../common/index.ts";
import {
  Body,
  Button,
  Caretaker,
  isFirstStart,
  notifyReady,
  notifySystemd,
  type PartPaths,
  partPaths,
  type SettingsTrial,
  Timekeeper,
  type Toy,
  type VoiceLoop,
  type WakeMode,
  watchdogIntervalMs,
} from "../../device/index.ts";
import { JOBS, type LanguageModel, LateModel } from "../../models/index.ts";
import { LastingMicrophone, LastingSink, openSystemSink, SystemMicrophone } from "../../speech/index.ts";
import { listenBriefly } from "../audio-checks.ts";
import { clockFor } from "../clock.ts";
import { type Engines, reportFault, withEngines } from "../engines.ts";
import { watchKeyboard } from "../keyboard.ts";
import { EXIT, showStatus, tell } from "../output.ts";
import type { Setup } from "../setup.ts";
import type { Stopping } from "../stopping.ts";
import { assembleToy } from "../toy.ts";

export interface LiveOptions {
  /** Nobody is at a terminal, so whatever goes wrong is spoken or lived with. */
  readonly isToy: boolean;
  readonly wake: WakeMode;
  readonly seed: number | undefined;
  readonly trial: SettingsTrial | undefined;
}

const HOW_TO_WAKE: Readonly<Record<WakeMode, string>> = {
  button: "Press Space, then speak.",
  phrase: 'Start with "Teddy", or press Space and speak.',
  porcupine: "Say the keyword or press Space, then speak.",
};

/** The toy in a real room, until it is stopped. */
export async function talkLive(setup: Setup, options: LiveOptions, stopping: Stopping): Promise<void> {
  // Found now, not after a minute of loading.
  if (!options.isToy) await listenBriefly(new SystemMicrophone(setup.settings.audio.microphone));
  const jobs = JOBS.filter((job) => job !== "language" || !options.isToy);
  await withEngines(setup, jobs, (engines) => new LiveToy(setup, engines, options, stopping).run());
}

class LiveToy {
  readonly #setup: Setup;
  readonly #engines: Engines;
  readonly #options: LiveOptions;
  readonly #stopping: Stopping;
  readonly #paths: PartPaths;
  readonly #body: Body;
  /** A service that has lived through a fault and is then stopped has not failed. */
  readonly #onTrouble: (error: Error) => void;
  #sink: LastingSink | undefined;
  #button: Button | undefined;
  #lateModel: LateModel | undefined;

  constructor(setup: Setup, engines: Engines, options: LiveOptions, stopping: Stopping) {
    this.#setup = setup;
    this.#engines = engines;
    this.#options = options;
    this.#stopping = stopping;
    this.#onTrouble = options.isToy ? ({ message }) => tell(message) : reportFault;
    this.#paths = partPaths(setup.settings.body, options.isToy);
    this.#body = new Body(this.#paths, setup.settings.body, this.#onTrouble);
  }

  async run(): Promise<void> {
    const [{ settings, folders }, onTrouble] = [this.#setup, this.#onTrouble];
    const { trial, isToy } = this.#options;
    if (trial?.mistake) onTrouble(trial.mistake);
    const clock = await clockFor(this.#setup, isToy, onTrouble);
    const timekeeper = await Timekeeper.start({
      limits: settings.limits,
      clock,
      stateFolder: folders.state,
      onTrouble,
    });
    const caretaker = new Caretaker({
      timekeeper,
      thermometer: this.#paths.thermometer,
      checkEngines: () => this.#engines.checkHealth(),
      watchdog: { intervalMs: watchdogIntervalMs(), feed: () => notifySystemd("WATCHDOG=1") },
      onRound: (isAiling) => this.#body.showFault(isAiling || this.#lacksSomething),
      onTrouble,
    });
    const { loop, speaker } = await this.#assemble(caretaker);
    await trial?.onStarted();
    const { button } = this.#paths;
    this.#button = button ? new Button(button, loop, onTrouble) : undefined;
    try {
      await this.#stopping.run((signal) => this.#live(loop, caretaker, timekeeper, signal));
    } finally {
      this.#button?.close();
      await speaker.close();
      this.#body.close();
      showStatus("");
    }
  }

  get #lacksSomething(): boolean {
    const hasMistake = this.#options.trial?.mistake !== undefined;
    return (
      hasMistake ||
      this.#lateModel?.isLoaded === false ||
      [this.#sink, this.#button].some((part) => part?.isMissing)
    );
  }

  #assemble(rules: Caretaker): Promise<Toy> {
    const { audio } = this.#setup.settings;
    const [{ wake, seed }, body, onTrouble] = [this.#options, this.#body, this.#onTrouble];
    return assembleToy(this.#setup, this.#engines, this.#languageModel(), {
      wake,
      seed,
      rules,
      cancelsEcho: audio.cancels_echo,
      microphone: new LastingMicrophone(new SystemMicrophone(audio.microphone), onTrouble),
      openSink: (sampleRate) => {
        this.#sink = new LastingSink(() => openSystemSink(sampleRate, audio.speaker), onTrouble);
        return this.#sink;
      },
      onFrame: (frame) => body.mouth(frame),
      onSentence: (sentence) => body.caption(sentence),
      observer: {
        onFault: onTrouble,
        onStatus(status) {
          body.show(status);
          showStatus(`Teddy is ${status.activity}.`);
        },
      },
    });
  }

  /** A toy gives every script while its model loads, and if it never does. */
  async #languageModel(): Promise<LanguageModel> {
    const load = (): Promise<LanguageModel> =>
      this.#setup.require(["language"]).then(() => this.#engines.languageModel());
    if (!this.#options.isToy) return load();
    this.#lateModel = new LateModel(load, this.#onTrouble);
    return this.#lateModel;
  }

  async #live(
    loop: VoiceLoop,
    caretaker: Caretaker,
    timekeeper: Timekeeper,
    signal: AbortSignal,
  ): Promise<void> {
    const stop = (): void => this.#stopping.stop();
    if (!this.#options.isToy) this.#watchKeyboard(loop, signal);
    void Promise.resolve(this.#lateModel?.tried).then(() =>
      signal.aborted ? undefined : this.#greet(loop, timekeeper),
    );
    const [talking, watching] = await Promise.allSettled([
      loop.run(signal).finally(stop),
      caretaker.watch(loop, signal).finally(stop),
    ]);
    if (talking.status === "rejected") throw talking.reason;
    if (watching.status === "rejected") throw watching.reason;
    if (watching.value === "too-hot") process.exitCode = EXIT.tooHot;
  }

  async #greet(loop: VoiceLoop, timekeeper: Timekeeper): Promise<void> {
    const { isToy, wake, trial } = this.#options;
    const { settings, seal } = this.#setup;
    // A toy that restarts by itself, perhaps at night, makes no sound until it is woken.
    const wasSwitchedOn = !isToy || ((await isFirstStart()) && !seal?.wasRestarted);
    if (wasSwitchedOn) loop.announce(...timekeeper.greeting());
    if (wasSwitchedOn && trial?.mistake) loop.announce("fault.settings");
    if (settings.region === "none")
      tell('No region is set, so Teddy gives no emergency number. Run "teddy settings".');
    await notifyReady(settings.patience).catch(this.#onTrouble);
    tell(isToy ? "Teddy is ready." : `Teddy is ready. ${HOW_TO_WAKE[wake]} Ctrl-C stops it.`);
  }

  #watchKeyboard(loop: VoiceLoop, signal: AbortSignal): void {
    const needsKeyboard = this.#options.wake === "button" && !this.#paths.button;
    const noButton = new UserError(
      'There is no keyboard to wake Teddy with. Use a terminal, or "--wake phrase".',
    );
    const letGo = watchKeyboard({
      onPress: () => loop.tap(),
      onQuit: () => this.#stopping.stop(),
      onEnd: () => needsKeyboard && this.#stopping.stop(noButton),
    });
    signal.addEventListener("abort", letGo);
  }
}
