// Serves the built page under a sub-path, with no special headers, and drives it as a user would.

import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { deflateSync } from "node:zlib";

import { type Page, test as base, expect } from "@playwright/test";
import sirv from "sirv";

export { expect };

export function fragment(shared: object, version = 1) {
  return `#v${version}.${deflateSync(JSON.stringify(shared)).toString("base64url")}`;
}

export function linkTo(files: Record<string, string>, rest = {}) {
  const listed = Object.entries(files).map(([name, text]) => ({ name, text }));
  return fragment({ files: listed, open: listed[0].name, query: "", handout: null, ...rest });
}

export class User {
  constructor(
    readonly page: Page,
    readonly home: string,
  ) {}

  get program() {
    return this.page.getByRole("textbox", { name: "Program", exact: true });
  }

  get query() {
    return this.page.getByRole("textbox", { name: "Query", exact: true });
  }

  /** The latest query, with all that it has shown. */
  get entry() {
    return this.page.locator("#entries .entry").last();
  }

  get notices() {
    return this.page.locator("#notices");
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async open(address = "") {
    await this.page.goto("about:blank");
    await this.page.goto(this.home + address);
    await expect(this.query).toBeVisible();
  }

  /** Opens the page on a program of one file. */
  async begin(text: string) {
    await this.open(linkTo({ "main.pl": text }));
  }

  async ask(query: string) {
    await this.query.fill(query);
    await this.query.press("Enter");
  }

  async sees(...texts: (string | RegExp)[]) {
    for (const text of texts) await expect(this.entry).toContainText(text);
  }

  async choose(name: string, content: string | Buffer, opener = "Open") {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button(opener).click();
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  }

  async download(button = this.button("Download")) {
    const started = this.page.waitForEvent("download");
    await button.click();
    const file = await started;
    const parts = await (await file.createReadStream()).toArray();
    return { name: file.suggestedFilename(), text: Buffer.concat(parts).toString() };
  }
}

interface Site {
  /** The page is at both `/course/prolog/` and `/other/`. */
  origin: string;
  /** A teacher's files, by path. */
  files: Map<string, string>;
  requests: string[];
  close(): void;
}

export const test = base.extend<{ site: Site; user: User }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  site: async ({}, use) => {
    const [files, requests] = [new Map<string, string>(), [] as string[]];
    const built = sirv(new URL("../dist", import.meta.url).pathname);
    const server = createServer((request, response) => {
      const url = request.url ?? "";
      requests.push(url);
      const inside = /^\/(?:course\/prolog|other)(\/.*)/.exec(url)?.[1];
      if (files.has(url))
        return response.setHeader("content-type", "text/html").end(files.get(url));
      built(Object.assign(request, { url: inside ?? "/nothing" }), response);
    });
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    const close = () => server.close().closeAllConnections();
    await use({
      origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      files,
      requests,
      close,
    });
    close();
  },
  user: async ({ page, site }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      const isOwn = request.url().startsWith(site.origin) || /^(data|blob):/.test(request.url());
      if (!isOwn) faults.push(`fetched ${request.url()}`);
    });
    await use(new User(page, `${site.origin}/course/prolog/`));
    expect(faults).toEqual([]);
  },
});
