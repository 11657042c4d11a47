// The two kinds of editor: one for a program, and one for a query.

import {
  acceptCompletion,
  closeCompletion,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewline } from "@codemirror/commands";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, type KeyBinding, keymap, lineNumbers, tooltips } from "@codemirror/view";

import { type Surroundings, completionAndHelp, findings } from "./assistance";
import { prolog } from "./language";
import { spotlight } from "./places";
import { problemList } from "./problems";

/** Takes the chosen name, or else the first. With no list open, Tab leaves the editor. */
function complete(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

function basics(label: string, onChange: (text: string) => void): Extension {
  return [
    history(),
    spotlight,
    EditorView.lineWrapping,
    tooltips({ parent: document.body }),
    keymap.of([...defaultKeymap, ...historyKeymap, { key: "Tab", run: complete }]),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onChange(state.doc.toString());
    }),
  ];
}

/** With no `source`, the text is not Prolog. Its `name` is what messages call it. */
export function programSetup(
  label: string,
  onChange: (text: string) => void,
  source: { surroundings: Surroundings; name: string } | undefined,
): Extension {
  return [
    basics(label, onChange),
    lineNumbers(),
    keymap.of([...searchKeymap, ...lintKeymap]),
    source
      ? [
          prolog,
          lintGutter(),
          problemList,
          findings(source.surroundings, source.name),
          completionAndHelp(source.surroundings),
        ]
      : [],
  ];
}

export function querySetup(
  label: string,
  onChange: (text: string) => void,
  surroundings: Surroundings,
  run: () => void,
  keys: KeyBinding[] = [],
): Extension {
  const enter = (view: EditorView): boolean => {
    closeCompletion(view);
    run();
    return true;
  };
  return [
    Prec.high(keymap.of([{ key: "Enter", run: enter, shift: insertNewline }, ...keys])),
    basics(label, onChange),
    prolog,
    completionAndHelp(surroundings),
    EditorView.contentAttributes.of({ enterkeyhint: "go" }),
  ];
}

/** Gives an editor other text, and leaves alone the start and the end that are the same. */
export function replaceText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  const shortest = Math.min(old.length, text.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start] === text[start]) start++;
  while (end < shortest - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  view.dispatch({
    changes: { from: start, to: old.length - end, insert: text.slice(start, text.length - end) },
  });
}
