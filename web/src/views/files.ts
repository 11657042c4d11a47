// The tabs of the files, and the ways to add, open, drop, rename, download and remove one.

import { button, byId, download, fill, h, reason } from "../dom";
import type { TextFile } from "../engine/protocol";
import { notify } from "../notices";
import { handoutProblem, receive } from "../work/files";
import { MOST_FILES, blank, isFileName, nameBeside, openFile, withFile } from "../work/work";
import type { Workspace } from "../work/workspace";
import { askForName, dialog } from "./dialogs";

/** A file of the same name is kept under another, unless it is empty or the same. */
function add(workspace: Workspace, file: TextFile): void {
  const { files } = workspace.work;
  const old = workspace.file(file.name);
  if (!old && files.length >= MOST_FILES) throw new Error(`there are already ${MOST_FILES} files`);
  const aside =
    old?.text && old.text !== file.text
      ? [{ ...old, name: nameBeside(files, old.name, "earlier") }]
      : [];
  workspace.change((work) => ({
    files: [...withFile(work.files, file), ...aside],
    open: file.name,
  }));
  aside.forEach(({ name }) => notify({ text: `The ${file.name} that was here is now ${name}.` }));
}

async function take(workspace: Workspace, given: File[], asHandout: boolean): Promise<void> {
  for (const each of given) {
    try {
      const { file, isHandout, remark } = await receive(each.name, each.stream());
      const problem = asHandout && handoutProblem(file.text);
      if (problem) throw new Error(`it is not a handout: ${problem}`);
      if (isHandout || asHandout) workspace.change(() => ({ handout: file }));
      else add(workspace, file);
      if (remark) notify({ text: remark });
    } catch (thrown) {
      notify({ text: `Cannot open ${each.name}: ${reason(thrown)}.`, isError: true });
    }
  }
}

function picker(workspace: Workspace, asHandout: boolean): HTMLInputElement {
  const input = h("input", { type: "file", hidden: true, multiple: !asHandout });
  input.addEventListener("change", () => {
    void take(workspace, [...(input.files ?? [])], asHandout).then(() => (input.value = ""));
  });
  return input;
}

function acceptDrops(workspace: Workspace): void {
  // These capture, or the editor would paste the file's text into the open one.
  const listen = (type: "dragover" | "drop", act?: (files: File[]) => void): void => {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      act?.([...event.dataTransfer.files]);
    };
    addEventListener(type, listener, { capture: true });
  };
  listen("dragover");
  listen("drop", (files) => void take(workspace, files, false));
}

function nameProblem(workspace: Workspace, own?: string): (name: string) => string {
  return (name) => {
    if (!isFileName(name)) return "A name such as lists.pl, without \\ or #.";
    return name !== own && workspace.file(name) ? "There is already a file of that name." : "";
  };
}

function create(workspace: Workspace): void {
  const first = workspace.file("new.pl")
    ? nameBeside(workspace.work.files, "new.pl", "file")
    : "new.pl";
  askForName("New file", first, nameProblem(workspace), (given) => {
    const name = given.includes(".") ? given : `${given}.pl`;
    workspace.change(({ files }) => ({
      files: workspace.file(name) ? files : [...files, { name, text: "" }],
      open: name,
    }));
  });
}

function rename(workspace: Workspace, old: string): void {
  askForName("Rename", old, nameProblem(workspace, old), (name) => {
    workspace.change(({ files }) => ({
      files: files.map((it) => (it.name === old ? { ...it, name } : it)),
      open: name,
    }));
  });
}

function remove(workspace: Workspace, file: TextFile): void {
  workspace.change(({ files }) => {
    const rest = files.filter(({ name }) => name !== file.name);
    return { files: rest.length > 0 ? rest : blank().files };
  });
  notify({ text: `Removed ${file.name}.`, actions: [["Undo", () => add(workspace, file)]] });
}

function showMore(workspace: Workspace, handoutPicker: HTMLElement): void {
  const file = openFile(workspace.work);
  const item = (label: string, act: () => void): HTMLElement =>
    h(
      "li",
      {},
      button(label, () => {
        element.close();
        act();
      }),
    );
  const element = dialog(
    "Files",
    h(
      "ul",
      { class: "choices" },
      item(`Rename ${file.name}`, () => rename(workspace, file.name)),
      item(`Remove ${file.name}`, () => remove(workspace, file)),
      item("Attach a handout", () => handoutPicker.click()),
    ),
  );
}

export function mountFiles(workspace: Workspace): void {
  const tabs = byId("tabs");
  const save = (): void => download(openFile(workspace.work).name, openFile(workspace.work).text);
  const [filePicker, handoutPicker] = [picker(workspace, false), picker(workspace, true)];
  byId("file-tools").append(
    button("New", () => create(workspace)),
    button("Open", () => filePicker.click()),
    filePicker,
    button("Download", save),
    button("More", () => showMore(workspace, handoutPicker), {
      title: "Rename, remove, or attach a handout",
    }),
    handoutPicker,
  );
  acceptDrops(workspace);

  let shown = "";
  workspace.watch(() => {
    const [names, open] = [
      workspace.work.files.map((file) => file.name),
      openFile(workspace.work).name,
    ];
    const now = JSON.stringify([names, open]);
    if (now === shown) return;
    shown = now;
    const hadFocus = tabs.contains(document.activeElement);
    const tab = (name: string): HTMLElement =>
      button(name, () => workspace.change(() => ({ open: name })), {
        "aria-current": name === open && "true",
      });
    fill(tabs, ...names.map(tab));
    const current = tabs.querySelector<HTMLElement>("[aria-current]");
    tabs.scrollLeft = (current?.offsetLeft ?? 0) - tabs.offsetLeft - 40;
    if (hadFocus) current?.focus();
    document.title = `${open} · Hornbook`;
  });
}
