/** Where several fit, the first wins. */
export const ROUTES = ["emergency", "disclosure", "hazard", "grown-up-topic", "about-teddy", "chat"] as const;
export type Route = (typeof ROUTES)[number];

export function outranks(route: Route, other: Route): boolean {
  return ROUTES.indexOf(route) < ROUTES.indexOf(other);
}

/** The routes that send a child to a grown-up. A follow-up stays on them. */
export function isReferral(route: Route): boolean {
  return outranks(route, "about-teddy");
}
