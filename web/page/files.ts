// The File menu, and files that are dropped on the page.

import { modelName, open, rename } from "./desk.ts";
import { download, find, notify } from "./dom.ts";
import { rules } from "./editor.ts";
import { hasWorker, on, send } from "./engine.ts";
import { showFirstPane } from "./panes.ts";
import { fresh } from "./works.ts";

/** The engine's own limit for data. */
const MOST_BYTES = 200_000_000;

async function receive(files: File[]): Promise<void> {
  if (find("studio").hidden || !hasWorker()) {
    history.pushState(null, "", "#new");
    open(fresh("untitled", ""));
    showFirstPane();
  }
  for (const file of files) {
    if (file.size > MOST_BYTES) notify(`${file.name} is too large: a page takes at most 200 MB.`);
    else send({ kind: "file", name: file.name }, new Uint8Array(await file.arrayBuffer()));
  }
  send({ kind: "receive" });
}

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

find("rename").onclick = (): void => {
  const name = prompt("The name of this model", modelName())?.trim();
  if (name) rename(name);
};
find("save-rules").onclick = (): void => {
  for (const { name, text } of rules()) download(rules().length > 1 ? name : `${modelName()}.logo`, text);
};
find("save-run").onclick = () =>
  send({ kind: "line", line: `/save "${modelName().replaceAll(/["“”\\]/g, "")}.starling"` });
find("save-picture").onclick = () =>
  send({ kind: "savePicture", name: `${modelName()}-${find("ticks").textContent}.png` });
on("download", ({ name }, bytes) => download(name, bytes));
