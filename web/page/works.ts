// A model with its seed and data: in the browser's storage, and as a code for sharing.

import { fromCode, pack, unpack } from "./packing.ts";
import type { Text } from "./protocol.ts";

/** The data are files, by name, in the code of `toCode`. */
export type Work = { files: Text[]; seed: string; data: [string, string][] };
export type Kept = Work & { id: string; time: number };

export const PREFIX = "starling-work-";

export function isSeed(seed: unknown): seed is string {
  return typeof seed === "string" && /^\d{1,20}$/.test(seed) && BigInt(seed) < 2n ** 64n;
}

function checked(work: Work): Work {
  const texts = [...work.files.flatMap(({ name, text }) => [name, text]), ...work.data.flat()];
  if (work.files.length === 0 || !isSeed(work.seed) || texts.some((text) => typeof text !== "string")) {
    throw new Error("it holds no model");
  }
  return work;
}

export function encode(work: Work): Promise<string> {
  return pack(JSON.stringify(work));
}

export async function decode(code: string): Promise<Work> {
  return checked(await unpack(fromCode(code)).json());
}

/** Tells whether it was stored. A browser may refuse all storage, and has only a few megabytes. */
export function store(key: string, value: string): boolean {
  try {
    localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

export function stored(): Record<string, string> {
  try {
    return { ...localStorage };
  } catch {
    return {};
  }
}

export function keep(id: string, work: Work): boolean {
  return store(PREFIX + id, JSON.stringify({ ...work, id, time: Date.now() }));
}

/** The latest first. */
export function keptWorks(): Kept[] {
  const works = Object.entries(stored()).filter(([key]) => key.startsWith(PREFIX));
  return works.map(([, json]): Kept => JSON.parse(json)).sort((one, other) => other.time - one.time);
}

export function discard(id: string): void {
  localStorage.removeItem(PREFIX + id);
}
