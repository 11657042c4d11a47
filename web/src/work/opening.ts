// Decides what the page opens on, from its address and from what was saved under that address.

import { download, reason } from "../dom";
import { handoutFacts } from "../engine/local";
import { type Notice, notify } from "../notices";
import { EXAMPLES, type Example, FIRST_VISIT, workOnExample } from "./examples";
import { type Arrival, fetchFile } from "./files";
import { isLink, sharedIn } from "./link";
import { keyOf, parseSaved, storedText } from "./storage";
import { MOST_FILES, type Shared, type Work, blank, nameBeside, newWork, withFile } from "./work";
import { Workspace } from "./workspace";

const parameters = new URLSearchParams(location.search);

export const isEmbedded = parameters.has("embed");

export const example: Example | undefined = EXAMPLES.find(
  ({ id }) => id === parameters.get("example"),
);

/** The part of the page's address that says what was opened. Sites add other parts of their own. */
export function workAddress(): string {
  if (isLink(location.hash)) return location.hash;
  const naming = [...parameters].filter(([name]) => ["open", "example", "work"].includes(name));
  // Two embeds of one file are told apart by their queries.
  const telling = [...parameters].filter(([name]) => name === "query" && naming.length > 0);
  const search = new URLSearchParams([...naming, ...telling]).toString();
  return search ? `?${search}` : isEmbedded ? "?embed" : "";
}

/** What the teacher has published, if all of it can be had. */
async function published(paths: string[], isSaved: boolean): Promise<Shared | undefined> {
  const take = (path: string): Promise<(Arrival & { address: string })[]> =>
    fetchFile(path, paths[0] ?? path).then(
      (arrival) => [{ ...arrival, address: new URL(path, location.href).href }],
      (thrown) => {
        const instead = isSaved ? " This is your saved copy." : "";
        notify({ text: `Cannot open ${path}: ${reason(thrown)}.${instead}`, isError: !isSaved });
        return [];
      },
    );
  const arrivals = (await Promise.all(paths.slice(0, MOST_FILES).map(take))).flat();
  if (arrivals.length === 0 || (isSaved && arrivals.length < paths.length)) return undefined;
  // The files that a handout gives lie beside it.
  const { file: handout = null, address = "" } =
    arrivals.find((arrival) => arrival.isHandout) ?? {};
  const given = handout ? handoutFacts(handout.text).given.slice(0, MOST_FILES) : [];
  arrivals.push(
    ...(await Promise.all(given.map((name) => take(new URL(name, address).pathname)))).flat(),
  );
  arrivals.forEach(({ remark }) => remark && notify({ text: remark }));
  const own = arrivals.filter((arrival) => !arrival.isHandout).map((arrival) => arrival.file);
  const files = own.reduce(withFile, own.length > given.length ? [] : blank().files);
  return { files, open: files[0]?.name ?? "", query: "", handout };
}

/** Takes a teacher's corrections. A file that the student has changed stays, with the new one beside it. */
function corrected(work: Work, { files: originals, handout }: Shared): Partial<Work> {
  let { files } = work;
  for (const file of originals) {
    const [given, own] = [work.originals, files].map(
      (all) => all.find(({ name }) => name === file.name)?.text,
    );
    if (file.text === given || file.text === own) continue;
    const name =
      own === undefined || own === given ? file.name : nameBeside(files, file.name, "corrected");
    files = withFile(files, { name, text: file.text });
    if (name !== file.name) {
      notify({
        text: `${file.name} has been corrected since you changed it. Yours is kept, and the new one is ${name}.`,
      });
    }
  }
  return { files, originals, handout: handout ?? work.handout };
}

async function firstWork(): Promise<Shared> {
  if (!isLink(location.hash)) {
    const isNew = parameters.has("work") || parameters.has("open");
    if (parameters.has("example") && !example)
      notify({ text: "There is no example of that name.", isError: true });
    return isNew ? blank() : workOnExample(example ?? FIRST_VISIT);
  }
  return sharedIn(location.hash).catch((thrown) => {
    notify({
      text: `Cannot open this link: ${reason(thrown)}. Your own work is under “My work”.`,
      isError: true,
    });
    return blank();
  });
}

/** Tells whether what is stored may now be written over. */
function setAside(key: string, text: string, state: "newer" | "damaged"): boolean {
  const actions: Notice["actions"] = [["Download it", () => download("saved-work.json", text)]];
  if (state === "newer") {
    notify({
      text: "The work saved here is from a newer Hornbook, and is left as it is. Close this page's tabs and open it again.",
      isError: true,
      actions,
    });
    return false;
  }
  notify({
    text: "The work saved here is damaged, so the page has started afresh.",
    isError: true,
    actions,
  });
  try {
    localStorage.setItem(`damaged ${Date.now()} ${key}`, text);
    localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}

export async function openWorkspace(): Promise<Workspace> {
  const key = keyOf(workAddress());
  const paths = isLink(location.hash) ? [] : parameters.getAll("open");
  const given = await published(paths, storedText(key) !== null);
  const text = storedText(key);
  const stored = text === null ? undefined : parseSaved(text);
  const maySave = typeof stored !== "string" || setAside(key, text ?? "", stored);
  const first = async (): Promise<Work> => {
    const shared = given ?? (await firstWork());
    return newWork({ ...shared, query: parameters.get("query") ?? shared.query });
  };
  const workspace = new Workspace(
    typeof stored === "object" ? stored : await first(),
    maySave ? key : undefined,
  );
  // This also saves a first copy, to open when the server cannot be reached.
  if (given) workspace.change((work) => corrected(work, given));
  return workspace;
}
