import { linearLayersOf, type Matrix } from "./onnx-weights.ts";

const [DOWN, UP] = [".down", ".up"];

/**
 * Adds a low-rank adapter into an ONNX model's own bytes. The fine-tuned encoder is then as fast as the stock one,
 * and only the adapter need ship. For each layer, `down` is rank by inputs and `up` is rank by outputs.
 */
export function mergeAdapter(model: Uint8Array, adapter: ReadonlyMap<string, Float32Array>): void {
  const layers = linearLayersOf(model);
  for (const [name, down] of adapter) {
    if (!name.endsWith(DOWN)) continue;
    const layer = name.slice(0, -DOWN.length);
    const [matrix, up] = [layers.get(layer), adapter.get(`${layer}${UP}`)];
    if (!matrix || !up) throw new Error(`the adapter does not fit it, at ${layer}`);
    addProduct(matrix, down, up);
  }
}

function addProduct(
  { dims: [inputs = 0, outputs = 0], bytes }: Matrix,
  down: Float32Array,
  up: Float32Array,
): void {
  // A copy, because the bytes may lie at any offset and floats must be aligned.
  const weights = new Float32Array(new Uint8Array(bytes).buffer);
  for (let rank = 0; rank < down.length / inputs; rank++) {
    const change = up.subarray(rank * outputs, (rank + 1) * outputs);
    for (let input = 0; input < inputs; input++) {
      addScaled(weights.subarray(input * outputs), change, down[rank * inputs + input] ?? 0);
    }
  }
  bytes.set(new Uint8Array(weights.buffer));
}

export function addScaled(target: Float32Array, source: Float32Array, scale: number): void {
  for (let i = 0; i < source.length; i++) target[i] = (target[i] ?? 0) + scale * (source[i] ?? 0);
}
