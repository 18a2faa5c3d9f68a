// The game's text, which scrolls to new entries unless the player has scrolled up.

import { createElement, getElement } from "./dom.mjs";

const maxEntryCount = 2000;

/** @param {string} name As in the markup: `red`, `bright-red` or `#ff9900`. */
function toCssColour(name) {
  if (name.startsWith("#")) return name;
  const baseColour = `var(--${name.replace("bright-", "")})`;
  return name.startsWith("bright-") ? `color-mix(in srgb, ${baseColour} 65%, white)` : baseColour;
}

/** @param {import("./link.mjs").Span} span */
function createSpan({ text, colour, background, bold, underline, reverse }) {
  const [textColour, fillColour] = reverse
    ? [background ?? "page", colour ?? "text"]
    : [colour, background];
  const span = createElement("span", text);
  // The named colours are all light, so as a background they need dark text.
  if (textColour || fillColour) span.style.color = toCssColour(textColour ?? "page");
  if (fillColour) span.style.background = toCssColour(fillColour);
  if (bold) span.style.fontWeight = "bold";
  if (underline) span.style.textDecoration = "underline";
  return span;
}

export class Transcript {
  #view = getElement("transcript");
  #isAutoScrolling = true;
  /** @type {Element | null} The last entry of the latest connection to close. */
  #lastClosedEntry = null;

  constructor() {
    let lastTop = 0;
    this.#view.addEventListener("scroll", () => {
      const { scrollTop, scrollHeight, clientHeight } = this.#view;
      // Only scrolling up disables auto-scroll: adding text also increases the distance to the end.
      if (scrollHeight - scrollTop - clientHeight < 8) this.#isAutoScrolling = true;
      else if (scrollTop < lastTop) this.#isAutoScrolling = false;
      lastTop = scrollTop;
    });
    // A phone's keyboard takes half the screen when it opens.
    new ResizeObserver(() => this.#scrollToEnd()).observe(this.#view);
  }

  /** @param {import("./link.mjs").Paragraph} paragraph */
  addParagraph({ type, spans }) {
    const tag = type === "heading" ? "h2" : "div";
    this.#addEntry(createElement(tag, ...spans.map(createSpan)), type);
  }

  /** @param {string} line What the player typed, after its prompt. */
  addInputEcho(line) {
    this.#isAutoScrolling = true;
    this.#addEntry(createElement("div", line), "input-echo");
  }

  /** @param {string} text A message from the client, not from the server. */
  addNotice(text) {
    this.#addEntry(createElement("div", text), "client-notice");
  }

  markConnectionClosed() {
    this.#lastClosedEntry = this.#view.lastElementChild;
  }

  /** Removes the entries up to the last call of `markConnectionClosed`. */
  removeClosedConnections() {
    while (this.#lastClosedEntry?.isConnected) this.#view.firstElementChild?.remove();
    this.#lastClosedEntry = null;
  }

  /** @param {number} pageCount Negative to scroll up. */
  scroll(pageCount) {
    this.#view.scrollBy(0, 0.9 * pageCount * this.#view.clientHeight);
  }

  /**
   * @param {HTMLElement} entry
   * @param {string} className
   */
  #addEntry(entry, className) {
    entry.className = className;
    this.#view.append(entry);
    if (this.#view.childElementCount > maxEntryCount) this.#view.firstElementChild?.remove();
    queueMicrotask(() => this.#scrollToEnd());
  }

  #scrollToEnd() {
    if (this.#isAutoScrolling) this.#view.scrollTop = this.#view.scrollHeight;
  }
}
