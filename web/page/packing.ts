// Bytes as text that is safe in a link and in HTML.

import type { Bytes } from "./protocol.ts";

export function toCode(bytes: Bytes): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function fromCode(code: string): Bytes {
  const binary = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(binary.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = binary.charCodeAt(place);
  return bytes;
}

export async function pack(text: string): Promise<string> {
  const packed = new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("gzip")));
  return toCode(new Uint8Array(await packed.arrayBuffer()));
}

/** A short link can unpack to a thousand times its size. */
const MOST_BYTES = 50_000_000;

export function unpack(bytes: Bytes): Response {
  let size = 0;
  const bound = new TransformStream<Bytes, Bytes>({
    transform(chunk, output): void {
      size += chunk.length;
      if (size > MOST_BYTES) throw new Error("it is too large");
      output.enqueue(chunk);
    },
  });
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(bound),
  );
}
