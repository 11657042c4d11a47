// Starts the engine, opens the work, and joins the parts of the page.

import "./style/base.css";
import "./style/editor.css";
import "./style/answers.css";

import { check } from "./answers/check";
import { Conversation, askedTitle } from "./answers/conversation";
import { Entry } from "./answers/entry";
import { byId, download, h, reason } from "./dom";
import { Analyser } from "./engine/analyser";
import { startEngine } from "./engine/local";
import { notify } from "./notices";
import { mountFiles } from "./views/files";
import { mountHandout } from "./views/handout";
import { Log } from "./views/log";
import { mountMenus } from "./views/menus";
import { Prompt } from "./views/prompt";
import { SourcePane } from "./views/source";
import { isEmbedded, openWorkspace } from "./work/opening";
import type { Workspace } from "./work/workspace";

function warnIfUnsaved(workspace: Workspace): void {
  let notice: HTMLElement | undefined;
  const downloadAll = (): void =>
    workspace.work.files.forEach(({ name, text }) => download(name, text));
  workspace.watch(() => {
    if (workspace.isUnsaved) {
      const text =
        "Your work is not being saved: this browser's storage is full, or is not allowed. Download it, or delete something under “My work”.";
      notice ??= notify({ text, isError: true, actions: [["Download my files", downloadAll]] });
    } else {
      notice?.remove();
      notice = undefined;
    }
  });
  addEventListener("beforeunload", (event) => {
    if (workspace.isUnsaved) event.preventDefault();
  });
}

async function start(): Promise<void> {
  const module = await startEngine();
  const workspace = await openWorkspace();
  byId("page").hidden = false;
  const [analyser, log] = [new Analyser(module), new Log()];
  let [isAsking, checking] = [false, undefined as AbortController | undefined];
  const showBusy = (): void => prompt.setBusy(isAsking || checking !== undefined);

  const source: SourcePane = new SourcePane(
    { workspace, analyser, ask: (request, entry) => conversation.ask(request, entry) },
    () => prompt.run("answer"),
  );
  const conversation = new Conversation(module, {
    source,
    keep: (file) => workspace.write(file),
    setBusy(isBusy) {
      isAsking = isBusy;
      showBusy();
    },
  });
  const prompt: Prompt = new Prompt({
    workspace,
    surroundings: { analyser, program: () => source.program() },
    ask(text, way) {
      const entry = log.add(new Entry(askedTitle(text), source));
      conversation.ask({ program: source.program(), query: { name: "query", text, way } }, entry);
    },
    goOn: () => conversation.goOn(),
    stop() {
      conversation.stop();
      checking?.abort();
    },
    setTabled: (isTabled) => log.setTabled(isTabled),
  });

  mountHandout(workspace, (handout) => {
    checking?.abort();
    const own = (checking = new AbortController());
    showBusy();
    const entry = log.add(
      new Entry(h("p", { class: "asked" }, `Checking against ${handout.name}`), source),
    );
    void check(module, source.program(), handout, entry, own.signal).finally(() => {
      if (checking === own) checking = undefined;
      showBusy();
    });
  });
  mountFiles(workspace);
  mountMenus(workspace);
  warnIfUnsaved(workspace);
  if (!isEmbedded && matchMedia("(hover: hover)").matches) prompt.focus();
}

document.body.classList.toggle("embedded", isEmbedded);
// Another link is other work, and what is open has been saved.
addEventListener("hashchange", () => location.reload());

start()
  .catch((thrown: unknown) =>
    notify({ text: `Hornbook could not start: ${reason(thrown)}.`, isError: true }),
  )
  .finally(() => byId("loading").remove());
