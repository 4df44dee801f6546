// The Rules and About panes. All that they know of the language comes from `ask`.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, codeFolding, foldEffect, foldKeymap } from "@codemirror/language";
import { type Diagnostic, linter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  hoverTooltip,
  keymap,
  lineNumbers,
  type Tooltip,
} from "@codemirror/view";
import { find, make, prose, say } from "./dom.ts";
import { ask, on, send } from "./engine.ts";
import { showRulesPane } from "./panes.ts";
import type { Analysis, Mend, Problem, Text } from "./protocol.ts";
import type { Place } from "./view.ts";

const NOTHING: Analysis = { colors: [], problems: [], about: [], aboutLines: 0 };
/** A head comment with more lines is folded, since it would hide the rules. */
const SHORT_HEAD = 5;
const menu = find<HTMLSelectElement>("file");
let files: Text[] = [];
let shown = 0;
/** How many of the definitions that were typed at the command line are in the text. */
let typed = 0;
/** The problem whose mends are on show. Buttons that were made anew at each change of focus would miss their click. */
let offered: Problem | undefined;
let changed = (): void => {};

function read(state: EditorState): Analysis {
  const text = state.doc.toString();
  const now = files.map((file, place) =>
    place === shown && text !== file.text ? { name: file.name, text } : file,
  );
  return (now.length > 0 && ask("read", { files: now, shown })) || NOTHING;
}

const reread = StateEffect.define();
const isReread = ({ effects }: { effects: readonly StateEffect<unknown>[] }): boolean =>
  effects.some((effect) => effect.is(reread));

const reading = StateField.define<Analysis>({
  create: read,
  update: (old, change) => (change.docChanged || isReread(change) ? read(change.state) : old),
  provide: (field) =>
    EditorView.decorations.compute([field], (state) =>
      Decoration.set(
        state
          .field(field)
          .colors.map(([from, to, role]) => Decoration.mark({ class: `role-${role}` }).range(from, to)),
      ),
    ),
});

const mark = StateEffect.define<DecorationSet>();
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(mark))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

function complete({ pos, explicit }: CompletionContext): CompletionResult | null {
  const found = ask("complete", { at: pos });
  if (!found || (found.range[0] === pos && !explicit)) return null;
  return { from: found.range[0], to: found.range[1], options: found.offers, filter: false };
}

function help(_: EditorView, at: number): Tooltip | null {
  const found = ask("hover", { at });
  if (!found) return null;
  const parts = [
    make("b", {}, found.form),
    make("p", {}, ...prose(found.explanation)),
    make("pre", {}, found.code),
  ];
  return {
    pos: found.range[0],
    end: found.range[1],
    create: () => ({ dom: make("div", { className: "help" }, ...parts) }),
  };
}

function indentLine(): void {
  const { from, text } = view.state.doc.lineAt(view.state.selection.main.head);
  const insert = " ".repeat(ask("indent", { at: from }) ?? 0);
  const changes = view.state.changes({ from, to: from + text.length - text.trimStart().length, insert });
  view.dispatch({ changes, selection: view.state.selection.map(changes, 1), userEvent: "input" });
}

/** The line that is left may have become an `end`, which belongs further out. */
function breakLine(): boolean {
  indentLine();
  view.dispatch(view.state.replaceSelection("\n"), { scrollIntoView: true, userEvent: "input" });
  indentLine();
  return true;
}

function apply(): boolean {
  find("apply").click();
  return true;
}

/** A mend's places are those of the text that it was made for, so it does nothing once that has changed. */
function applyMend({ edits }: Mend, { doc }: EditorState): void {
  if (view.state.doc === doc) view.dispatch({ changes: edits, userEvent: "input", scrollIntoView: true });
}

function diagnostic({ range: [from, to], mends, ...rest }: Problem, state: EditorState): Diagnostic {
  const actions = mends.map((mend) => ({ name: mend.title, apply: () => applyMend(mend, state) }));
  return { from, to, ...rest, actions };
}

function showMends(mends: Mend[], state: EditorState): void {
  const button = (mend: Mend): HTMLElement =>
    make("button", { onclick: () => applyMend(mend, state) }, mend.title);
  find("mends").replaceChildren(...mends.map(button));
}

function showStatus(state: EditorState): void {
  const { problems } = state.field(reading);
  const at = state.selection.main.head;
  const here = problems.find(({ range: [from, to] }) => from <= at && at <= to);
  const call = view.hasFocus && !here ? ask("call", { at }) : null;
  const problem = here ?? problems.find(({ severity }) => severity === "error") ?? problems[0];
  const status = find("status");
  if (problem !== offered) showMends(problem?.mends ?? [], state);
  offered = problem;
  status.className = call ? "call" : (problem?.severity ?? "");
  if (call)
    status.replaceChildren(
      call.name,
      ...call.inputs.map((input, place) => make(place === call.due ? "b" : "span", {}, ` ${input}`)),
    );
  else
    say(
      status,
      problem
        ? `line ${state.doc.lineAt(problem.range[0]).number}: ${problem.message.replaceAll("`", "")}`
        : "",
    );
}

function showAbout(): void {
  const paragraphs = view.state
    .field(reading)
    .about.map(({ text, isItem }) => make("p", { className: isItem ? "item" : "" }, ...prose(text)));
  find("about").replaceChildren(...paragraphs);
}

const extensions: Extension = [
  reading,
  marks,
  lineNumbers(),
  history(),
  bracketMatching(),
  codeFolding({ placeholderText: "more…" }),
  hoverTooltip(help),
  autocompletion({ override: [complete], icons: false, defaultKeymap: true, selectOnOpen: false }),
  linter(({ state }) => state.field(reading).problems.map((problem) => diagnostic(problem, state)), {
    delay: 400,
    needsRefresh: ({ transactions }) => transactions.some(isReread),
  }),
  keymap.of([
    { key: "Mod-Enter", run: apply },
    { key: "Mod-s", run: apply },
    { key: "Enter", run: breakLine },
    {
      key: "Tab",
      run: () => acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view)),
    },
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
    ...lintKeymap,
    ...foldKeymap,
  ]),
  EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }]),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Rules", tabindex: "0" }),
  EditorView.updateListener.of(({ docChanged, state }) => {
    showStatus(state);
    const file = files[shown];
    if (!docChanged || !file) return;
    file.isMigrated &&= file.text === state.doc.toString();
    file.text = state.doc.toString();
    send({ kind: "write", file: shown, text: file.text, typed });
    showAbout();
    changed();
  }),
];

const view = new EditorView({ parent: find("editor"), extensions });

function showFile(place: number): void {
  shown = place;
  menu.replaceChildren(...files.map(({ name }, other) => new Option(name, "", false, other === place)));
  menu.hidden = files.length < 2;
  view.setState(EditorState.create({ doc: files[place]?.text ?? "", extensions }));
  showStatus(view.state);
  showAbout();
}
menu.onchange = () => showFile(menu.selectedIndex);

export function showRules(texts: Text[]): void {
  [files, typed] = [texts, 0];
  showFile(0);
  const { doc } = view.state;
  const lines = view.state.field(reading).aboutLines;
  const folds = lines > SHORT_HEAD ? [foldEffect.of({ from: doc.line(1).to, to: doc.line(lines).to })] : [];
  view.dispatch({ effects: [EditorView.scrollIntoView(0), ...folds] });
}

export function rules(): Text[] {
  return files;
}

export function onChange(listener: () => void): void {
  changed = listener;
}

export function readAgain(): void {
  view.dispatch({ effects: reread.of(null) });
}

const lineStart = (line: number): number => view.state.doc.line(Math.min(line, view.state.doc.lines)).from;

export function goToPlace({ file, line }: Place): void {
  showRulesPane();
  if (file !== shown) showFile(file);
  view.dispatch({
    selection: { anchor: lineStart(line) },
    effects: EditorView.scrollIntoView(lineStart(line), { y: "center" }),
  });
  view.focus();
}

export function markLines(places: Place[]): void {
  const starts = new Set(places.filter(({ file }) => file === shown).map(({ line }) => lineStart(line)));
  const lines = [...starts].map((start) => Decoration.line({ class: "ran" }).range(start));
  view.dispatch({ effects: mark.of(Decoration.set(lines, true)) });
}

/** Leaves alone the beginning and the end that stay the same, and so any fold or cursor in them. */
export function replaceText(text: string): void {
  const old = view.state.doc.toString();
  let [from, tail] = [0, 0];
  while (from < old.length && old[from] === text[from]) from++;
  while (from + tail < Math.min(old.length, text.length) && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const changes = { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
  if (text !== old) view.dispatch({ changes, effects: EditorView.scrollIntoView(from) });
}

// Definitions that are typed at the command line appear in the text. If the user has typed on meanwhile, the worker
// adds them again to the newer text.
on("rewritten", ({ before, files: now, typed: count }) => {
  if (before.some(({ text }, place) => text !== files[place]?.text)) return;
  const isSameSet = now.length === files.length;
  [files, typed] = [now, count];
  if (isSameSet) replaceText(now[shown]?.text ?? "");
  else showFile(0);
  changed();
});

on("board", ({ isApplied }) => find("apply").classList.toggle("primary", !isApplied));
