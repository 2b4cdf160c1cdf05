import type { KeyObject } from "node:crypto";
import { rm } from "node:fs/promises";
import { z } from "zod";
import { table, UserError, validate } from "../../common/index.ts";
import { makeKeyFile, publicKeyOf, publicKeySchema } from "../signing/keys.ts";
import type { Store } from "../store/store.ts";

const REVIEWER_KINDS = ["person", "model", "test"] as const;

const reviewerName = z
  .string()
  .normalize()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}._ -]{0,39}$/u,
    "must be up to 40 letters, digits, spaces, dots and dashes",
  );
export const reviewerSchema = table({
  name: reviewerName,
  kind: z.enum(REVIEWER_KINDS),
  key: publicKeySchema,
});
export type Reviewer = z.infer<typeof reviewerSchema>;

/** One for each key. Whoever has lost a key is there twice, under one name. */
export function reviewersOf(store: Store, which: "all" | "active" = "all"): Reviewer[] {
  const sql =
    "SELECT name, kind, key FROM reviewers JOIN keys USING (name) WHERE ? OR NOT is_retired ORDER BY name, keys.rowid";
  return store.all(sql, Number(which === "all"));
}

/** Whether this is a rehearsal, whose approvals are nobody's. */
export function isPractice(reviewers: readonly Reviewer[]): boolean {
  return reviewers.some(({ kind }) => kind !== "person");
}

/** Writes the reviewer's private key to `keyPath`. The curriculum keeps only the public one. */
export async function enrol(
  store: Store,
  asked: string,
  kind: Reviewer["kind"],
  keyPath: string,
): Promise<void> {
  const name = validate(reviewerName, asked, "The reviewer's name");
  requireRoom(store, name, kind);
  const key = publicKeyOf(await makeKeyFile(keyPath));
  try {
    store.change(() => {
      requireRoom(store, name, kind);
      store.run("INSERT OR IGNORE INTO reviewers (name, kind) VALUES (?, ?)", name, kind);
      store.run("INSERT INTO keys (key, name) VALUES (?, ?)", key, name);
    });
  } catch (error) {
    await rm(keyPath);
    throw error;
  }
}

/** Their reviews stand, and their key opens nothing more. Enrolled again, they are the same reviewer. */
export function retire(store: Store, name: string): void {
  if (store.run("UPDATE keys SET is_retired = 1 WHERE name = ?", name) === 0)
    throw new UserError(`There is no reviewer named ${name}.`);
}

export function reviewerWith(store: Store, key: KeyObject): Reviewer {
  const reviewer = reviewersOf(store, "active").find((one) => one.key === publicKeyOf(key));
  if (!reviewer)
    throw new UserError("That key belongs to no reviewer of this curriculum, or to one who has retired.");
  return reviewer;
}

function requireRoom(store: Store, name: string, kind: Reviewer["kind"]): void {
  if (store.count("keys WHERE name = ? AND NOT is_retired", name) > 0)
    throw new UserError(`${name} is already a reviewer.`);
  const others = reviewersOf(store);
  if (others.length === 0 || isPractice(others) === (kind !== "person")) return;
  throw new UserError(
    isPractice(others)
      ? "This curriculum has a model or a test among its reviewers, so it is only for practice. Start another for people."
      : "Only people review this curriculum. Give a model or a test another, with --curriculum.",
  );
}
