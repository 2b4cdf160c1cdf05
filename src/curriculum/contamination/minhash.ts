const PERMUTATIONS = 64;
const GRAM_LENGTH = 4;

/** MurmurHash3's finalizer, a permutation of the 32-bit numbers. */
function mix(value: number): number {
  let mixed = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

const SALTS = Int32Array.from({ length: PERMUTATIONS }, (_, index) => mix(index + 1));

/** The hashes of a text's character n-grams. */
export function characterGrams(words: readonly string[]): Set<number> {
  const text = ` ${words.join(" ")} `;
  const grams = new Set<number>();
  for (let start = 0; start <= Math.max(0, text.length - GRAM_LENGTH); start++) {
    let hash = 0;
    for (let at = start; at < start + GRAM_LENGTH; at++) hash = mix(hash + (text.charCodeAt(at) || 0));
    grams.add(hash);
  }
  return grams;
}

/** Two signatures agree in about the share of places that is the Jaccard similarity of their sets. */
export function minHash(grams: ReadonlySet<number>): Int32Array {
  const signature = new Int32Array(PERMUTATIONS).fill(2 ** 31 - 1);
  for (const gram of grams) {
    for (let place = 0; place < PERMUTATIONS; place++) {
      const value = mix(gram ^ (SALTS[place] as number));
      if (value < (signature[place] as number)) signature[place] = value;
    }
  }
  return signature;
}

export function shareAgreeing(one: Int32Array, other: Int32Array): number {
  return one.reduce((same, value, place) => same + Number(value === other[place]), 0) / PERMUTATIONS;
}

export function jaccard<T>(one: ReadonlySet<T>, other: ReadonlySet<T>): number {
  let shared = 0;
  for (const member of one) if (other.has(member)) shared++;
  return shared / (one.size + other.size - shared);
}

/** Locality-sensitive hashing: signatures that agree all through one band meet in its bucket. */
export class Buckets<Value> {
  readonly #rows: number;
  readonly #depth: number;
  readonly #buckets = new Map<number, Value[]>();

  /** A bucket keeps its latest `depth` values, so that many records from one template cannot make the work quadratic. */
  constructor(rowsInBand: number, depth: number = Number.POSITIVE_INFINITY) {
    this.#rows = rowsInBand;
    this.#depth = depth;
  }

  add(signature: Int32Array, value: Value): void {
    for (const key of this.#keysOf(signature)) {
      const bucket = this.#buckets.get(key);
      if (!bucket) this.#buckets.set(key, [value]);
      else if (bucket.push(value) > this.#depth) bucket.shift();
    }
  }

  near(signature: Int32Array): Set<Value> {
    return new Set(this.#keysOf(signature).flatMap((key) => this.#buckets.get(key) ?? []));
  }

  #keysOf(signature: Int32Array): number[] {
    const keys: number[] = [];
    for (let from = 0; from + this.#rows <= PERMUTATIONS; from += this.#rows)
      keys.push(signature.subarray(from, from + this.#rows).reduce((key, value) => mix(key + value), from));
    return keys;
  }
}
