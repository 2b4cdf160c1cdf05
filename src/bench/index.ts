export { benchSafety } from "./safety-bench.ts";
