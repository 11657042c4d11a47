// A notebook's prose. It may come from anyone, so all that could run, fetch or pose as the page is removed.

import DOMPurify from "dompurify";
import { marked } from "marked";

import { h } from "../dom";

const TAGS =
  "a b blockquote br code dd del div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li ol p pre small span strong sub sup table tbody td th thead tr tt u ul var";

/** SWISH also takes `==` around code, and `---+` before a heading. */
function fromSwishMarkdown(text: string): string {
  const common = text
    .replace(/^[ \t]*==[ \t]*$/gm, "```")
    .replace(/^---(\++) /gm, (_, level: string) => `${"#".repeat(level.length)} `);
  return marked.parse(common, { async: false });
}

export function proseView(text: string, isHtml: boolean): DocumentFragment {
  const prose =
    DOMPurify.sanitize(isHtml ? text : fromSwishMarkdown(text), {
      ALLOWED_TAGS: TAGS.split(" "),
      ALLOWED_ATTR: ["href", "src", "alt", "title", "colspan", "rowspan", "start"],
      ALLOW_ARIA_ATTR: false,
      ALLOW_DATA_ATTR: false,
      RETURN_DOM_FRAGMENT: true,
    }) ?? new DocumentFragment();
  for (const image of prose.querySelectorAll("img")) {
    const [href, words] = [image.getAttribute("src") ?? "", image.alt];
    image.alt = words;
    const isOwn =
      href.startsWith("data:") || URL.parse(href, location.href)?.origin === location.origin;
    if (!isOwn)
      image.replaceWith(h("a", { href }, `[Picture on another site${words && `: ${words}`}]`));
  }
  for (const link of prose.querySelectorAll("a")) {
    link.target = "_blank";
    link.rel = "noopener noreferrer";
  }
  return prose;
}
