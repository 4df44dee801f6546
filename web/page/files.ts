// The File menu, and files that are dropped on the page.

import { dropped, modelName, open, rename } from "./desk.ts";
import { download, find, notify } from "./dom.ts";
import { rules } from "./editor.ts";
import { hasWorker, on, send } from "./engine.ts";
import { fresh } from "./works.ts";

/** The engine's own limit for data. */
const MOST_BYTES = 200_000_000;

/** Data go first, so that a model which comes with them finds them. */
async function receive(files: File[]): Promise<void> {
  const isModel = ({ name }: File): number => Number(/\.(logo|logo\.txt|starling)$/i.test(name));
  if (find("studio").hidden || !hasWorker()) {
    history.pushState(null, "", "#new");
    open(fresh("untitled", ""));
  }
  for (const file of files.sort((one, other) => isModel(one) - isModel(other))) {
    dropped.add(file.name);
    if (file.size > MOST_BYTES) notify(`${file.name} is too large: a page takes at most 200 MB.`);
    else send({ kind: "file", name: file.name }, new Uint8Array(await file.arrayBuffer()));
  }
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
