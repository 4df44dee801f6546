// A link that holds the model, and a copy of the page that does.

import { currentWork, modelName } from "./desk.ts";
import { download, find, say } from "./dom.ts";
import { pristine } from "./pristine.ts";
import { encode } from "./works.ts";

const link = find<HTMLInputElement>("link");
/** Chats and mail programs cut a link at a few thousand characters. */
const LONG = 4000;
let code = "";

find("share").onclick = async (): Promise<void> => {
  code = await encode(currentWork());
  link.value = new URL(`#model=${code}`, location.href).href;
  find("link-is-local").hidden = location.protocol !== "file:";
  find("link-is-long").hidden = link.value.length < LONG;
  say(find("copy"), "Copy");
  find<HTMLDialogElement>("sharing").showModal();
  link.select();
};

// A school's own server often has no HTTPS, and then there is no `navigator.clipboard`.
find("copy").onclick = (): void => {
  link.select();
  if (document.execCommand("copy")) say(find("copy"), "Copied");
};

find("save-page").onclick = (): void => {
  pristine.querySelector('meta[name="model"]')?.setAttribute("content", code);
  download(`${modelName()}.html`, `<!doctype html>\n${pristine.outerHTML}`);
};
