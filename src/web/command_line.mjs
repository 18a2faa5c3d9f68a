// The input field, with its prompt and history.

import { getElement } from "./dom.mjs";

const maxHistoryLength = 200;

export class CommandLine {
  #field = /** @type {HTMLInputElement} */ (getElement("line"));
  #previousButton = /** @type {HTMLButtonElement} */ (getElement("previous"));
  #prompt = getElement("prompt");
  /** @type {string[]} Newest first. */
  #history = [];
  #historyIndex = 0;
  #draft = "";
  #needsMask = false;

  /** @param {(line: import("./input_gate.mjs").InputLine) => void} submit */
  constructor(submit) {
    getElement("command").addEventListener("submit", (event) => {
      event.preventDefault();
      const line = { text: this.#field.value, isMasked: this.isMasked };
      this.clearDraft();
      submit(line);
      this.focus();
    });
    this.#previousButton.addEventListener("click", () => {
      this.#navigateHistory(1);
      this.focus();
    });
    // Undo could restore a password, or a previous player's line.
    this.#field.addEventListener("beforeinput", (event) => {
      if (event.inputType.startsWith("history")) event.preventDefault();
    });
    this.#field.addEventListener("input", () => this.#updateMask());
    this.#field.addEventListener("keydown", (event) => {
      const offset = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!offset || event.isComposing) return;
      event.preventDefault();
      this.#navigateHistory(offset);
    });
  }

  get isMasked() {
    return this.#field.type === "password";
  }

  get hasDraft() {
    return this.#field.value !== "";
  }

  /** @param {string} text */
  setPrompt(text) {
    this.#prompt.textContent = text.trim();
    // A screen reader would announce the field as "greater than".
    this.#field.ariaLabel = /\p{L}/u.test(text) ? null : "Command";
  }

  /** @param {{needsMask: boolean, acceptsCommands: boolean}} mode */
  setMode({ needsMask, acceptsCommands }) {
    this.#needsMask = needsMask;
    this.#previousButton.disabled = !acceptsCommands;
    this.#updateMask();
  }

  /**
   * Returns `line` prefixed with the prompt.
   * @param {string} line
   */
  formatEcho(line) {
    return `${this.#prompt.textContent} ${line}`.trim();
  }

  focus() {
    this.#field.focus();
  }

  /** @param {string} line */
  addToHistory(line) {
    if (line.trim() && line !== this.#history[0]) {
      this.#history = [line, ...this.#history].slice(0, maxHistoryLength);
    }
  }

  clearHistory() {
    this.#history = [];
  }

  clearDraft() {
    this.#field.value = "";
    this.#draft = "";
    this.#historyIndex = 0;
    this.#updateMask();
  }

  /** A line that started masked stays masked until it is submitted or erased. */
  #updateMask() {
    const type = this.#needsMask || (this.isMasked && this.hasDraft) ? "password" : "text";
    if (this.#field.type !== type) this.#field.type = type;
  }

  /** @param {number} offset Positive for older entries. */
  #navigateHistory(offset) {
    const historyIndex = this.#historyIndex + offset;
    if (this.isMasked || this.#previousButton.disabled) return;
    if (historyIndex < 0 || historyIndex > this.#history.length) return;
    if (this.#historyIndex === 0) this.#draft = this.#field.value;
    this.#historyIndex = historyIndex;
    this.#field.value = this.#history[historyIndex - 1] ?? this.#draft;
  }
}
