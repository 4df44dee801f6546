// The lesson on flocks: its model, its worksheet and the teacher's answers.

import { lesson } from "virtual:manual";
import { mayLeave, openExample } from "./desk.ts";
import { find } from "./dom.ts";
import { fresh, type Work } from "./works.ts";

export const LESSON = "lesson";

/** The teacher's answers are for this seed. */
const SEED = "1";

export const lessonWork = (): Work => fresh(LESSON, lesson.model, SEED);

find("worksheet").innerHTML = lesson.worksheet;
find("answers").innerHTML = lesson.answers;
find("open-lesson").onclick = (): unknown => mayLeave() && openExample(LESSON, lesson.model, SEED);

// Only the teacher's own button prints the answers, so that they never end up on a class's worksheets.
find("print-worksheet").onclick = (): void => print();
find("print-answers").onclick = (): void => {
  find("lesson").classList.add("answers");
  print();
};
addEventListener("afterprint", () => find("lesson").classList.remove("answers"));
