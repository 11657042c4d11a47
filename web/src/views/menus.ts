// The buttons of the header: examples, saved work, sharing and help.

import { button, byId, h, reason } from "../dom";
import { notify } from "../notices";
import { EXAMPLES } from "../work/examples";
import { fragmentOf, isLink } from "../work/link";
import { isEmbedded, workAddress } from "../work/opening";
import { allSaved, keyOf } from "../work/storage";
import { type Work, openFile } from "../work/work";
import type { Workspace } from "../work/workspace";
import { dialog } from "./dialogs";

/** Some mail and chat programs cut a longer link short. */
const SAFE_LINK = 8000;

const page = (address: string): string => location.pathname + address;

function showExamples(): void {
  const items = EXAMPLES.map(({ id, title }) =>
    h("li", {}, h("a", { href: page(`?example=${id}`) }, title)),
  );
  dialog(
    "Examples",
    h("ul", { class: "choices" }, ...items),
    h("p", { class: "quiet" }, "What you have open now stays under “My work”."),
  );
}

function savedItem(address: string, work: Work): HTMLElement {
  const names = work.files.map((file) => file.name).join(", ");
  const from = isLink(address)
    ? "From a link"
    : address.includes("open=")
      ? "From this site"
      : address.includes("example=")
        ? "An example"
        : "Your own";
  const when = new Date(work.savedAt).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const remove = (): void => {
    if (!confirm(`Delete your work on ${names}?`)) return;
    localStorage.removeItem(keyOf(address));
    item.remove();
  };
  const item = h(
    "li",
    {},
    h("a", { href: page(address) }, names, h("small", { class: "quiet" }, `${from} · ${when}`)),
    address === workAddress()
      ? h("span", { class: "quiet" }, "open now")
      : button("Delete", remove, { "aria-label": `Delete ${names}` }),
  );
  return item;
}

function startAgain(workspace: Workspace): void {
  const { files, open } = workspace.work;
  if (!confirm("Put the files back as they first were?")) return;
  workspace.change(({ originals }) => ({ files: originals }));
  notify({
    text: "The files are as they first were.",
    actions: [["Undo", () => workspace.change(() => ({ files, open }))]],
  });
}

function showSaved(workspace: Workspace): void {
  const again = (): void => {
    element.close();
    startAgain(workspace);
  };
  const element = dialog(
    "My work",
    h(
      "ul",
      { class: "choices" },
      ...allSaved().map(({ address, work }) => savedItem(address, work)),
    ),
    h(
      "p",
      { class: "quiet" },
      "Work is saved in this browser as you type. Download a file to keep it elsewhere.",
    ),
    h(
      "div",
      { class: "line" },
      h(
        "a",
        { class: "button primary", href: page(`?work=${Date.now().toString(36)}`) },
        "Start something new",
      ),
      button("Start this again", again),
    ),
  );
}

async function showLink({ work }: Workspace): Promise<void> {
  const query = work.query || (work.history.at(-1) ?? "");
  const link =
    location.origin + page(await fragmentOf({ ...work, open: openFile(work).name, query }));
  const field = h("input", { value: link, readonly: true, "aria-label": "Link" });
  const status = h("p", { role: "status" });
  const copy = async (): Promise<void> => {
    field.select();
    await navigator.clipboard.writeText(link);
  };
  const say = (text: string) => (): void => void (status.textContent = text);
  const length =
    link.length > SAFE_LINK ? " It is long, and some mail or chat programs may cut it short." : "";
  dialog(
    "Share",
    h(
      "p",
      {},
      `This link holds a copy of your files, your query and the handout, without any hidden questions.${length}`,
    ),
    h(
      "div",
      { class: "line" },
      field,
      button("Copy", () => void copy().then(say("Copied."), say("Press Ctrl+C to copy it.")), {
        class: "primary",
      }),
    ),
    status,
  );
  field.select();
}

const KEYS: [string, string][] = [
  ["Enter", "In the query box: run it. If the box is empty, the next answer or port"],
  ["Shift+Enter", "A new line in a query"],
  ["↑ ↓", "Earlier queries"],
  ["Escape", "In the query box: stop"],
  ["Ctrl+Enter", "In the editor: run the query, or the last one again"],
  ["Ctrl+Space, Tab", "List the names that fit, and take one"],
  ["F8", "Go to the next problem"],
  ["Ctrl+F", "Find and replace"],
  ["Ctrl+/", "Comment lines out, or back in"],
];

function showHelp(): void {
  dialog(
    "Help",
    h(
      "p",
      {},
      "Write facts and rules in the editor, and ask about them after ",
      h("code", {}, "?-"),
      ". It all runs on your own device, also with no connection.",
    ),
    h(
      "p",
      {},
      "Point at a name for its help, or ask ",
      h("code", {}, "help(append)."),
      " or ",
      h("code", {}, "apropos(sort)."),
    ),
    h(
      "dl",
      { class: "keys" },
      ...KEYS.flatMap(([keys, does]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, does)]),
    ),
  );
}

export function mountMenus(workspace: Workspace): void {
  if (isEmbedded) {
    byId("ways").append(
      h(
        "a",
        { href: page(workAddress().replace(/^\?embed$/, "")), target: "_blank" },
        "Open in Hornbook",
      ),
    );
    return;
  }
  const share = (): void =>
    void showLink(workspace).catch((thrown) => {
      notify({
        text: `Cannot make a link: ${reason(thrown)}. Download the files instead.`,
        isError: true,
      });
    });
  byId("menus").append(
    button("Examples", showExamples),
    button("My work", () => showSaved(workspace)),
    button("Share", share),
    button("Help", showHelp),
  );
}
