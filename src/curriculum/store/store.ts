import { existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import Database from "libsql";
import { describeError, systemCode, UserError } from "../../common/index.ts";
import { SCHEMA, STORE_VERSION } from "./schema.ts";

const FILE = "curriculum.sqlite";
/** Long enough to wait out another command's largest import. */
const BUSY_MS = 120_000;

/** Follows a column in SQL, and takes a list as JSON. */
export const IN_LIST = "IN (SELECT value FROM json_each(?))";

type Value = string | number | null;

/** A curriculum at work: one SQLite file, which any number of commands and reviewers may have open. */
export class Store {
  readonly #path: string;
  readonly #database: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  static isIn(folder: string): boolean {
    return existsSync(resolve(folder, FILE));
  }

  static open(folder: string): Store {
    if (Store.isIn(folder)) return Store.openOrMake(folder);
    throw new UserError(`There is no curriculum in ${folder}. Start one with: teddy curriculum import`);
  }

  static openOrMake(folder: string): Store {
    // An absolute path, because the library takes some other names for the address of a server.
    return new Store(resolve(folder, FILE));
  }

  private constructor(path: string) {
    this.#path = path;
    this.#database = this.#worded(() => {
      mkdirSync(resolve(path, ".."), { recursive: true });
      const database = new Database(path, { timeout: BUSY_MS });
      // What is purged is overwritten. For the same reason there is no write-ahead log.
      database.exec("PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
      return database;
    });
    const version = (): number | undefined => this.value("PRAGMA user_version");
    if (version() === 0) this.change(() => version() === 0 && this.#exec(SCHEMA));
    if (version() !== STORE_VERSION) throw new UserError(`${path} needs a newer Teddy.`);
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#worded(() => this.#prepared(sql).all(values) as Row[]);
  }

  one<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Of a query for one column. */
  values<T extends Value>(sql: string, ...values: Value[]): T[] {
    return this.all<Record<string, T>>(sql, ...values).flatMap(Object.values);
  }

  value<T extends Value>(sql: string, ...values: Value[]): T | undefined {
    return this.values<T>(sql, ...values)[0];
  }

  /** How many rows there are in, say, "records WHERE batch = ?". */
  count(rows: string, ...values: Value[]): number {
    return this.value<number>(`SELECT count(*) FROM ${rows}`, ...values) ?? 0;
  }

  /** Returns how many rows it changed. */
  run(sql: string, ...values: Value[]): number {
    return this.#worded(() => this.#prepared(sql).run(values).changes);
  }

  /** All of `work` reaches the disk or none of it, and nobody else writes meanwhile. */
  change<T>(work: () => T): T {
    if (this.#database.inTransaction) return work();
    this.#exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.#exec("COMMIT");
      return result;
    } finally {
      if (this.#database.inTransaction) this.#exec("ROLLBACK");
    }
  }

  #exec(sql: string): void {
    this.#worded(() => this.#database.exec(sql));
  }

  #prepared(sql: string): Database.Statement {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #worded<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      const why =
        systemCode(cause) === "SQLITE_BUSY" ? "another command is holding it" : describeError(cause);
      throw new UserError(`Cannot use ${this.#path}: ${why}.`, { cause });
    }
  }
}
