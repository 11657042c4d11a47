// A SWISH notebook: its prose, and its cells to edit and run. Its file stays the one copy of it.

import { EditorView } from "@codemirror/view";

import type { Request } from "../answers/conversation";
import { Entry } from "../answers/entry";
import type { Source } from "../answers/message";
import { button, fill, h } from "../dom";
import { programSetup, querySetup } from "../editor/setup";
import type { Analyser } from "../engine/analyser";
import { notebookCells, withCellText } from "../engine/local";
import type { Cell, Program, TextFile } from "../engine/protocol";
import type { Workspace } from "../work/workspace";
import { proseView } from "./prose";

export interface NotebookPage {
  workspace: Workspace;
  analyser: Analyser;
  source: Source;
  ask(request: Request, entry: Entry): void;
}

export class Notebook {
  readonly element = h("div", { class: "notebook" });
  /** By the name that messages give each cell. */
  readonly editors = new Map<string, EditorView>();

  /** Throws the reason if the file is no notebook. */
  constructor(
    public file: TextFile,
    private readonly page: NotebookPage,
  ) {
    const cells = notebookCells(file.name, file.text);
    fill(
      this.element,
      ...cells.map((cell, index) =>
        h("div", { class: `cell ${cell.kind}` }, ...this.cellParts(cell, index)),
      ),
    );
  }

  destroy(): void {
    this.editors.forEach((editor) => editor.destroy());
  }

  private programOf(cell: number): Program {
    return { files: this.page.workspace.work.files, open: this.file.name, cell };
  }

  private write(index: number, text: string): void {
    this.file = { name: this.file.name, text: withCellText(this.file.text, index, text) };
    this.page.workspace.write(this.file);
  }

  private cellParts(cell: Cell, index: number): (Element | DocumentFragment)[] {
    if (cell.kind === "html") return [proseView(cell.text, true)];
    if (cell.kind === "markdown") return this.markdownParts(cell, index);
    const surroundings = { analyser: this.page.analyser, program: () => this.programOf(index) };
    const write = (text: string): void => this.write(index, text);
    const output = h("div", { role: "log", "aria-label": `Answers of cell ${index + 1}` });
    const isQuery = cell.kind === "query";
    const run = (): void => {
      const entry = new Entry(null, this.page.source);
      entry.setTabled(cell.isTabled);
      fill(output, entry.element);
      const query = isQuery
        ? { name: cell.name, text: editor.state.doc.toString(), way: "answer" as const }
        : undefined;
      this.page.ask({ program: this.programOf(index), query }, entry);
    };
    const extensions = isQuery
      ? querySetup(`Query in cell ${index + 1}`, write, surroundings, run)
      : programSetup(`Program in cell ${index + 1}`, write, { surroundings, name: cell.name });
    const editor = new EditorView({ doc: cell.text, extensions });
    this.editors.set(cell.name, editor);
    const label = isQuery ? "Run" : "Load";
    const parts = [
      isQuery && h("code", { "aria-hidden": "true" }, "?-"),
      editor.dom,
      button(label, run, { "aria-label": `${label} cell ${index + 1}` }),
    ];
    return [h("div", { class: "source" }, ...parts), output];
  }

  private markdownParts(cell: Cell, index: number): Element[] {
    const prose = h("div", {}, proseView(cell.text, false));
    const field = h(
      "textarea",
      { hidden: true, rows: 10, "aria-label": `Text of cell ${index + 1}` },
      cell.text,
    );
    field.addEventListener("input", () => {
      this.write(index, field.value);
      fill(prose, proseView(field.value, false));
    });
    const toggle = (): void => {
      field.hidden = !field.hidden;
      edit.setAttribute("aria-expanded", String(!field.hidden));
      field.focus();
    };
    const edit = button("Edit", toggle, {
      class: "plain edit",
      "aria-expanded": "false",
      "aria-label": `Edit cell ${index + 1}`,
    });
    return [edit, field, prose];
  }
}
