// A link that holds the model, and a copy of the page that does.

import { currentWork, modelName } from "./desk.ts";
import { download, find, say } from "./dom.ts";
import { pristine } from "./pristine.ts";
import { encode } from "./works.ts";

const link = find<HTMLInputElement>("link");
let code = "";

find("share").onclick = async (): Promise<void> => {
  code = await encode(currentWork());
  link.value = new URL(`#model=${code}`, location.href).href;
  find("link-is-local").hidden = location.protocol !== "file:";
  say(find("copy"), "Copy");
  find<HTMLDialogElement>("sharing").showModal();
  link.select();
};

find("copy").onclick = async (): Promise<void> => {
  link.select();
  await navigator.clipboard.writeText(link.value);
  say(find("copy"), "Copied");
};

find("save-page").onclick = (): void => {
  pristine.querySelector('meta[name="model"]')?.setAttribute("content", code);
  download(`${modelName()}.html`, `<!doctype html>\n${pristine.outerHTML}`);
};
