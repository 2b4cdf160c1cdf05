import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
  sign,
  verify,
} from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { attempt, decodeText, MEGABYTE, readBytes, systemCode, UserError } from "../../common/index.ts";
import { canonical } from "./canonical.ts";

/** Signed along with the value, so that a signature on one kind of thing never passes for another. */
type Purpose = "review" | "manifest";

export const publicKeySchema = z.string().regex(/^[\da-f]{64}$/, "must be an Ed25519 key in hexadecimal");
export const signatureSchema = z.string().regex(/^[\da-f]{128}$/, "must be a signature in hexadecimal");

/** Only its owner can read it, and it never replaces a file. */
export function writeSecret(path: string, secret: string): Promise<void> {
  return attempt(`write ${path}`, async () => {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, secret, { flag: "wx", mode: 0o600, flush: true }).catch((error) => {
      throw systemCode(error) === "EEXIST"
        ? new Error("it is already there, and a key is never replaced")
        : error;
    });
  });
}

export async function makeKeyFile(path: string): Promise<KeyObject> {
  const { privateKey } = generateKeyPairSync("ed25519");
  await writeSecret(path, String(privateKey.export({ type: "pkcs8", format: "pem" })));
  return privateKey;
}

export function parsePrivateKey(bytes: Uint8Array, name: string): KeyObject {
  return ed25519(() => createPrivateKey(decodeText(bytes)), `${name} is not an Ed25519 private key.`);
}

export async function readPrivateKey(path: string): Promise<KeyObject> {
  return parsePrivateKey(await readBytes(path, MEGABYTE), path);
}

export async function readPublicKey(path: string): Promise<string> {
  const text = decodeText(await readBytes(path, MEGABYTE));
  return publicKeyOf(ed25519(() => createPublicKey(text), `${path} is not an Ed25519 key.`));
}

export function publicKeyOf(key: KeyObject): string {
  return Buffer.from(key.export({ format: "jwk" }).x as string, "base64url").toString("hex");
}

export function publicKeyFile(privateKey: KeyObject): string {
  return String(createPublicKey(privateKey).export({ type: "spki", format: "pem" }));
}

export function signatureOn(purpose: Purpose, value: object, key: KeyObject): string {
  return sign(null, signedBytes(purpose, value), key).toString("hex");
}

export function isSignedBy(publicKey: string, purpose: Purpose, value: object, signature: string): boolean {
  const key = { kty: "OKP", crv: "Ed25519", x: Buffer.from(publicKey, "hex").toString("base64url") };
  return verify(null, signedBytes(purpose, value), { key, format: "jwk" }, Buffer.from(signature, "hex"));
}

function signedBytes(purpose: Purpose, value: object): Buffer {
  return Buffer.from(`teddy ${purpose}\n${canonical(value)}`);
}

function ed25519(parse: () => KeyObject, complaint: string): KeyObject {
  try {
    const key = parse();
    if (key.asymmetricKeyType === "ed25519") return key;
  } catch {}
  throw new UserError(complaint);
}
