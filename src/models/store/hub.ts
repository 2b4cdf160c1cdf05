import { UserError } from "../../common/index.ts";
import type { HubSource } from "./manifest.ts";
import type { Pin } from "./store.ts";

/** Part of a file: its bytes from `offset` to the end. */
export interface Transfer {
  readonly offset: number;
  readonly bytes: AsyncIterable<Uint8Array>;
}

/** The Hugging Face hub, or the mirror that `HF_ENDPOINT` names. */
function hubUrl(): string {
  return (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
}

/** The hub's own word on what `path` is today. */
export async function askHubForPin({ hub, revision }: HubSource, path: string): Promise<Pin> {
  const { listFiles, modelInfo } = await import("@huggingface/hub");
  const access = { hubUrl: hubUrl(), fetch: fetchFromHub };
  const { sha } = await modelInfo({ name: hub, revision, additionalFields: ["sha"], ...access });
  for await (const entry of listFiles({ repo: hub, revision: sha, recursive: true, ...access })) {
    if (entry.path === path && entry.lfs)
      return { revision: sha, size: entry.lfs.size, sha256: entry.lfs.oid };
  }
  throw new UserError(`The hub gives no SHA-256 for ${path} in ${hub}, so it cannot be verified.`);
}

export async function openHubFile(
  { hub, revision }: HubSource,
  path: string,
  from: number,
): Promise<Transfer> {
  const response = await fetchFromHub(`${hubUrl()}/${hub}/resolve/${revision}/${path}`, {
    headers: from > 0 ? { range: `bytes=${from}-` } : {},
  });
  if (!response.body) throw new Error("the hub sent nothing");
  // A server may ignore the range and send the whole file.
  return { offset: response.status === 206 ? from : 0, bytes: response.body };
}

/** The hub answered, and said no. Asking again will not help. */
export class HubRefusal extends Error {}

const fetchFromHub: typeof fetch = async (url, init) => {
  const response = await fetch(url, init).catch((cause: unknown) => {
    throw new Error(`${hubUrl()} cannot be reached; check the connection`, { cause });
  });
  if (response.ok) return response;
  await response.body?.cancel();
  const Failure = response.status < 500 ? HubRefusal : Error;
  throw new Failure(`${hubUrl()} answered with HTTP ${response.status}`);
};
