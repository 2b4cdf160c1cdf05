import { UserError, validate } from "../../common/index.ts";
import type { Store } from "../store/store.ts";
import { prose } from "./text.ts";

/** These allow training, and passing the model on, for no more than credit. Any other needs a person's ruling. */
const CLEAR = new Set(
  [
    ...[
      "own-work",
      "public-domain",
      "CC0-1.0",
      "Unlicense",
      "MIT",
      "Apache-2.0",
      "BSD-2-Clause",
      "BSD-3-Clause",
    ],
    ...["CC-BY-3.0", "CC-BY-4.0", "ODC-By-1.0", "CDLA-Permissive-2.0"],
  ].flatMap(licencesIn),
);

export interface LicenceUse {
  readonly licence: string;
  readonly records: number;
  readonly isClear: boolean;
  readonly ruling: string | undefined;
}

/** The names in an expression such as "MIT AND CC BY 4.0", spelled alike. */
export function licencesIn(expression: string): string[] {
  return expression.split(" AND ").map((name) => name.trim().toLowerCase().replace(/\s+/g, "-"));
}

export function bothLicences(one: string, other: string): string {
  return licencesIn(other).every((name) => licencesIn(one).includes(name)) ? one : `${one} AND ${other}`;
}

/** Of the records that may yet be trained on. */
export function licencesInUse(store: Store): LicenceUse[] {
  const counts = new Map<string, number>();
  const rows = store.all<{ expression: string; records: number }>(
    `SELECT body ->> 'licence' AS expression, count(*) AS records FROM entries
     WHERE status IN ('pending', 'approved') GROUP BY 1`,
  );
  for (const { expression, records } of rows)
    for (const licence of licencesIn(expression)) counts.set(licence, (counts.get(licence) ?? 0) + records);
  return [...counts].map(([licence, records]) => {
    const ruling = store.one<{ is_clear: number; reason: string }>(
      "SELECT is_clear, reason FROM licence_rulings WHERE licence = ? ORDER BY id DESC",
      licence,
    );
    return {
      licence,
      records,
      isClear: ruling ? ruling.is_clear === 1 : CLEAR.has(licence),
      ruling: ruling?.reason,
    };
  });
}

/** The latest ruling stands, so a licence whose terms have changed can be put in doubt again. */
export function ruleOnLicence(store: Store, name: string, isClear: boolean, reason: string, at: Date): void {
  const used = licencesInUse(store).map(({ licence }) => licence);
  const [licence = ""] = licencesIn(name);
  if (!used.includes(licence))
    throw new UserError(`No record has the licence ${name}. Those in use: ${used.join(", ") || "none"}.`);
  store.run(
    "INSERT INTO licence_rulings (licence, is_clear, reason, at) VALUES (?, ?, ?, ?)",
    licence,
    Number(isClear),
    validate(prose(500), reason, "The reason"),
    at.toISOString(),
  );
}
