import { randomUUID } from "node:crypto";
import { type Context, Hono } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { UserError } from "../../common/index.ts";
import {
  type Answers,
  clarificationsOf,
  Desk,
  type Manual,
  parsePrivateKey,
  Store,
} from "../../curriculum/index.ts";
import { deskPage, noCurriculumPage, noticeFor, signInPage } from "./pages.ts";
import { answersIn, REVIEW_PATH } from "./review-form.ts";

const COOKIE = { httpOnly: true, sameSite: "Strict", path: "/curriculum" } as const;

export interface Curriculum {
  readonly folder: string;
  readonly manual: Manual;
}

interface Session {
  readonly desk: Desk;
  /** For the next page only. */
  notice?: string | undefined;
}

export function curriculumRoutes({ folder, manual }: Curriculum): Hono {
  const sessions = new Map<string, Session>();
  let opened: Store | undefined;
  const store = (): Store => {
    opened ??= Store.open(folder);
    return opened;
  };
  const sessionOf = (context: Context): Session | undefined =>
    sessions.get(getCookie(context, "reviewer") ?? "");
  const signOut = (context: Context): void =>
    void sessions.delete(deleteCookie(context, "reviewer", COOKIE) ?? "");

  const show = (context: Context, session: Session, answers?: Answers): Response | Promise<Response> => {
    const { desk, notice } = session;
    session.notice = undefined;
    const sitting = {
      reviewer: desk.reviewer,
      rubric: manual.rubric,
      clarifications: clarificationsOf(store()),
    };
    const offer = answers ? desk.unfinished(new Date()) : desk.next(new Date());
    return context.html(deskPage(offer, { ...sitting, notice, answers }), answers ? 400 : 200);
  };
  const save = (context: Context, session: Session, body: string): Response | Promise<Response> => {
    const form = new URLSearchParams(body);
    try {
      session.notice = noticeFor(session.desk.submit(form.get("token") ?? "", answersIn(form), new Date()));
      return context.redirect(REVIEW_PATH, 303);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      // What was filled in comes back with the problem.
      session.notice = `Not saved. ${error.message}`;
      return show(context, session, answersIn(form));
    }
  };

  return new Hono()
    .use("/curriculum/*", async (context, next) => {
      context.header("Cache-Control", "no-store");
      return Store.isIn(folder) ? next() : context.html(noCurriculumPage());
    })
    .get(REVIEW_PATH, (context) => {
      const session = sessionOf(context);
      return session ? show(context, session) : context.html(signInPage(undefined));
    })
    .post(REVIEW_PATH, async (context) => {
      const [session, body] = [sessionOf(context), await context.req.text()];
      return session
        ? save(context, session, body)
        : context.html(signInPage("Sign in again to save that review.", body), 403);
    })
    .post("/curriculum/sign-in", async (context) => {
      const { key, unsent = "" } = await context.req.parseBody();
      const bytes = new Uint8Array(key instanceof File ? await key.arrayBuffer() : []);
      signOut(context);
      try {
        const [id, session] = [
          randomUUID(),
          { desk: new Desk(store(), manual, parsePrivateKey(bytes, "That file")) },
        ];
        sessions.set(id, session);
        setCookie(context, "reviewer", id, COOKIE);
        return unsent ? save(context, session, String(unsent)) : context.redirect(REVIEW_PATH, 303);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return context.html(signInPage(error.message, String(unsent)), 403);
      }
    })
    .post("/curriculum/sign-out", (context) => {
      signOut(context);
      return context.redirect(REVIEW_PATH, 303);
    });
}
