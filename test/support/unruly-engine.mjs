import { serveEngine } from "../../dist/models/engine.js";

serveEngine(async ({ refusal }) => {
  if (refusal) throw new Error(refusal);
  return {
    echo: async (value) => value,
    environment: async (name) => process.env[name],
    async hang() {
      for (;;);
    },
    crash: async () => process.abort(),
    async fail(words) {
      throw new Error(words);
    },
  };
});
