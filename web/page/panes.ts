// The tabs beside the world.

import { find } from "./dom.ts";

const tabs = [...find("tabs").querySelectorAll("button")];
const isNarrow = matchMedia("(max-width: 1000px)");

export function showPane(name: string): void {
  find("studio").dataset.pane = name;
  find("studio").classList.remove("wide");
  find("wide").ariaPressed = "false";
  for (const tab of tabs) tab.ariaPressed = String(tab.value === name);
}

/** Only a narrow screen has the controls behind a tab. */
function showFirstPane(): void {
  showPane(isNarrow.matches ? "controls" : "rules");
}

for (const tab of tabs) tab.onclick = () => showPane(tab.value);
isNarrow.onchange = showFirstPane;
showFirstPane();

find("wide").onclick = (): void => {
  find("wide").ariaPressed = String(find("studio").classList.toggle("wide"));
};
