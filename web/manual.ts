// Pages of docs/ as HTML for a narrow pane.

import { readFileSync } from "node:fs";
import { Marked, type RendererObject, type Tokens } from "marked";

const DOCS = new URL("../docs/", import.meta.url);

function picture(file: string): string {
  return `data:image/png;base64,${readFileSync(new URL(file, DOCS), "base64")}`;
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

const renderer: RendererObject = {
  code({ text, lang = "" }: Tokens.Code): string {
    const classes = lang.split(" ").filter((word) => ["logo", "continued", "output"].includes(word));
    return `<pre class="${classes.join(" ")}">${escaped(text)}\n</pre>`;
  },
  image: ({ href, text }: Tokens.Image): string => `<img src="${picture(href)}" alt="${escaped(text)}">`,
  // The other pages are not here.
  link({ tokens }: Tokens.Link): string {
    return this.parser.parseInline(tokens);
  },
};

const prose = new Marked({ renderer });

const reference = new Marked({
  renderer: {
    ...renderer,
    // Three columns do not fit, so each row stands by itself.
    table({ header, rows }: Tokens.Table): string {
      const cell = ({ tokens }: Tokens.TableCell, column: number): string => {
        const [first, ...rest] = tokens;
        if (column === 0 || header[column]?.text !== "example" || first?.type !== "codespan") {
          return `<p>${this.parser.parseInline(tokens)}</p>`;
        }
        const example = `<button class="example" title="Run this example">${escaped(first.text)}</button>`;
        return `<p>${example}${this.parser.parseInline(rest)}</p>`;
      };
      return rows.map((row) => `<div class="entry">${row.map(cell).join("")}</div>`).join("");
    },
  },
});

/** What the manual says between these comments needs a terminal. */
const TERMINAL = /<!-- terminal -->.*?<!-- end -->/gs;

const read = (file: string): string => readFileSync(new URL(file, DOCS), "utf8");

function html(text: string, markdown: Marked = prose): string {
  return markdown.parse(text.replace(TERMINAL, ""), { async: false });
}

// The tutorial and the reference begin with how to start in a terminal, so each gets another opening here.

export const tutorial = html(
  `${read("tutorial.md")}\n${read("tutorial-2.md")}`.replace(
    /(?<=\n\n).*?(?=\n\n## )/s,
    `This takes about half an hour. Press **Run** on a program to open it, and then try changing it. **Apply** gives your
change to the running world, and ↺ also starts again from \`setup\`. **Add** puts a listing into your program, and keeps your other changes.`,
  ),
);

export const words = html(
  read("words.md").replace(
    /(?<=\n\n).*?(?=\n\n)/s,
    "Each example is a whole program. Press it to see what it does. Your own model stays as it is.",
  ),
  reference,
);

export const lesson = {
  worksheet: html(read("lesson.md")),
  answers: html(read("lesson-answers.md")),
  model: read("lesson.md").match(/^```logo\n(.*?)^```$/ms)?.[1],
};
