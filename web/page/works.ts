// A model with its seed, settings and data: in the browser's storage, and as a code for sharing.
// People keep both, so what is written here must always open. docs/browser.md has the format.

import { fromCode, pack, unpack } from "./packing.ts";
import type { ModelDocument } from "./protocol.ts";

/** The data are files, by name, in the code of `toCode`. The title is empty until the model is renamed. */
export type Work = ModelDocument & {
  /** The version of the language in which the files are written. */
  language: number;
  title: string;
  data: [string, string][];
};
export type Kept = Work & { id: string; time: number; isStored: boolean };

export const PREFIX = "starling-work-";
const VERSION = 2;
export const LANGUAGE = 2;

export class TooNew extends Error {}

export function isSeed(seed: unknown): seed is string {
  return typeof seed === "string" && /^\d{1,20}$/.test(seed) && BigInt(seed) < 2n ** 64n;
}

const anySeed = (): string => String(Math.ceil(Math.random() * 99_999));

export function fresh(name: string, text: string, seed: string = anySeed()): Work {
  return {
    language: LANGUAGE,
    title: "",
    files: [{ name, text }],
    seed,
    settings: [],
    world: null,
    turns: null,
    data: [],
  };
}

export const stemOf = (file: string): string => file.replace(/(?<=.)\.\w+(\.txt)?$/, "");

export function nameOf({ title, files }: Pick<Work, "title" | "files">): string {
  return title || (files[0]?.name ?? "").replace(/^.*[/\\]|\.(logo(\.txt)?|nlogox? \(translated\))$/gi, "");
}

function checked(json: Partial<Work> & { version?: number }): Work {
  const { version = 1, language = 1, title = "", files = [], seed, settings = [], data = [] } = json;
  const { world = null, turns = null } = json;
  if (version > VERSION || language > LANGUAGE) throw new TooNew();
  const pairs = [...files.map(({ name, text }) => [name, text]), ...settings, ...data];
  const isText = (part: unknown): boolean => typeof part === "string";
  const isWhole = isText(title) && pairs.every((pair) => pair.length === 2 && pair.every(isText));
  const isSide = (side: number): boolean => Number.isInteger(side) && side > 0 && side < 2 ** 32;
  const isTuned =
    isSeed(seed) && (!world || (world.length === 2 && world.every(isSide))) && isText(turns ?? "");
  if (files.length === 0 || !isTuned || !isWhole) throw new Error("it holds no model");
  const texts = files.map(({ name, text, isMigrated }) => ({ name, text, isMigrated: isMigrated === true }));
  return { language, title, files: texts, seed, settings, world: world || null, turns, data };
}

export function encode(work: Work): Promise<string> {
  return pack(JSON.stringify({ version: VERSION, ...work }));
}

/** A link in a sentence may have caught the stop or bracket after it. */
export async function decode(code: string): Promise<Work> {
  return checked(await unpack(fromCode(code.replace(/[^\w-].*/s, ""))).json());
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

/** What the storage refused lasts as long as the page, so that opening another model does not lose it. */
const refused = new Map<string, string>();

/** The browser is asked once not to erase the storage by itself. It may refuse. */
let hasAskedToPersist = false;

export const isAllStored = (): boolean => refused.size === 0;

/** Tells how much of it was stored. */
export function keep(id: string, work: Work): "all" | "rules" | "nothing" {
  const json = (data: Work["data"]): string =>
    JSON.stringify({ version: VERSION, ...work, data, time: Date.now() });
  const [key, whole] = [PREFIX + id, json(work.data)];
  refused.delete(key);
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => false);
  hasAskedToPersist = true;
  if (store(key, whole)) return "all";
  refused.set(key, whole);
  return store(key, json([])) ? "rules" : "nothing";
}

/** The latest first. One that is damaged, or is a newer page's, is left as it is. */
export function keptWorks(): Kept[] {
  const works = Object.entries({ ...stored(), ...Object.fromEntries(refused) }).flatMap(([key, text]) => {
    if (!key.startsWith(PREFIX)) return [];
    try {
      const json = JSON.parse(text);
      return {
        ...checked(json),
        id: key.slice(PREFIX.length),
        time: Number(json.time),
        isStored: !refused.has(key),
      };
    } catch {
      return [];
    }
  });
  return works.sort((one, other) => other.time - one.time);
}

export function discard(id: string): void {
  refused.delete(PREFIX + id);
  if (PREFIX + id in stored()) localStorage.removeItem(PREFIX + id);
}
