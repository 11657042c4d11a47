// Taking in a file, from the user's disk or from the page's own site.

import { reason } from "../dom";
import { decode, handoutQueries, isProgram, notebookCells } from "../engine/local";
import type { TextFile } from "../engine/protocol";
import { MOST_BYTES, isFileName, isNotebook } from "./work";

export interface Arrival {
  file: TextFile;
  isHandout: boolean;
  /** Something to tell the user about how it was read. */
  remark: string | null;
}

/** Gives up as soon as there are too many bytes. */
export async function readAtMost(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
): Promise<Uint8Array | undefined> {
  const [reader, parts] = [stream.getReader(), [] as Uint8Array<ArrayBuffer>[]];
  for (let size = 0; size <= MOST_BYTES;) {
    const { done, value } = await reader.read();
    if (done) return new Uint8Array(await new Blob(parts).arrayBuffer());
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  return undefined;
}

/** Why a text is no handout, if it is not. */
export function handoutProblem(text: string): string | undefined {
  try {
    handoutQueries(text);
    return undefined;
  } catch (thrown) {
    return reason(thrown);
  }
}

/** Does some work, and puts `words` before the reason if it throws one. */
function saying<Result>(words: string, work: () => Result): Result {
  try {
    return work();
  } catch (thrown) {
    throw new Error(words + reason(thrown), { cause: thrown });
  }
}

/** Throws the reason if it cannot be taken. */
export async function receive(
  given: string,
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
): Promise<Arrival> {
  // Windows hides the ending that Notepad adds.
  const name = given
    .normalize()
    .replace(/(\.pl)\.txt$/i, "$1")
    .replaceAll("#", "_");
  if (!isFileName(name)) throw new Error("its name cannot be used");
  const bytes = await readAtMost(stream);
  if (!bytes) throw new Error(`it is larger than ${MOST_BYTES / 1e6} MB`);
  const { text, remark } = saying("it is ", () => decode(name, bytes));
  if (isNotebook(name)) saying("it is not a SWISH notebook: ", () => notebookCells(name, text));
  const isHandout = !isProgram(name) && !isNotebook(name) && handoutProblem(text) === undefined;
  return { file: { name, text }, isHandout, remark };
}

/** `path` is relative to the page. A file is named by its path from the folder of `first`. */
export async function fetchFile(path: string, first: string): Promise<Arrival> {
  const [address, folder] = [
    new URL(path, location.href),
    new URL(".", new URL(first, location.href)),
  ];
  if (address.origin !== location.origin || address.protocol !== location.protocol) {
    throw new Error("only files of this page's own site can be opened");
  }
  // A teacher's correction must not wait for a cache to expire.
  const response = await fetch(address, { cache: "no-cache", mode: "same-origin" }).catch(() => {
    throw new Error("the server cannot be reached");
  });
  if (!response.ok)
    throw new Error(
      response.status === 404 ? "there is no such file" : `the server answered ${response.status}`,
    );
  const { pathname } = address;
  const start = pathname.startsWith(folder.pathname)
    ? folder.pathname.length
    : pathname.lastIndexOf("/") + 1;
  return receive(decodeURIComponent(pathname.slice(start)), response.body ?? new Blob().stream());
}
