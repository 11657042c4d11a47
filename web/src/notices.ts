// Lines across the top of the page, for what must not be missed.

import { button, byId, h } from "./dom";

export interface Notice {
  text: string;
  isError?: boolean;
  /** Each closes the notice too. */
  actions?: [string, () => void][];
}

export function notify({ text, isError = false, actions = [] }: Notice): HTMLElement {
  const closing = (act?: () => void) => (): void => {
    element.remove();
    act?.();
  };
  const element = h(
    "div",
    { class: isError ? "notice error" : "notice", role: isError ? "alert" : "status" },
    h("p", {}, text),
    ...actions.map(([label, act]) => button(label, closing(act))),
    button("×", closing(), { "aria-label": "Dismiss", class: "plain" }),
  );
  byId("notices").append(element);
  return element;
}
