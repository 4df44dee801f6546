// The tutorial and the word reference, which the build makes from docs/.

import { tutorial, words } from "virtual:manual";
import { mayLeave, openExample, runAgain } from "./desk.ts";
import { find, icon, make, prose } from "./dom.ts";
import { replaceText, rules } from "./editor.ts";
import { ask, askWithBytes } from "./engine.ts";
import type { Color, Word } from "./protocol.ts";

function colored(text: string, colors: Color[]): (Node | string)[] {
  const pieces = colors.flatMap(([from, to, role], place) => [
    text.slice(colors[place - 1]?.[1] ?? 0, from),
    make("span", { className: `role-${role}` }, text.slice(from, to)),
  ]);
  return pieces.length > 0 ? pieces : [text];
}

/** A listing that continues the open program joins its rules, as an edit that can be undone. */
function runListing(name: string, listings: string[]): void {
  const [open] = rules();
  const isContinued = listings.length > 1 && open?.name === name;
  const start = isContinued ? open.text : (listings[0] ?? "");
  const program = ask("continue", { program: start, listings }) ?? start;
  if (isContinued) {
    replaceText(program);
    runAgain();
  } else if (mayLeave()) void openExample(name, program);
}

function fillTutorial(): void {
  find("tutorial").innerHTML = tutorial;
  let texts: string[] = [];
  let programs = 0;
  for (const listing of find("tutorial").querySelectorAll<HTMLElement>("pre.logo")) {
    const text = listing.textContent;
    const isContinued = listing.classList.contains("continued");
    texts = isContinued ? [...texts, text] : [text];
    const [name, listings] = [`tutorial ${isContinued ? programs : ++programs}`, texts];
    const onclick = (): void => runListing(name, listings);
    const button = make("button", { className: "run", onclick }, icon("play"), isContinued ? "Add" : "Run");
    listing.replaceChildren(button, ...colored(text, ask("colors", { text }) ?? []));
  }
}

/** An example runs in a world of its own, and its result shows under it. */
function tryExample(button: HTMLElement): void {
  const code = `${button.textContent}\n`;
  const { content = "", bytes = [] } = askWithBytes("example", { code }) ?? {};
  const src = `data:image/png;base64,${btoa(String.fromCharCode(...bytes))}`;
  const onclick = (): unknown => mayLeave() && openExample("example", code);
  document.getElementById("result")?.remove();
  button
    .closest(".entry")
    ?.append(
      make(
        "div",
        { id: "result", role: "status" },
        make("pre", { className: "output", hidden: content === "" }, content),
        ...(bytes.length > 0 ? [make("img", { src, alt: "The example's world" })] : []),
        make("button", { onclick }, "Open it as a model"),
      ),
    );
}

/** For a word that the reference has only as a family, such as a query. */
function entryOf({ form, explanation, code }: Word): HTMLElement {
  return make(
    "div",
    { className: "entry made" },
    make("p", {}, make("code", {}, form)),
    make("p", {}, ...prose(explanation)),
    make(
      "p",
      { hidden: code === "" },
      make("button", { className: "example", title: "Run this example" }, code),
    ),
  );
}

/** The first word of each form at the head of an entry. */
function namesOf(entry: Element): string[] {
  return [...entry.querySelectorAll("p:first-child code")].map(
    (form) => form.textContent.split(" ")[0] ?? "",
  );
}

function search(page: HTMLElement, wanted: string): void {
  for (const made of page.querySelectorAll(".made")) made.remove();
  const listed = new Set([...page.querySelectorAll(".entry")].flatMap(namesOf));
  const found = wanted === "" ? [] : (ask("words", { prefix: wanted }) ?? []);
  page.append(...found.filter(({ name }) => !listed.has(name)).map(entryOf));
  page.classList.toggle("searched", wanted !== "");
  for (const entry of page.querySelectorAll<HTMLElement>(".entry")) {
    const names = namesOf(entry);
    const rank = names.includes(wanted) ? -2 : names.some((name) => name.includes(wanted)) ? -1 : 0;
    entry.hidden = !entry.textContent.toLowerCase().includes(wanted);
    entry.style.order = wanted === "" ? "" : String(rank);
  }
  find("words").scrollTop = 0;
}

export function fillManual(): void {
  fillTutorial();
  const page = find("word-list");
  page.innerHTML = words;
  page.onclick = ({ target }): void => {
    if (target instanceof HTMLElement && target.matches("button.example")) tryExample(target);
  };
  const field = find<HTMLInputElement>("search");
  field.oninput = () => search(page, field.value.trim().toLowerCase());
}
