// The model that is open: where it came from, keeping it, and its files in and out.

import { download, find, notify, say } from "./dom.ts";
import { onChange, readAgain, rules, showRules } from "./editor.ts";
import { ask, ensureWorker, hasWorker, on, send } from "./engine.ts";
import { fromCode, toCode } from "./packing.ts";
import type { Bytes } from "./protocol.ts";
import { keep, PREFIX, type Work } from "./works.ts";

const data = new Map<string, string>();
/** Its name in storage, which it gets when it is first changed. */
let id: string | undefined;
let seed = "0";
let address: string | undefined;
let isSafe = true;
/** The ticket of a model that the worker has yet to open. */
let awaited: string | undefined;
const dropped = new Set<string>();

export const modelName = (): string => (rules()[0]?.name ?? "").replace(/^.*[/\\]|\.logo$/gi, "");

/** By its name alone, since a text with a mistake declares nothing, and must not lose its data. */
const isUsed = (file: string): boolean => rules().some(({ text }) => text.includes(file));

export function currentWork(): Work {
  return { files: rules(), seed, data: [...data].filter(([name]) => isUsed(name)) };
}

export function showStudio(isShown: boolean): void {
  const wasShown = !find("studio").hidden;
  find("studio").hidden = !isShown;
  find("gallery").hidden = isShown;
  document.title = isShown ? `${modelName()} · Starling` : "Starling";
  if (isShown && !wasShown) find("world").focus({ preventScroll: true });
}

/** Whether the page's address names the model that is open. */
export const isOpen = (): boolean => address === location.hash;

function keepWork(): void {
  id ??= crypto.getRandomValues(new BigUint64Array(1)).join();
  const work = currentWork();
  isSafe = keep(id, work);
  if (!isSafe && keep(id, { ...work, data: [] }))
    notify("The data are too large to keep. After a reload, give them again.");
  else if (!isSafe) {
    notify("This browser will not keep your work. Download the rules before you leave.");
    return;
  }
  address = `#work=${id}`;
  if (location.hash !== address) history.replaceState(null, "", address);
}
onChange(keepWork);

function holdData(name: string, bytes: Bytes): void {
  data.set(name, toCode(bytes));
  ask("data", { name }, bytes);
}

function name(): void {
  say(find("name"), modelName());
  showStudio(true);
}

export function open(work: Work, keptAs?: string): void {
  const given = work.data.map(([name, code]) => [name, fromCode(code)] as const);
  ensureWorker();
  data.clear();
  ask("forget", {});
  send({ kind: "forget" });
  for (const [name, bytes] of given) {
    holdData(name, bytes);
    send({ kind: "data", name }, bytes);
  }
  [id, seed, address] = [keptAs, work.seed, location.hash];
  // The text is on show before any of it runs, so that a model which crashes at once can be mended.
  showRules(work.files.map(({ name, text }) => ({ name, text })));
  name();
  awaited = String(performance.now());
  send({ kind: "open", files: rules(), seed, ticket: awaited });
}

on("opened", (opened) => {
  if (opened.ticket === awaited) awaited = undefined;
  // Without a ticket it is a file, or was opened at the command line.
  if (opened.ticket !== null || awaited !== undefined) return;
  [id, seed] = [undefined, opened.seed];
  history.pushState(null, "");
  showRules(opened.files);
  name();
  keepWork();
});

on("data", ({ name }, bytes) => {
  const isNew = data.get(name) !== toCode(bytes);
  holdData(name, bytes);
  readAgain();
  if (isNew && dropped.delete(name) && isUsed(name)) keepWork();
});

on("board", (board) => {
  if (board.seed === seed || awaited !== undefined) return;
  seed = board.seed;
  if (id !== undefined) keepWork();
});

/** The engine's own limit for data. */
const MOST_BYTES = 200_000_000;

/** Data go first, so that a model which comes with them finds them. */
export async function receive(files: File[]): Promise<void> {
  const isModel = ({ name }: File): number => Number(/\.(logo|starling)$/i.test(name));
  if (!hasWorker()) open({ files: [{ name: "untitled", text: "" }], seed, data: [] });
  showStudio(true);
  for (const file of files.sort((one, other) => isModel(one) - isModel(other))) {
    dropped.add(file.name);
    if (file.size > MOST_BYTES) notify(`${file.name} is too large: a page takes at most 200 MB.`);
    else send({ kind: "file", name: file.name }, new Uint8Array(await file.arrayBuffer()));
  }
}

on("download", ({ name }, bytes) => download(name, bytes));

export function reopen(): void {
  open(currentWork(), id);
}

find("apply").onclick = () => (hasWorker() ? send({ kind: "apply" }) : reopen());
find("save-rules").onclick = (): void => {
  for (const { name, text } of rules()) download(/\.logo$/i.test(name) ? name : `${name}.logo`, text);
};
find("save-run").onclick = () => send({ kind: "line", line: `/save "${modelName()}.starling"` });
find("save-picture").onclick = () =>
  send({ kind: "savePicture", name: `${modelName()}-${find("ticks").textContent}.png` });

// Two tabs must not write over each other, so the one that falls behind goes on under a new name.
addEventListener("storage", ({ key }) => {
  if (key === PREFIX + id) id = undefined;
});
addEventListener("beforeunload", (event) => {
  if (!isSafe) event.preventDefault();
});
