// The query box, its buttons, and the queries that a program suggests.

import { EditorView, type KeyBinding, placeholder } from "@codemirror/view";

import { button, byId, fill, h } from "../dom";
import type { Surroundings } from "../editor/assistance";
import { querySetup, replaceText } from "../editor/setup";
import { isProgram, suggestedQueries } from "../engine/local";
import type { Way } from "../engine/protocol";
import { example } from "../work/opening";
import { openFile } from "../work/work";
import type { Workspace } from "../work/workspace";

export interface PromptPage {
  workspace: Workspace;
  surroundings: Surroundings;
  ask(text: string, way: Way): void;
  /** Asks for the next answer or port. Tells whether a query was waiting for that. */
  goOn(): boolean;
  stop(): void;
  setTabled(isTabled: boolean): void;
}

const WAYS: [string, Way, string][] = [
  ["Step", "step", "Go through the query one port at a time"],
  ["Search tree", "searchTree", "Draw every branch that the query tries"],
  ["Proof", "proof", "Draw what each answer rests on"],
];

const MOST_SUGGESTIONS = 8;
const PAUSE_MS = 400;

export class Prompt {
  private readonly editor: EditorView;
  private readonly stopButton: HTMLButtonElement;
  /** How far back the arrow keys have gone, and what was being typed before that. */
  private recalled = { steps: 0, draft: "" };

  constructor(private readonly page: PromptPage) {
    const { workspace, surroundings } = page;
    const keys: KeyBinding[] = [
      { key: "ArrowUp", run: () => this.recall(1) },
      { key: "ArrowDown", run: () => this.recall(-1) },
      { key: ";", run: () => this.text === "" && page.goOn() },
      { key: "Escape", run: () => (page.stop(), false) },
    ];
    const enter = (): void => void (this.text.trim() === "" ? page.goOn() : this.run("answer"));
    const keep = (query: string): void => workspace.change(() => ({ query }));
    this.editor = new EditorView({
      doc: workspace.work.query,
      selection: { anchor: workspace.work.query.length },
      extensions: [
        querySetup("Query", keep, surroundings, enter, keys),
        placeholder("Ask a question"),
      ],
    });
    this.stopButton = button("Stop", () => page.stop(), { disabled: true, class: "stop" });
    byId("query").append(
      this.editor.dom,
      button("Run", () => this.run("answer"), { class: "primary" }),
      this.stopButton,
    );

    const asTable = h("input", { type: "checkbox" });
    asTable.addEventListener("change", () => page.setTabled(asTable.checked));
    byId("ways").prepend(
      ...WAYS.map(([label, way, title]) => button(label, () => this.run(way), { title })),
      h("label", {}, asTable, "Table"),
    );
    this.suggest();
  }

  private get text(): string {
    return this.editor.state.doc.toString();
  }

  /** Runs the query in the box, or else the last one again. */
  run(way: Way, text = this.text.trim() || this.page.workspace.work.history.at(-1)): void {
    if (!text) return this.editor.focus();
    this.recalled = { steps: 0, draft: "" };
    this.page.workspace.remember(text);
    replaceText(this.editor, "");
    this.page.ask(text, way);
  }

  setBusy(isBusy: boolean): void {
    const hadFocus = [this.stopButton, document.body].includes(
      document.activeElement as HTMLElement,
    );
    this.stopButton.disabled = !isBusy;
    // On a phone, that would bring up the keyboard over the answers.
    if (
      !isBusy &&
      hadFocus &&
      matchMedia("(hover: hover)").matches &&
      !document.body.classList.contains("has-notebook")
    )
      this.focus();
  }

  focus(): void {
    this.editor.focus();
  }

  private recall(direction: 1 | -1): boolean {
    const { state } = this.editor;
    const { history } = this.page.workspace.work;
    const line = state.doc.lineAt(state.selection.main.head).number;
    const steps = this.recalled.steps + direction;
    if (line !== (direction > 0 ? 1 : state.doc.lines) || steps < 0 || steps > history.length)
      return false;
    const draft = this.recalled.steps === 0 ? this.text : this.recalled.draft;
    this.recalled = { steps, draft };
    const insert = steps === 0 ? draft : (history.at(-steps) ?? "");
    this.editor.dispatch({
      changes: { from: 0, to: state.doc.length, insert },
      selection: { anchor: insert.length },
    });
    return true;
  }

  private suggest(): void {
    const { workspace } = this.page;
    let [shown, timer] = ["", 0];
    const show = (): void => {
      const { name, text } = openFile(workspace.work);
      const own = name === example?.name ? example.queries : undefined;
      const queries = (own ?? (isProgram(name) ? suggestedQueries(text) : [])).slice(
        0,
        MOST_SUGGESTIONS,
      );
      if (queries.join("\n") === shown) return;
      shown = queries.join("\n");
      const buttons = queries.map((query) => button(query, () => this.run("answer", query)));
      fill(byId("try"), queries.length > 0 && h("span", { class: "quiet" }, "Try"), ...buttons);
    };
    show();
    workspace.watch(() => {
      clearTimeout(timer);
      timer = window.setTimeout(show, PAUSE_MS);
    });
  }
}
