import { createHash } from "node:crypto";

const [LEAF, NODE] = [Buffer.of(0), Buffer.of(1)];

/** The Merkle tree hash of RFC 6962, in hexadecimal. */
export function merkleRoot(leaves: readonly Buffer[]): string {
  const rootOf = (from: number, to: number): Buffer => {
    if (to - from === 1) return sha256(LEAF, leaves[from] as Buffer);
    const split = from + 2 ** (31 - Math.clz32(to - from - 1));
    return sha256(NODE, rootOf(from, split), rootOf(split, to));
  };
  return (leaves.length === 0 ? sha256() : rootOf(0, leaves.length)).toString("hex");
}

function sha256(...parts: Buffer[]): Buffer {
  return createHash("sha256").update(Buffer.concat(parts)).digest();
}
