declare module "node-record-lpcm16" {
  import type { ChildProcessWithoutNullStreams } from "node:child_process";
  import type { Readable } from "node:stream";

  interface Options {
    recorder: "arecord" | "sox";
    sampleRate: number;
    channels: number;
    audioType: "raw";
    device?: string | undefined;
  }

  interface Recording {
    readonly process: ChildProcessWithoutNullStreams;
    stream(): Readable;
    stop(): void;
  }

  const recorder: { record(options: Options): Recording };
  export default recorder;
}
