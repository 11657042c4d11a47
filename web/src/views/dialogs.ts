// Small windows over the page. Escape closes them.

import { type Child, button, form, h } from "../dom";

export function dialog(title: string, ...content: Child[]): HTMLDialogElement {
  const close = button("×", () => element.close(), { "aria-label": "Close", class: "plain close" });
  const element = h("dialog", { "aria-label": title }, h("h2", {}, title), ...content, close);
  element.addEventListener("close", () => element.remove());
  // A press on the window's surroundings reaches the window itself.
  element.addEventListener("pointerdown", ({ target, clientX, clientY }) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    if (
      target === element &&
      (clientX < left || clientX > right || clientY < top || clientY > bottom)
    )
      element.close();
  });
  document.body.append(element);
  element.showModal();
  return element;
}

/** `problem` says what is wrong with a name, or nothing. */
export function askForName(
  title: string,
  first: string,
  problem: (name: string) => string,
  take: (name: string) => void,
): void {
  const field = h("input", {
    value: first,
    required: true,
    autocapitalize: "off",
    spellcheck: "false",
  });
  const name = (): string => field.value.trim().normalize();
  field.addEventListener("input", () => field.setCustomValidity(problem(name())));
  const submit = (): void => {
    element.close();
    take(name());
  };
  const fields = [h("label", {}, "Name ", field), h("button", { class: "primary" }, "OK")];
  const element = dialog(title, form(submit, { class: "line" }, ...fields));
  field.select();
}
