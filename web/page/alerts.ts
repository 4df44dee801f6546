// An error that stays in sight until it is mended or dismissed.

import { runAgain } from "./desk.ts";
import { find, say } from "./dom.ts";
import { goToPlace } from "./editor.ts";
import { hasWorker, on, send } from "./engine.ts";
import type { Alert } from "./protocol.ts";

let shown: Alert | null = null;

function show(alert: Alert | null): void {
  shown = alert;
  find("alert").hidden = !alert;
  find("alert-place").hidden = !alert?.place;
  find("alert-again").hidden = hasWorker();
  find("alert-close").hidden = !hasWorker();
  say(find("alert-title"), alert?.title ?? "");
  say(find("alert-text"), alert?.text ?? "");
}

on("board", ({ alert }) => show(alert));
on("crash", ({ cause }) => {
  find("busy").hidden = true;
  show({ title: "The run is lost, but your rules are safe", text: cause, place: null });
});

find("alert-place").onclick = () => shown?.place && goToPlace(shown.place);
find("alert-again").onclick = () => runAgain();
find("alert-close").onclick = () => send({ kind: "dismiss" });
find("notice-close").onclick = (): void => {
  find("notice").hidden = true;
};
