// The line under the tabs that shows the attached handout.

import { button, byId, fill, h } from "../dom";
import type { TextFile } from "../engine/protocol";
import { notify } from "../notices";
import { handoutProblem } from "../work/files";
import type { Workspace } from "../work/workspace";
import { dialog } from "./dialogs";

export function mountHandout(workspace: Workspace, check: (handout: TextFile) => void): void {
  const bar = byId("handout");
  let shown: TextFile | null = null;
  workspace.watch(() => {
    const { handout } = workspace.work;
    if (handout === shown) return;
    shown = handout;
    bar.hidden = !handout;
    if (!handout) return;
    const read = (): void => void dialog(handout.name, h("pre", {}, handout.text));
    const detach = (): void => {
      workspace.change(() => ({ handout: null }));
      notify({
        text: `Removed ${handout.name}.`,
        actions: [["Undo", () => workspace.change(() => ({ handout }))]],
      });
    };
    const problem = handoutProblem(handout.text);
    fill(
      bar,
      h(
        "span",
        {},
        "Handout: ",
        button(handout.name, read, { class: "link" }),
        problem && ` cannot be used: ${problem}.`,
      ),
      !problem && button("Check", () => check(handout), { class: "primary" }),
      button("×", detach, { class: "plain", "aria-label": "Remove the handout" }),
    );
  });
}
