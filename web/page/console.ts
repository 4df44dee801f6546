// What the program prints, and the command line.

import { find, make, say } from "./dom.ts";
import { ask, on, send } from "./engine.ts";

const log = find("transcript");
const field = find<HTMLTextAreaElement>("line");
const earlier: string[] = [];
let recalled = 0;

/** Of an error that does not fit, the first line matters most. */
function scrollToEnd(): void {
  const last = log.lastElementChild;
  log.scrollTop =
    last instanceof HTMLElement && last.matches(".error, .warning") ? last.offsetTop - 6 : log.scrollHeight;
}
new ResizeObserver(scrollToEnd).observe(log);

on("transcript", ({ entries }) => {
  const isAtEnd =
    log.scrollTop + log.clientHeight > ((log.lastElementChild as HTMLElement | null)?.offsetTop ?? 0) - 10;
  while (log.children.length > entries.length) log.lastChild?.remove();
  for (const [place, { tone, text }] of entries.entries()) {
    const line = log.children[place] ?? log.appendChild(make("div"));
    line.className = tone;
    say(line, text);
  }
  if (isAtEnd) scrollToEnd();
});

function write(line: string): void {
  if (field.value !== line) field.value = line;
  field.rows = Math.min(6, line.split("\n").length);
  const { hint, awaited } = ask("line", { line }) ?? {};
  say(find("hint"), hint ?? "");
  say(find("awaited"), (line.includes("\n") && awaited) || "");
}

/** Tells whether there was anything to offer, since otherwise Tab must lead on. */
function complete(): boolean {
  const { start = 0, words = [] } = ask("line", { line: field.value }) ?? {};
  let common = words[0] ?? "";
  while (!words.every((word) => word.startsWith(common))) common = common.slice(0, -1);
  if (words.length > 0) write(field.value.slice(0, start) + common + (words.length === 1 ? " " : ""));
  if (words.length > 1) say(find("hint"), words.slice(0, 30).join("  "));
  return words.length > 0;
}

/** Tells whether the line was whole. */
function submit(): boolean {
  const line = field.value;
  if (ask("line", { line })?.awaited) return false;
  if (line.trim() !== "") {
    send({ kind: "line", line });
    recalled = earlier.push(line);
    log.scrollTop = log.scrollHeight;
  }
  write("");
  return true;
}

function recall(change: number): boolean {
  if (field.value.includes("\n") && field.value !== earlier[recalled]) return false;
  recalled = Math.max(0, Math.min(earlier.length, recalled + change));
  write(earlier[recalled] ?? "");
  return true;
}

let lastKey = "";
field.oninput = () => write(field.value);
field.onkeydown = (event): void => {
  const isSecondTab = event.key === "Tab" && lastKey === "Tab";
  lastKey = event.key;
  if (event.isComposing || event.shiftKey || isSecondTab) return;
  const action = { Enter: submit, Tab: complete, ArrowUp: () => recall(-1), ArrowDown: () => recall(1) }[
    event.key
  ];
  if (action?.()) event.preventDefault();
};
