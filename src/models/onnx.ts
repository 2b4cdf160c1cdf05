import type { InferenceSession, Tensor } from "onnxruntime-node";

export interface OnnxModel {
  readonly session: InferenceSession;
  readonly Tensor: typeof Tensor;
}

/** Loads an ONNX model from its path or its bytes. For engine subprocesses only: a run blocks the event loop. */
export async function loadOnnx(model: string | Uint8Array, threads: number): Promise<OnnxModel> {
  // Imported here, so that the main process never loads the native library.
  const { InferenceSession, Tensor } = await import("onnxruntime-node");
  const session = await InferenceSession.create(model as string, {
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    // Otherwise each engine keeps for ever the memory that its longest sentence needed.
    enableCpuMemArena: false,
    enableMemPattern: false,
    extra: {
      session: {
        // Unpacks Moonshine's word table once, at load, and not again for every token.
        disable_quant_qdq: "1",
        // An idle thread that spins takes a core that the scheduler has granted to another engine.
        intra_op: { allow_spinning: "0" },
        inter_op: { allow_spinning: "0" },
      },
    },
  });
  return { session, Tensor };
}

/** The values of one float32 output of a run. */
export function floatsOf(outputs: InferenceSession.ReturnType, name: string): Float32Array {
  const data = outputs[name]?.data;
  if (data instanceof Float32Array) return data;
  throw new Error(`the model has no float32 output "${name}"`);
}
