import assert from "node:assert/strict";
import { give, shows, ticks, visit } from "./page.ts";

const LEAK = `turtles-own [money]
always "no debts" [money >= 0]
to setup create-and-do 5 [setmoney 3  fd 9] end
to go setmoney-of 2 (money-of 2) - 1 end`;

visit("a broken rule pauses the run, and names the turtle and the line", "#new", async (page) => {
  await give(page, { "leak.logo": LEAK });
  await shows(page, "#alert", '"no debts" does not hold for turtle 2 after step 4');
  await shows(page, "#alert", "leak.logo:4 last changed");
  await shows(page, "#pause", "Resume");
  assert.equal(await ticks(page), 4);
});
