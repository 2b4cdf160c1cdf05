import { serveEngine } from "../supervision/serve.ts";
import { LlamaEngine } from "./llama-engine.ts";

serveEngine(LlamaEngine.load);
