// An error, a warning or an explanation, with a link to each place that it is about.

import { button, h, words } from "../dom";
import type { Label, Message, Place } from "../engine/protocol";

/** The editors, as answers see them. */
export interface Source {
  has(file: string): boolean;
  /** Lights a place up. For a port, the keyboard stays where it is. */
  reveal(place: Place, port?: string): void;
  putOut(): void;
}

const TITLES = { error: "Error", warning: "Warning", why: "Why", note: "" };

export function placeLink(place: Place, source: Source, port?: string): HTMLElement | null {
  if (!source.has(place.file)) return null;
  return button(`${place.file}:${place.start[0]}`, () => source.reveal(place, port), {
    class: "link",
  });
}

function excerpt(
  { place, text, excerpt: [before, within, after] }: Label,
  source: Source,
): HTMLElement {
  return h(
    "div",
    { class: "excerpt" },
    h("code", {}, before, h("mark", {}, within || " "), after),
    h("div", { class: "quiet" }, placeLink(place, source), " ", text),
  );
}

export function messageView(
  { severity, text, help, labels }: Message,
  source: Source,
): HTMLElement {
  const title = TITLES[severity];
  return h(
    "div",
    { class: `message ${severity}` },
    h("p", {}, title && h("strong", {}, `${title}: `), ...words(text)),
    ...labels.map((label) => excerpt(label, source)),
    help && h("p", { class: "advice" }, ...words(help)),
  );
}
