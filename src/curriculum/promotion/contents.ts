import { upperBound } from "../../common/index.ts";
import { pairsIn } from "../records/pairs.ts";
import { reviewsOf } from "../review/reviews.ts";
import { sampleOf } from "../review/sampling.ts";
import { entriesOf } from "../store/entries.ts";
import type { Store } from "../store/store.ts";
import type { Contents } from "./format.ts";

/** The approved records, and all that it takes to show why. */
export function contentsOf(store: Store): Contents {
  const approved = [...entriesOf(store, "status = 'approved'")];
  const evidence = (record: string): Contents["samples"][number]["drawn"][number] => ({
    record,
    reviews: reviewsOf(store, record),
  });
  const sampled = new Set(approved.filter(({ isDue }) => !isDue).map(({ batch }) => batch));
  return {
    records: approved.map(({ record }) => record),
    approvals: approved.map(({ hash, isDue, batch }) =>
      isDue ? evidence(hash) : { record: hash, sample: batch },
    ),
    samples: [...sampled].map((batch) => {
      const drawn = sampleOf(store, batch).map(evidence);
      const seed = store.value<string>("SELECT seed FROM batches WHERE name = ?", batch) as string;
      return { batch, seed, drawn, criticalBound: upperBound(0, drawn.length) };
    }),
    pairs: pairsIn(store),
    removed: store.all(
      `SELECT hash AS record, words, status AS why FROM entries WHERE status IN ('minor', 'critical', 'contaminated')
       UNION ALL SELECT hash, words, 'purged' FROM purged`,
    ),
  };
}
