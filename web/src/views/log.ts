// The list of queries and their answers. It follows new output, unless the user has scrolled back.

import type { Entry } from "../answers/entry";
import { byId } from "../dom";

const MOST_ENTRIES = 100;

export class Log {
  private readonly pane = byId("answers");
  private readonly list = byId("entries");
  private latest: Entry | undefined;
  private isTabled = false;
  private isFollowing = true;

  constructor() {
    const { pane } = this;
    let top = 0;
    pane.addEventListener("scroll", () => {
      const isAtEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 30;
      if (isAtEnd || pane.scrollTop < top) this.isFollowing = isAtEnd;
      top = pane.scrollTop;
    });
    const observer = new ResizeObserver(() => {
      if (this.isFollowing) pane.scrollTop = pane.scrollHeight;
    });
    observer.observe(this.list);
    observer.observe(pane);
  }

  add(entry: Entry): Entry {
    entry.setTabled(this.isTabled);
    this.list.append(entry.element);
    if (this.list.childElementCount > MOST_ENTRIES) this.list.firstElementChild?.remove();
    this.isFollowing = true;
    return (this.latest = entry);
  }

  setTabled(isTabled: boolean): void {
    this.isTabled = isTabled;
    this.latest?.setTabled(isTabled);
  }
}
