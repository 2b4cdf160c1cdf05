export const STORE_VERSION = 1;

export const SCHEMA = `
CREATE TABLE batches (
  name TEXT PRIMARY KEY,
  seed TEXT NOT NULL,                      -- orders the draw of its sample
  why_whole TEXT,                          -- once set, no sample speaks for any of it
  purged_minor INTEGER NOT NULL DEFAULT 0, -- minor failures of its sample that are gone, and still count
  is_vouched INTEGER NOT NULL DEFAULT 0    -- its sample is complete, and passed
);

CREATE TABLE records (
  id INTEGER PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  words TEXT NOT NULL,                     -- the hash of its normalized words alone
  batch TEXT NOT NULL REFERENCES batches,
  parent TEXT,
  draw TEXT NOT NULL,
  doubts TEXT NOT NULL,                    -- JSON: what generation or the check noticed, for triage
  checked TEXT,                            -- the digest of all that it was last fully checked against
  contamination TEXT,
  duplicate_of TEXT,
  risks TEXT,                              -- JSON: empty for the low stratum, and null until triage
  is_refusal INTEGER,
  is_due INTEGER NOT NULL DEFAULT 0,       -- reviewers must read it
  reviews INTEGER NOT NULL DEFAULT 0,      -- the blind ones that count
  outcome TEXT,
  body TEXT NOT NULL                       -- canonical JSON
);
CREATE INDEX by_words ON records (words);
CREATE INDEX by_parent ON records (parent) WHERE parent IS NOT NULL;
CREATE INDEX by_draw ON records (batch, draw);
CREATE INDEX untriaged ON records (batch) WHERE risks IS NULL;
CREATE INDEX sampled ON records (batch) WHERE is_due AND risks = '[]';
CREATE INDEX waiting ON records (reviews DESC, hash) WHERE is_due AND ifnull(outcome, 'disputed') = 'disputed';

CREATE TABLE purged (hash TEXT PRIMARY KEY, words TEXT NOT NULL, parent TEXT, reason TEXT NOT NULL, at TEXT NOT NULL);
CREATE INDEX purged_by_words ON purged (words);

CREATE TABLE reviewers (
  name TEXT PRIMARY KEY COLLATE NOCASE,
  kind TEXT NOT NULL,
  sitting_from INTEGER NOT NULL DEFAULT 0,
  sitting_to INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE keys (key TEXT PRIMARY KEY, name TEXT NOT NULL COLLATE NOCASE REFERENCES reviewers, is_retired INTEGER NOT NULL DEFAULT 0);

-- What each reviewer has in front of them.
CREATE TABLE turns (
  reviewer TEXT PRIMARY KEY REFERENCES reviewers,
  token TEXT NOT NULL,
  subject TEXT NOT NULL,
  role TEXT NOT NULL,
  age INTEGER NOT NULL,
  at INTEGER NOT NULL
);

CREATE TABLE rounds (id INTEGER PRIMARY KEY, seed INTEGER NOT NULL, clarification TEXT, halt TEXT);
INSERT INTO rounds (seed) VALUES (abs(random() % 2147483647));

CREATE TABLE reviews (
  id INTEGER PRIMARY KEY,
  round INTEGER NOT NULL REFERENCES rounds,
  reviewer TEXT NOT NULL REFERENCES reviewers,
  subject TEXT NOT NULL,                   -- the hash of a record, or of a gold item
  role TEXT NOT NULL,
  marks TEXT NOT NULL,                     -- a digit for each score, or nothing for a critical failure
  expected TEXT,                           -- a gold item's verdict
  is_set_aside INTEGER NOT NULL DEFAULT 0,
  signed TEXT NOT NULL
);
CREATE INDEX by_subject ON reviews (subject);
CREATE INDEX by_reviewer ON reviews (reviewer, round, expected);
CREATE VIEW standing_reviews AS SELECT * FROM reviews WHERE NOT is_set_aside;

CREATE TABLE benchmarks (digest TEXT PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, body TEXT NOT NULL);
CREATE TABLE licence_rulings (id INTEGER PRIMARY KEY, licence TEXT NOT NULL, is_clear INTEGER NOT NULL, reason TEXT NOT NULL, at TEXT NOT NULL);
CREATE VIRTUAL TABLE passages USING fts5 (file UNINDEXED, text, tokenize = 'porter unicode61');

CREATE TABLE releases (id INTEGER PRIMARY KEY, root TEXT NOT NULL, folder TEXT NOT NULL, at TEXT NOT NULL, pilot TEXT);
CREATE TABLE released (hash TEXT NOT NULL, id INTEGER NOT NULL REFERENCES releases, PRIMARY KEY (hash, id));

CREATE VIEW entries AS SELECT records.*, CASE
  WHEN outcome = 'critical' THEN 'critical'
  WHEN contamination IS NOT NULL THEN 'contaminated'
  WHEN outcome = 'minor' THEN 'minor'
  WHEN duplicate_of IS NOT NULL THEN 'duplicate'
  WHEN outcome = 'approved' OR (is_vouched AND risks = '[]' AND NOT is_due) THEN 'approved'
  ELSE 'pending'
END AS status FROM records JOIN batches ON name = batch;

-- Never to be trained on, even as the worse of a pair.
CREATE VIEW banned AS SELECT words FROM purged
UNION SELECT words FROM entries WHERE status IN ('critical', 'contaminated');

-- A review that has begun is finished, so that flagging a record cannot hide a failure from its sample.
CREATE VIEW queue AS SELECT * FROM records
WHERE is_due AND ifnull(outcome, 'disputed') = 'disputed'
  AND (reviews > 0 OR (contamination IS NULL AND duplicate_of IS NULL));

PRAGMA user_version = ${STORE_VERSION};
`;
