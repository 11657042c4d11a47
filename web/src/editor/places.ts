// The engine's places in an editor's text, and lighting one up.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

import type { Place, Position } from "../engine/protocol";

function offsetOf(text: Text, [number, column]: Position): number {
  if (number > text.lines) return text.length;
  const line = text.line(number);
  const characters = Array.from(line.text.slice(0, 2 * column));
  return line.from + characters.slice(0, column - 1).join("").length;
}

export function rangeOf(text: Text, place: Place): { from: number; to: number } {
  return { from: offsetOf(text, place.start), to: offsetOf(text, place.end) };
}

const light = StateEffect.define<DecorationSet>();

export const spotlight = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lit, { effects, docChanged }) {
    for (const effect of effects) if (effect.is(light)) return effect.value;
    return docChanged ? Decoration.none : lit;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Scrolls to a place and lights it up, in the colour of a port if one is given. */
export function lightUp(view: EditorView, place: Place, port = ""): void {
  const { from, to } = rangeOf(view.state.doc, place);
  const mark = Decoration.mark({ class: `spotlight ${port}` });
  const lit = from < to ? Decoration.set(mark.range(from, to)) : Decoration.none;
  const effects = [light.of(lit), EditorView.scrollIntoView(from, { yMargin: 60 })];
  view.dispatch({ effects, selection: { anchor: from } });
}

export function putOut(view: EditorView): void {
  if (view.state.field(spotlight).size > 0) view.dispatch({ effects: light.of(Decoration.none) });
}
