// For an engine's subprocess, in place of index.ts, whose other imports would cost each one 25 MB.
export { floatsOf, loadOnnx, type OnnxModel } from "./onnx.ts";
export { splitOnnx } from "./onnx-split.ts";
export { serveEngine } from "./supervision/serve.ts";
