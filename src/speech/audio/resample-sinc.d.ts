// The package has types, but its export map hides them.
declare module "@audio/resample-sinc" {
  export default function resample(samples: Float32Array, rates: { from: number; to: number }): Float32Array;
}
