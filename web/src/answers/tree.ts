// A tree that can be panned, zoomed, folded and saved. The engine lays it out anew after each fold.

import DOMPurify from "dompurify";

import { button, download, fill, h } from "../dom";
import { treeSvg } from "../engine/local";
import type { Tree } from "../engine/protocol";

const ZOOM_STEP = 1.25;
/** A tree starts no smaller than this, so that it can be read. */
const SMALLEST_START = 0.75;
/** A press that moves further is a drag, and not a click. */
const CLICK_PIXELS = 4;

/** A finger and the keyboard pan by scrolling. This adds the mouse. */
function panByDragging(stage: HTMLElement): void {
  stage.addEventListener("pointerdown", (start) => {
    if (start.pointerType !== "mouse") return;
    const { scrollLeft, scrollTop } = stage;
    const drag = new AbortController();
    const move = ({ clientX, clientY, pointerId }: PointerEvent): void => {
      const [x, y] = [clientX - start.clientX, clientY - start.clientY];
      if (Math.hypot(x, y) > CLICK_PIXELS) stage.setPointerCapture(pointerId);
      stage.scrollTo(scrollLeft - x, scrollTop - y);
    };
    stage.addEventListener("pointermove", move, drag);
    addEventListener("pointerup", () => drag.abort(), drag);
  });
}

function levelsOf({ nodes }: Tree): number[] {
  const levels = [1];
  nodes.forEach((node, at) =>
    node.children.forEach((child) => (levels[child] = (levels[at] ?? 0) + 1)),
  );
  return levels;
}

class TreeView {
  readonly stage = h("div", { class: "stage" });
  private readonly folded = new Set<number>();
  private readonly levels: number[];
  private scale = 1;
  /** The node that Tab comes to. The arrow keys lead to the others. */
  private current = 0;

  constructor(
    private readonly name: string,
    private readonly tree: Tree,
  ) {
    this.levels = levelsOf(tree);
    this.draw();
    panByDragging(this.stage);
    this.stage.addEventListener("click", ({ target }) => {
      const node = (target as Element).closest<SVGElement>("[data-node]");
      if (node) this.toggle(Number(node.dataset.node));
    });
    this.stage.addEventListener("keydown", (event) => {
      if (this.press(event.key)) event.preventDefault();
    });
    const shown = new ResizeObserver(() => {
      if (this.stage.clientWidth === 0) return;
      shown.disconnect();
      this.zoom(Math.max(SMALLEST_START, this.fitting()));
      this.stage.scrollLeft = (this.stage.scrollWidth - this.stage.clientWidth) / 2;
    });
    shown.observe(this.stage);
  }

  svg(): string {
    return treeSvg(this.tree, this.folded);
  }

  private get picture(): SVGSVGElement {
    return this.stage.firstElementChild as SVGSVGElement;
  }

  private get nodes(): SVGElement[] {
    return [...this.stage.querySelectorAll<SVGElement>("[data-node]")];
  }

  private node(number: number): SVGElement | undefined {
    return this.nodes.find((node) => Number(node.dataset.node) === number);
  }

  private draw(): void {
    fill(
      this.stage,
      DOMPurify.sanitize(this.svg(), { USE_PROFILES: { svg: true }, RETURN_DOM_FRAGMENT: true }),
    );
    this.picture.setAttribute("role", "tree");
    this.picture.setAttribute("aria-label", this.name ? `${this.name} as a tree` : "Tree");
    for (const element of this.nodes) {
      const number = Number(element.dataset.node);
      const { look = "", text = "", note = "", children = [] } = this.tree.nodes[number] ?? {};
      const kind = ["Goal", "Step"].includes(look) ? "" : look;
      element.setAttribute("role", "treeitem");
      element.setAttribute("aria-label", [kind, text, note].filter(Boolean).join(", "));
      element.setAttribute("aria-level", String(this.levels[number]));
      element.setAttribute("tabindex", number === this.current ? "0" : "-1");
      if (children.length > 0)
        element.setAttribute("aria-expanded", String(!this.folded.has(number)));
    }
    this.resize();
  }

  private resize(): void {
    const { width, height } = this.picture.viewBox.baseVal;
    this.picture.setAttribute("width", String(width * this.scale));
    this.picture.setAttribute("height", String(height * this.scale));
  }

  fitting(): number {
    return Math.min(1, this.stage.clientWidth / this.picture.viewBox.baseVal.width);
  }

  /** Keeps the middle of the view where it is. */
  zoom(scale: number): void {
    const { scrollLeft, scrollTop, clientWidth } = this.stage;
    const growth = scale / this.scale;
    this.scale = scale;
    this.resize();
    this.stage.scrollTo(
      (scrollLeft + clientWidth / 2) * growth - clientWidth / 2,
      scrollTop * growth,
    );
  }

  zoomBy(factor: number): void {
    this.zoom(Math.min(3, Math.max(0.02, this.scale * factor)));
  }

  /** Folds or unfolds a node, which stays where it was on the screen. */
  private toggle(number: number): void {
    if (!this.tree.nodes[number]?.children.length) return;
    const left = (): number => this.node(number)?.getBoundingClientRect().left ?? 0;
    const before = left();
    if (!this.folded.delete(number)) this.folded.add(number);
    this.current = number;
    this.draw();
    this.stage.scrollLeft += left() - before;
    this.node(number)?.focus({ preventScroll: true });
  }

  private moveTo(node: SVGElement | undefined): void {
    if (!node) return;
    this.node(this.current)?.setAttribute("tabindex", "-1");
    this.current = Number(node.dataset.node);
    node.setAttribute("tabindex", "0");
    node.focus();
  }

  private press(key: string): boolean {
    const { nodes, current } = this;
    const at = nodes.findIndex((node) => Number(node.dataset.node) === current);
    const state = nodes[at]?.getAttribute("aria-expanded");
    const parent = this.tree.nodes.findIndex((node) => node.children.includes(current));
    if (
      key === "Enter" ||
      key === " " ||
      key === (state === "true" ? "ArrowLeft" : state && "ArrowRight")
    ) {
      this.toggle(current);
    } else if (key === "ArrowDown" || key === "ArrowRight") {
      this.moveTo(nodes[at + 1]);
    } else if (key === "ArrowUp" || key === "ArrowLeft") {
      this.moveTo(key === "ArrowUp" ? nodes[at - 1] : this.node(parent));
    } else {
      return false;
    }
    return true;
  }
}

export function treeView(name: string, tree: Tree): HTMLElement {
  const view = new TreeView(name, tree);
  return h(
    "figure",
    { class: "tree" },
    view.stage,
    h(
      "figcaption",
      { class: "tools" },
      button("−", () => view.zoomBy(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
      button("+", () => view.zoomBy(ZOOM_STEP), { "aria-label": "Zoom in" }),
      button("Fit", () => view.zoom(view.fitting())),
      button("Save", () => download("tree.svg", view.svg())),
      "Drag to pan. Click a box to fold it.",
    ),
  );
}
