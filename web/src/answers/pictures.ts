// Plots, boards and tables, in their place among the answers.

import { button, download, h } from "../dom";
import type { Grid, Picture } from "../engine/protocol";
import { treeView } from "./tree";

/** A program can write any SVG. As an image, it can neither run a script nor fetch anything. */
function imageView(name: string, svg: string): HTMLElement {
  const words = new DOMParser()
    .parseFromString(svg, "image/svg+xml")
    .querySelector("text")?.textContent;
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  const alt = name ? `The picture ${name}` : `A plot: ${words?.trim() ?? ""}`;
  const save = button("Save", () => download(name || "plot.svg", svg));
  return h("figure", {}, h("img", { src, alt }), h("figcaption", { class: "tools" }, save, name));
}

export function tableView(header: string[], rows: string[][], style = "table"): HTMLTableElement {
  const headings = header.map((text) => h("th", { scope: "col" }, text));
  return h(
    "table",
    { class: `grid ${style}`, "data-size": rows.length },
    header.length > 0 && h("thead", {}, h("tr", {}, ...headings)),
    h("tbody", {}, ...rows.map(rowView)),
  );
}

export function rowView(cells: string[]): HTMLElement {
  return h("tr", {}, ...cells.map((text) => h("td", {}, text)));
}

/** Lets something wide scroll by itself, from the keyboard too. */
export function scroller(label: string, content: Element): HTMLElement {
  return h("div", { class: "scroller", role: "group", "aria-label": label, tabindex: 0 }, content);
}

function gridView({ name, style, header, rows }: Grid): HTMLElement {
  const table = tableView(header, rows, style);
  table.style.setProperty("--size", String(rows.length));
  return scroller(`${name} as ${style === "table" ? "a table" : `a ${style} board`}`, table);
}

export function pictureView(picture: Picture): HTMLElement {
  switch (picture.kind) {
    case "svg":
      return imageView(picture.name, picture.svg);
    case "tree":
      return treeView(picture.name, picture.tree);
    case "grid":
      return gridView(picture);
  }
}
