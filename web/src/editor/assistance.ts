// What the engine offers while the user types: findings with their fixes, completion and help.

import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  autocompletion,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { type Action, type Diagnostic, linter } from "@codemirror/lint";
import type { EditorState, Extension, Text } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";

import { h } from "../dom";
import type { Analyser } from "../engine/analyser";
import type { Fix, Help, Message, Program } from "../engine/protocol";
import { rangeOf } from "./places";

/** The program that an editor's text is part of. */
export interface Surroundings {
  analyser: Analyser;
  program: () => Program;
}

const PAUSE_MS = 350;

function action(fix: Fix, text: Text): Action {
  return {
    name: fix.title,
    apply(view) {
      // The edits are for the text as it was. New findings are on their way.
      if (!view.state.doc.eq(text)) return;
      const changes = fix.edits.map((edit) => ({
        ...rangeOf(text, edit.place),
        insert: edit.text,
      }));
      view.dispatch({ changes, userEvent: "fix" });
      view.focus();
    },
  };
}

function underline(message: Message, file: string, text: Text): Diagnostic[] {
  const place = message.labels[0]?.place;
  if (place?.file !== file) return [];
  const own = message.fixes.filter((fix) => fix.edits.every((edit) => edit.place.file === file));
  return [
    {
      ...rangeOf(text, place),
      severity: message.severity === "error" ? "error" : "warning",
      message: [message.text, message.help].filter(Boolean).join("\n"),
      actions: own.map((fix) => action(fix, text)),
    },
  ];
}

/** `file` is what messages call the editor's text. */
export function findings({ analyser, program }: Surroundings, file: string): Extension {
  return linter(
    async ({ state }) => {
      const found = await analyser.findings(program());
      return found.flatMap((message) => underline(message, file, state.doc));
    },
    { delay: PAUSE_MS },
  );
}

function nameAt(state: EditorState, at: number, side: -1 | 1): { from: number; to: number } | null {
  const token = syntaxTree(state).resolveInner(at, side);
  return ["Atom", "Functor", "Symbol"].includes(token.name) ? token : null;
}

function helpCard(entries: Help[]): HTMLElement {
  const parts = entries.flatMap(({ signatures, text, examples }) => [
    h("code", {}, signatures.join("\n")),
    h("p", {}, text),
    ...(examples ? [h("pre", {}, examples)] : []),
  ]);
  return h("div", { class: "help-card" }, ...parts);
}

export function completionAndHelp({ analyser, program }: Surroundings): Extension {
  async function complete({
    state,
    pos,
    explicit,
  }: CompletionContext): Promise<CompletionResult | null> {
    const from = nameAt(state, pos, -1)?.from ?? pos;
    if (!explicit && !/^\p{L}./u.test(state.sliceDoc(from, pos))) return null;
    const options = new Map<string, Completion>();
    for (const { name, arity, isOwn } of await analyser.predicates(program())) {
      const earlier = options.get(name);
      options.set(name, {
        label: name,
        detail: `${earlier?.detail ?? ""}/${arity} `,
        boost: isOwn ? 50 : (earlier?.boost ?? 0),
        info: async () => helpCard(await analyser.help(program(), name)),
      });
    }
    return { from, options: [...options.values()], validFor: /^[\p{L}\p{N}_]*$/u };
  }
  return [
    // Nothing is chosen at first, so that Enter does not put in a name that nobody asked for.
    autocompletion({ override: [complete], selectOnOpen: false, icons: false, filterStrict: true }),
    hoverTooltip(async ({ state }, at, side) => {
      const name = nameAt(state, at, side);
      if (!name) return null;
      const { from, to } = name;
      const entries = await analyser.help(program(), state.sliceDoc(from, to));
      const create = (): { dom: HTMLElement } => ({ dom: helpCard(entries) });
      return entries.length > 0 ? { pos: from, end: to, create } : null;
    }),
  ];
}
