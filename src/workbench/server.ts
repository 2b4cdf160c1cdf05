import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { secureHeaders } from "hono/secure-headers";
import { describeError, systemCode, UserError } from "../common/index.ts";
import { batteryRoutes, type FindLogs } from "./battery/routes.ts";
import { layout } from "./layout.ts";
import { trainingRoutes } from "./recipes/routes.ts";
import type { Training } from "./recipes/trainer.ts";
import { type Curriculum, curriculumRoutes } from "./review/routes.ts";

const LOOPBACK = "127.0.0.1";
const MAX_FORM_BYTES = 50_000;

export interface Workbench {
  readonly url: string;
  close(): void;
}

/** Any page that the browser has open can send requests to loopback, and can point its own name at it. */
const ownPagesOnly: MiddlewareHandler = async ({ req, text }, next) => {
  const [host = "", origin, site] = ["host", "origin", "sec-fetch-site"].map((name) => req.header(name));
  const isOwnName = /^(?:127\.0\.0\.1|localhost)(?::\d+)?$/.test(host);
  const isOwnOrigin =
    origin === `http://${host}` || (origin === undefined && ["GET", "HEAD"].includes(req.method));
  const isOwnSite = [undefined, "none", "same-origin"].includes(site);
  return isOwnName && isOwnOrigin && isOwnSite
    ? next()
    : text("The workbench answers only its own pages.", 403);
};

export async function startWorkbench(
  port: number,
  findLogs: FindLogs,
  curriculum: Curriculum,
  training: Training,
): Promise<Workbench> {
  const app = new Hono()
    .use(ownPagesOnly)
    // With the library's own policy of no referrer, a browser would send its forms with no origin.
    .use(
      secureHeaders({ referrerPolicy: "same-origin", xFrameOptions: "DENY", strictTransportSecurity: false }),
    )
    .use(bodyLimit({ maxSize: MAX_FORM_BYTES, onError: ({ text }) => text("The form is too large.", 413) }))
    .route("/", batteryRoutes(findLogs))
    .route("/", curriculumRoutes(curriculum))
    .route("/", trainingRoutes(training))
    .notFound((context) =>
      context.html(layout({ title: "Not found" }, html`<p>There is no such page.</p>`), 404),
    )
    .onError((error, context) =>
      context.html(layout({ title: "Problem" }, html`<p>${describeError(error)}</p>`), 500),
    );

  const server = serve({ fetch: app.fetch, hostname: LOOPBACK, port });
  await once(server, "listening").catch((error) => {
    const cause = systemCode(error) === "EADDRINUSE" ? "it is in use" : describeError(error);
    throw new UserError(`Cannot listen on port ${port}: ${cause}. Choose another with --port.`);
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    close: () => void server.close(),
  };
}
