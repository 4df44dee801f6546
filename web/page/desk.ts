// The model that is open: where it came from, and keeping it. Its seed and settings are always the last board's.

import { find, notify, say } from "./dom.ts";
import { onChange, readAgain, rules, showRules } from "./editor.ts";
import { ask, ensureWorker, hasWorker, on, send, settle } from "./engine.ts";
import { fromCode, toCode } from "./packing.ts";
import { showFirstPane } from "./panes.ts";
import type { Bytes } from "./protocol.ts";
import type { Tuning } from "./view.ts";
import {
  encode,
  fresh,
  isAllStored,
  isSeed,
  keep,
  LANGUAGE,
  nameOf,
  PREFIX,
  stemOf,
  type Work,
} from "./works.ts";

/** A browser refuses to change its address as often as a slider moves, so tuning is kept once in so many milliseconds. */
const TUNING_DELAY = 250;

/** A name with more characters gets a row of its own on a phone. */
const SHORT_NAME = 8;

const data = new Map<string, string>();
/** Its name in storage, which it gets when it is first changed. */
let id: string | undefined;
let title = "";
let tuning: Tuning = { seed: "0", settings: [], world: null, turns: null };
let address: string | undefined;
/** The ticket of a model that the worker has yet to open. */
let awaited: string | undefined;
let timer: number | undefined;
/** Whether the user has edited or typed since it opened, and so has an undo history or a drawing to lose. */
let isTouched = false;

export const modelName = (): string => nameOf({ title, files: rules() });

function currentWork(): Work {
  return { language: LANGUAGE, title, files: rules(), ...tuning, data: [...data] };
}

/** A value that is still in its field counts too. Tapping a button does not leave the field on every system. */
export async function shownWork(): Promise<Work> {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  await settle();
  return currentWork();
}

export function showStudio(isShown: boolean): void {
  const wasShown = !find("studio").hidden;
  find("studio").hidden = !isShown;
  find("gallery").hidden = isShown;
  document.title = isShown ? `${modelName()} · Starling` : "Starling";
  if (!isShown || wasShown) return;
  scrollTo(0, 0);
  find("world").focus({ preventScroll: true });
}

/** Whether the page's address names the model that is open. */
export const isOpen = (): boolean => address === location.hash;

function moveTo(hash: string): void {
  if (isOpen() && location.hash !== hash) history.replaceState(null, "", hash);
  address = hash;
}

function keepWork(): void {
  id ??= crypto.getRandomValues(new BigUint64Array(1)).join();
  const kept = keep(id, currentWork());
  if (kept === "rules") notify("The data are too large to keep. After a reload, give them again.");
  if (kept === "nothing")
    notify("This browser will not keep your work. Download the rules before you leave.");
  moveTo(`#work=${id}`);
}

onChange(() => {
  isTouched = true;
  keepWork();
});

/** Playing with a bundled model makes no copy of it, since its address can hold the seed and the settings. */
function keepTuning(): void {
  const model = new URLSearchParams(address?.slice(1)).get("open");
  const named = tuning.settings.map(([name, value]) => [`set.${name}`, value]);
  if (model === null) keepWork();
  else moveTo(`#${new URLSearchParams([["open", model], ["seed", tuning.seed], ...named])}`);
}

/** The first change is kept at once, and those that follow it closely are kept together. */
function retune(next: Tuning): void {
  const spelled = ({ seed, settings, world, turns }: Tuning): string =>
    JSON.stringify([seed, settings, world, turns]);
  if (spelled(next) === spelled(tuning)) return;
  tuning = next;
  if (timer !== undefined) return;
  keepTuning();
  timer = window.setTimeout(flushTuning, TUNING_DELAY, next);
}

/** `kept` is the tuning that is known to be stored. */
function flushTuning(kept?: Tuning): void {
  if (timer !== undefined && kept !== tuning) keepTuning();
  clearTimeout(timer);
  timer = undefined;
}

function holdData(name: string, bytes: Bytes): void {
  data.set(name, toCode(bytes));
  ask("data", { name }, bytes);
}

function showName(): void {
  say(find("name"), modelName());
  find("name").classList.toggle("long", modelName().length > SHORT_NAME);
  showStudio(true);
}

export function rename(name: string): void {
  title = name;
  showName();
  keepWork();
}

/** Lets go of the last model. */
function clearDesk(): void {
  flushTuning();
  data.clear();
  ask("forget", {});
  isTouched = false;
}

export function open(work: Work, keptAs?: string): void {
  const given = work.data.map(([name, code]) => [name, fromCode(code)] as const);
  ensureWorker();
  clearDesk();
  send({ kind: "forget" });
  for (const [name, bytes] of given) {
    holdData(name, bytes);
    send({ kind: "data", name }, bytes);
  }
  const { seed, settings, world, turns } = work;
  [id, address, title, tuning] = [keptAs, location.hash, work.title, { seed, settings, world, turns }];
  // The text is on show before any of it runs, so that a model which crashes at once can be mended.
  const files = work.language < LANGUAGE ? ask("upgrade", { files: work.files }) : null;
  showRules((files ?? work.files).map((file) => ({ ...file })));
  showName();
  awaited = String(performance.now());
  send({ kind: "open", document: { files: rules(), ...tuning }, ticket: awaited });
}

/** Asks first if there is anything to lose. */
export function mayLeave(): boolean {
  const rulesStay = id !== undefined && isAllStored() ? " Its rules stay under Your models." : "";
  const question = `Open this in place of ${modelName()}? You will lose its drawing and its undo history.${rulesStay}`;
  return !isTouched || confirm(question);
}

/** The pane stays as it is, since the example was chosen there. */
export async function openExample(name: string, program: string, seed?: string): Promise<void> {
  const work = fresh(name, program, seed);
  history.pushState(null, "", `#model=${await encode(work)}`);
  open(work);
}

on("opened", ({ ticket, file, document: { files, ...opened } }) => {
  if (ticket === awaited) awaited = undefined;
  // Without a ticket it is a file, or was opened at the command line.
  if (ticket !== null || awaited !== undefined) return;
  clearDesk();
  [id, title, tuning] = [undefined, stemOf(file ?? ""), opened];
  if (address !== "#new") history.pushState(null, "");
  showRules(files);
  showName();
  showFirstPane();
  keepWork();
});

on("data", ({ name, isGiven }, bytes) => {
  if (awaited !== undefined) return;
  holdData(name, bytes);
  readAgain();
  if (isGiven || id !== undefined) keepWork();
});

on("board", (board) => awaited === undefined && retune(board.tuning));

on("transcript", ({ entries }) => {
  isTouched ||= awaited === undefined && entries.some(({ tone }) => tone === "typed");
});

/** After a crash this opens the model again in a new worker. */
export function runAgain(seed: string = tuning.seed): void {
  if (hasWorker()) send({ kind: "restart", seed });
  else {
    open(currentWork(), id);
    if (isSeed(seed) && seed !== tuning.seed) send({ kind: "restart", seed });
  }
}

find("apply").onclick = () => (hasWorker() ? send({ kind: "apply" }) : runAgain());

// Two tabs must not write over each other, so the one that falls behind goes on under a new name.
addEventListener("storage", ({ key }) => {
  if (key === PREFIX + id) id = undefined;
});
addEventListener("beforeunload", (event) => {
  if (!isAllStored()) event.preventDefault();
});
addEventListener("pagehide", () => flushTuning());
