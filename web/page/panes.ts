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

/** On a wide screen the rules are in sight beside the tutorial too. */
export function showRulesPane(): void {
  const isBeside = find("studio").matches('[data-pane="tutorial"]:not(.wide)') && !isNarrow.matches;
  if (!isBeside) showPane("rules");
}

/** On a narrow screen the inspector is behind the tab of the controls. */
export function showInspectorPane(): void {
  if (isNarrow.matches && find("studio").dataset.pane === "about") showPane("controls");
}

/** A model that says what it is about opens on that. */
export function showFirstPane(): void {
  showPane(find("about").childElementCount > 0 ? "about" : "rules");
  find("about").scrollTop = 0;
}

for (const tab of tabs) tab.onclick = () => showPane(tab.value);
// Only a narrow screen has the controls behind a tab.
isNarrow.onchange = () => find("studio").dataset.pane === "controls" && showFirstPane();

find("wide").onclick = (): void => {
  find("wide").ariaPressed = String(find("studio").classList.toggle("wide"));
};
