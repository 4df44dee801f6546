// What the address asks for: the gallery, a bundled model, one that is kept here, or one that it holds itself.

import "./pristine.ts";
import "./alerts.ts";
import "./console.ts";
import "./inspector.ts";
import "./share.ts";
import "./time.ts";
import "./world.ts";
import { isOpen, open, receive, showStudio } from "./desk.ts";
import { find, notify } from "./dom.ts";
import { send } from "./engine.ts";
import { blank, models, showKept } from "./gallery.ts";
import { fillManual } from "./manual.ts";
import { showPane } from "./panes.ts";
import { decode, encode, isSeed, keptWorks, store, stored, type Work } from "./works.ts";

function fresh(name: string, text: string, seed?: string | null): Work {
  return {
    files: [{ name, text }],
    seed: isSeed(seed) ? seed : String(Math.ceil(Math.random() * 99_999)),
    data: [],
  };
}

function showGallery(): void {
  send({ kind: "pause", on: true });
  showKept();
  showStudio(false);
}

async function follow(): Promise<void> {
  const wish = new URLSearchParams(location.hash.slice(1));
  const inside = document.querySelector<HTMLMetaElement>('meta[name="model"]')?.content;
  const code = location.hash === "" ? inside : wish.get("model");
  const model = models.find(({ name }) => name === wish.get("open"));
  const kept = keptWorks().find(({ id }) => id === wish.get("work"));
  if (isOpen()) {
    showStudio(true);
    send({ kind: "pause", on: false });
  } else if (code) open(await decode(code));
  else if (kept) open(kept, kept.id);
  else if (model) open(fresh(model.name, model.text, wish.get("seed")));
  else if (wish.has("new") || wish.has("tutorial")) {
    open(fresh("untitled", blank));
    showPane(wish.has("new") ? "rules" : "tutorial");
  } else {
    if (wish.has("work"))
      notify("That model is kept in another browser, or was deleted. Share makes a link that travels.");
    if (wish.has("open")) notify(`There is no model called ${wish.get("open")}.`);
    showGallery();
  }
}

async function route(): Promise<void> {
  find("notice").hidden = true;
  await follow().catch(() => {
    notify("This link is damaged, or was cut short on its way. Ask for it again, or for a copy of the page.");
    showGallery();
  });
}

fillManual(async (name, program) => {
  history.pushState(null, "", `#model=${await encode(fresh(name, program))}`);
  await route();
});

const picker = find<HTMLInputElement>("picker");
find("open").onclick = find("open-first").onclick = () => picker.click();
picker.onchange = async (): Promise<void> => {
  await receive([...(picker.files ?? [])]);
  picker.value = "";
};
addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
// It goes before the editor, which would paste the file in.
addEventListener(
  "drop",
  (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    void receive([...event.dataTransfer.files]);
  },
  { capture: true },
);
find("files").onclick = () => find("files").hidePopover();

const THEME = "starling-theme";
const root = document.documentElement;
root.dataset.theme =
  stored()[THEME] ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
for (const button of document.querySelectorAll<HTMLElement>(".theme")) {
  button.onclick = (): void => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    store(THEME, root.dataset.theme);
  };
}

addEventListener("hashchange", route);
await route();
find("loading").remove();
