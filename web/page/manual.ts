// The tutorial and the word reference, which the build makes from docs/.

import { tutorial, words } from "virtual:manual";
import { find, icon, make } from "./dom.ts";
import { ask } from "./engine.ts";
import type { Color } from "./protocol.ts";

function colored(text: string, colors: Color[]): (Node | string)[] {
  const pieces = colors.flatMap(([from, to, role], place) => [
    text.slice(colors[place - 1]?.[1] ?? 0, from),
    make("span", { className: `role-${role}` }, text.slice(from, to)),
  ]);
  return pieces.length > 0 ? pieces : [text];
}

function fillTutorial(run: (name: string, program: string) => void): void {
  find("tutorial").innerHTML = tutorial;
  let texts: string[] = [];
  for (const listing of find("tutorial").querySelectorAll<HTMLElement>("pre.logo")) {
    const text = listing.textContent;
    texts = listing.classList.contains("continued") ? [...texts, text] : [text];
    const { program = text, colors = [] } = ask("listing", { texts }) ?? {};
    const button = make(
      "button",
      { className: "run", onclick: () => run("tutorial", program) },
      icon("play"),
      "Run",
    );
    listing.replaceChildren(button, ...colored(text, colors));
  }
}

function fillWords(run: (name: string, program: string) => void): void {
  const page = find("word-list");
  page.innerHTML = words;
  for (const example of page.querySelectorAll<HTMLElement>("button.example")) {
    example.onclick = () => run("example", `${example.textContent}\n`);
  }
  const search = find<HTMLInputElement>("search");
  search.oninput = (): void => {
    const wanted = search.value.trim().toLowerCase();
    page.classList.toggle("searched", wanted !== "");
    for (const entry of page.querySelectorAll<HTMLElement>(".entry")) {
      entry.hidden = !entry.textContent.toLowerCase().includes(wanted);
      entry.classList.toggle("named", entry.firstElementChild?.textContent.includes(wanted));
    }
  };
}

export function fillManual(run: (name: string, program: string) => void): void {
  fillTutorial(run);
  fillWords(run);
}
