// A link that holds the model, and a copy of the page that does.

import { modelName, shownWork } from "./desk.ts";
import { download, find, say } from "./dom.ts";
import { pristine } from "./pristine.ts";
import { encode } from "./works.ts";

const link = find<HTMLInputElement>("link");
/** Chats and mail programs cut a link at a few thousand characters. */
const LONG = 4000;
/** Firefox refuses an address of more than 1 MiB, and Chromium one of 2 MiB. */
const LONGEST = 1_000_000;
let code = "";

find("share").onclick = async (): Promise<void> => {
  code = await encode(await shownWork());
  const address = `${location.href.replace(/#.*/s, "")}#model=${code}`;
  const fits = address.length <= LONGEST;
  link.value = fits ? address : "";
  find("link-field").hidden = !fits;
  find("link-is-too-long").hidden = fits;
  find("link-is-local").hidden = !fits || location.protocol !== "file:";
  find("link-is-long").hidden = !fits || address.length < LONG;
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
