// Lists an editor's findings under it, so that each fix is one click away, by finger or keyboard too.

import { forEachDiagnostic, setDiagnosticsEffect } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { type EditorView, type Panel, showPanel } from "@codemirror/view";

import { button, fill, h, words } from "../dom";

const MOST_LISTED = 50;

function rows(view: EditorView): HTMLElement[] {
  const found: HTMLElement[] = [];
  forEachDiagnostic(view.state, ({ severity, message, actions = [] }, from, to) => {
    if (found.length >= MOST_LISTED) return;
    const goThere = (): void => {
      view.dispatch({
        selection: { anchor: Math.min(from, view.state.doc.length) },
        scrollIntoView: true,
      });
      view.focus();
    };
    const [sentence = "", ...advice] = message.split("\n");
    const fixes = actions.map(({ name, apply }) =>
      button(h("span", {}, ...words(name)), () => apply(view, from, to), { class: "fix" }),
    );
    const line = button(`Line ${view.state.doc.lineAt(from).number}`, goThere, { class: "link" });
    const help = h("div", { class: "quiet" }, ...words(advice.join(" ")));
    found.push(
      h("li", { class: severity }, line, h("div", {}, ...words(sentence), help), ...fixes),
    );
  });
  return found;
}

function panel(view: EditorView): Panel {
  const dom = h("ul", { class: "problems", "aria-label": "Problems" }, ...rows(view));
  return {
    dom,
    update({ transactions }) {
      const effects = transactions.flatMap((transaction) => transaction.effects);
      if (effects.some((effect) => effect.is(setDiagnosticsEffect))) fill(dom, ...rows(view));
    },
  };
}

export const problemList: Extension = showPanel.of(panel);
