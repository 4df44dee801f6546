// What the address asks for: the gallery, a bundled model, one that is kept here, or one that it holds itself.

import "./pristine.ts";
import "./alerts.ts";
import "./console.ts";
import "./files.ts";
import "./inspector.ts";
import "./share.ts";
import "./time.ts";
import "./world.ts";
import { isOpen, open, showStudio } from "./desk.ts";
import { find, notify } from "./dom.ts";
import { send } from "./engine.ts";
import { blank, models, showKept } from "./gallery.ts";
import { LESSON, lessonWork } from "./lesson.ts";
import { fillManual } from "./manual.ts";
import { showFirstPane, showPane } from "./panes.ts";
import { decode, fresh, isSeed, keptWorks, store, stored, TooNew, type Work } from "./works.ts";

function tuned(work: Work, wish: URLSearchParams): Work {
  const seed = wish.get("seed");
  const settings = [...wish].flatMap(([key, value]): Work["settings"] =>
    key.startsWith("set.") ? [[key.slice("set.".length), value]] : [],
  );
  return { ...work, seed: isSeed(seed) ? seed : work.seed, settings };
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
  } else if (kept) {
    open(kept, kept.id);
    const name = kept.files[0]?.name ?? "";
    showPane(name === LESSON ? "lesson" : name.startsWith("tutorial ") ? "tutorial" : "rules");
  } else if (code) {
    open(await decode(code));
    showFirstPane();
  } else if (model) {
    open(tuned(fresh(model.name, model.text), wish));
    showFirstPane();
  } else if (wish.has("lesson")) {
    open(lessonWork());
    showPane("lesson");
  } else if (wish.has("new") || wish.has("tutorial")) {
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
  await follow().catch((error) => {
    notify(
      error instanceof TooNew
        ? "This link is from a newer Starling. Ask for a copy of the page."
        : "This link is damaged, or was cut short on its way. Ask for it again, or for a copy of the page.",
    );
    showGallery();
  });
}

fillManual();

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
