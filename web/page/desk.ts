// The model that is open: where it came from, and keeping it.

import { find, notify, say } from "./dom.ts";
import { onChange, readAgain, rules, showRules } from "./editor.ts";
import { ask, ensureWorker, hasWorker, on, send } from "./engine.ts";
import { fromCode, toCode } from "./packing.ts";
import type { Bytes, Setting } from "./protocol.ts";
import { isAllStored, isSeed, keep, LANGUAGE, nameOf, PREFIX, type Work } from "./works.ts";

const data = new Map<string, string>();
/** Its name in storage, which it gets when it is first changed. */
let id: string | undefined;
let title = "";
let seed = "0";
let settings: Setting[] = [];
let address: string | undefined;
/** The ticket of a model that the worker has yet to open. */
let awaited: string | undefined;
let timer: number | undefined;
/** The names of files that the user has given, and the worker has yet to take. */
export const dropped = new Set<string>();

export const modelName = (): string => nameOf({ title, files: rules() });

/** By its name alone, since a text with a mistake declares nothing, and must not lose its data. */
const isUsed = (file: string): boolean => rules().some(({ text }) => text.includes(file));

export function currentWork(): Work {
  const used = [...data].filter(([name]) => isUsed(name));
  return { language: LANGUAGE, title, files: rules(), seed, settings, data: used };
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

function moveTo(hash: string): void {
  if (location.hash !== hash && !find("studio").hidden) history.replaceState(null, "", hash);
  address = hash;
}

function keepWork(): void {
  clearTimeout(timer);
  id ??= crypto.getRandomValues(new BigUint64Array(1)).join();
  const kept = keep(id, currentWork());
  if (kept === "rules") notify("The data are too large to keep. After a reload, give them again.");
  if (kept === "nothing")
    notify("This browser will not keep your work. Download the rules before you leave.");
  moveTo(`#work=${id}`);
}
onChange(keepWork);

/** Playing with a bundled model makes no copy of it, since its address can hold the seed and the settings. */
function keepTuning(): void {
  const model = new URLSearchParams(address?.slice(1)).get("open");
  const named = settings.map(([name, value]) => [`set.${name}`, value]);
  clearTimeout(timer);
  if (model === null) keepWork();
  // A browser refuses to change its address as often as a slider moves.
  else
    timer = window.setTimeout(
      moveTo,
      250,
      `#${new URLSearchParams([["open", model], ["seed", seed], ...named])}`,
    );
}

function holdData(name: string, bytes: Bytes): void {
  data.set(name, toCode(bytes));
  ask("data", { name }, bytes);
}

function showName(): void {
  say(find("name"), modelName());
  showStudio(true);
}

export function rename(name: string): void {
  title = name;
  showName();
  keepWork();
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
  clearTimeout(timer);
  ({ title, seed, settings } = work);
  [id, address] = [keptAs, location.hash];
  // The text is on show before any of it runs, so that a model which crashes at once can be mended.
  const files = work.language < LANGUAGE ? ask("upgrade", { files: work.files }) : null;
  showRules((files ?? work.files).map((file) => ({ ...file })));
  showName();
  awaited = String(performance.now());
  send({ kind: "open", files: rules(), seed, settings, ticket: awaited });
}

on("opened", (opened) => {
  if (opened.ticket === awaited) awaited = undefined;
  // Without a ticket it is a file, or was opened at the command line.
  if (opened.ticket !== null || awaited !== undefined) return;
  [id, title, seed, settings] = [undefined, "", opened.seed, []];
  if (address !== "#new") history.pushState(null, "");
  showRules(opened.files);
  showName();
  keepWork();
});

on("data", ({ name }, bytes) => {
  const isNew = data.get(name) !== toCode(bytes);
  holdData(name, bytes);
  readAgain();
  if (isNew && dropped.delete(name) && isUsed(name)) keepWork();
});

on("board", (board) => {
  const isSame = board.seed === seed && JSON.stringify(board.settings) === JSON.stringify(settings);
  if (isSame || awaited !== undefined) return;
  ({ seed, settings } = board);
  keepTuning();
});

/** For a worker that has crashed. */
export function reopen(wanted: string = seed): void {
  const isNew = isSeed(wanted) && wanted !== seed;
  open({ ...currentWork(), seed: isNew ? wanted : seed }, id);
  if (isNew) keepTuning();
}

find("apply").onclick = () => (hasWorker() ? send({ kind: "apply" }) : reopen());

// Two tabs must not write over each other, so the one that falls behind goes on under a new name.
addEventListener("storage", ({ key }) => {
  if (key === PREFIX + id) id = undefined;
});
addEventListener("beforeunload", (event) => {
  if (!isAllStored()) event.preventDefault();
});
