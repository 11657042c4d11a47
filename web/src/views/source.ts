// The left of the page: the open file in the editor, or as a notebook.

import { EditorState, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

import type { Source } from "../answers/message";
import { byId, fill, h, reason } from "../dom";
import { lightUp, putOut } from "../editor/places";
import { programSetup, replaceText } from "../editor/setup";
import { isProgram } from "../engine/local";
import type { Place, Program, TextFile } from "../engine/protocol";
import { isNotebook, openFile } from "../work/work";
import { Notebook, type NotebookPage } from "./notebook";

/** The engine takes a cell beyond the last for the last. */
const LAST_CELL = 2 ** 31;

export class SourcePane implements Source {
  private readonly pane = byId("source");
  private readonly editor = new EditorView();
  /** Each file keeps its cursor and what can be undone. */
  private readonly states = new Map<string, EditorState>();
  private name: string | undefined;
  private notebook: Notebook | undefined;

  constructor(
    private readonly page: Omit<NotebookPage, "source">,
    private readonly runQuery: () => void,
  ) {
    page.workspace.watch(() => this.show(openFile(page.workspace.work)));
  }

  /** What a query in the query box is asked of. In a notebook, it comes after the last cell. */
  program(): Program {
    const { workspace } = this.page;
    const program = workspace.program();
    return isNotebook(program.open) ? { ...program, cell: LAST_CELL } : program;
  }

  has(file: string): boolean {
    return Boolean(this.page.workspace.file(file) ?? this.notebook?.editors.get(file));
  }

  reveal(place: Place, port?: string): void {
    if (!this.has(place.file)) return this.putOut();
    const cell = this.notebook?.editors.get(place.file);
    if (!cell && place.file !== this.name) this.page.workspace.change(() => ({ open: place.file }));
    this.notebook?.editors.forEach(putOut);
    lightUp(cell ?? this.editor, place, port);
    if (!port) (cell ?? this.editor).focus();
  }

  putOut(): void {
    if (this.notebook) this.notebook.editors.forEach(putOut);
    else if (this.editor.dom.isConnected) putOut(this.editor);
  }

  private show(file: TextFile): void {
    const isSame = file.name === this.name;
    if (!isSame && this.name !== undefined && this.editor.dom.isConnected)
      this.states.set(this.name, this.editor.state);
    this.name = file.name;
    if (isSame && this.notebook?.file.text === file.text) return;
    this.notebook?.destroy();
    this.notebook = undefined;
    document.body.classList.toggle("has-notebook", isNotebook(file.name));
    if (isNotebook(file.name)) return this.showNotebook(file);
    if (!isSame) {
      this.editor.setState(this.stateOf(file));
      fill(this.pane, this.editor.dom);
    }
    replaceText(this.editor, file.text);
  }

  private showNotebook(file: TextFile): void {
    try {
      this.notebook = new Notebook(file, { ...this.page, source: this });
      fill(this.pane, this.notebook.element);
    } catch (thrown) {
      fill(
        this.pane,
        h(
          "p",
          { class: "message error" },
          `${file.name} is not a SWISH notebook: ${reason(thrown)}.`,
        ),
      );
    }
  }

  private stateOf({ name, text }: TextFile): EditorState {
    const { workspace, analyser } = this.page;
    const surroundings = {
      analyser,
      program: (): Program => ({ files: workspace.work.files, open: name }),
    };
    const run = (): boolean => {
      this.runQuery();
      return true;
    };
    const extensions = [
      Prec.high(keymap.of([{ key: "Mod-Enter", run }])),
      programSetup(
        "Program",
        (text) => workspace.write({ name, text }),
        isProgram(name) ? { surroundings, name } : undefined,
      ),
    ];
    const kept = this.states.get(name);
    return kept ?? EditorState.create({ doc: text, extensions });
  }
}
