export { type Approved, approvedText } from "./approved.ts";
export type { CheckContext, Objection } from "./checker.ts";
export type { Thread } from "./router.ts";
export type { Route } from "./routes.ts";
export { type PreparedLine, type Routing, Safety, textSchema } from "./safety.ts";
export { REGIONS, type Region } from "./scripts/helpers.ts";
