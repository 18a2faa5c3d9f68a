// Decides whether each input line is sent, held or discarded, so that no game command answers a
// sign-in prompt and no password is sent as anything else.

/**
 * @typedef {import("./link.mjs").Message} Message
 * @typedef {import("./link.mjs").Prompt} Prompt
 * @typedef {{text: string, isMasked: boolean}} InputLine `isMasked` if the field was masked.
 *
 * @typedef {object} GateHandlers
 * @property {(text: string) => void} send
 * @property {(text: string, isCommand: boolean) => void} echo Gets the part that may be displayed.
 * @property {() => void} onDiscard
 * @property {() => void} onAccountChange A name other than the last player's is about to be sent.
 */

/** The `password` verb or an abbreviation of it, where a command can start. */
const passwordCommand = /(?:^|[.;]|\bthen\b|^\s*oops\b)\s*(?:pass?\s*$|passw\w*)/i;
const repeatCommand = /^\s*(?:again|g)\s*$/i;

/** @param {string} name */
function foldName(name) {
  return name.trim().normalize("NFKC").toLowerCase();
}

export class InputGate {
  #handlers;
  /** @type {Prompt | undefined} The latest on this connection. */
  #prompt;
  #isClosed = false;
  #sentCount = 0;
  /** The number of the last line whose reply may be a sign-in or password prompt. */
  #awaitedLine = 0;
  #wasRejected = false;
  /** @type {InputLine[]} Submitted before the reply to `#awaitedLine`. */
  #heldLines = [];
  /** @type {Set<string>} The secret answers of the current dialogue. */
  #secrets = new Set();
  #lastCommand = "";
  #enteredName = "";
  #playerName = "";
  #isLocked = false;
  #wasMaskedAtClose = false;

  /** @param {GateHandlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  /** Whether the next line is certain to be read as a game command. */
  get acceptsCommands() {
    return !this.#isWaiting && this.#prompt?.command === true;
  }

  /** Whether what is typed now may be a password. */
  get needsMask() {
    if (this.#wasMaskedAtClose) return true;
    if (!this.#prompt) return this.#heldLines.length > 0;
    return this.#isWaiting || this.#prompt.secret === true;
  }

  /** After a lost connection only the last name is sent, until `unlock` is called. */
  get isLocked() {
    return this.#isLocked;
  }

  get #isWaiting() {
    return !this.#prompt || (this.#prompt.lines ?? 0) < this.#awaitedLine;
  }

  /** @param {InputLine} line */
  submit(line) {
    this.#wasMaskedAtClose = false;
    if (this.#isClosed || (this.#isLocked && !this.#prompt)) this.#handlers.onDiscard();
    else if (this.#isWaiting) this.#heldLines.push(line);
    else if (this.#canAnswerPrompt(line)) this.#send(line);
    else this.#handlers.onDiscard();
  }

  /**
   * @param {Message} message
   * @param {boolean} hasDraft Whether the field holds text that is not submitted yet.
   */
  receive({ paragraphs, prompt }, hasDraft) {
    if (this.#isWaiting) this.#wasRejected ||= paragraphs.some(({ type }) => type === "refusal");
    this.#prompt = prompt ?? this.#prompt;
    if (prompt?.command) this.#playerName = this.#enteredName;
    while (!this.#isWaiting && this.#heldLines.length > 0) {
      const [line] = this.#heldLines.splice(0, 1);
      if (!this.#wasRejected && this.#canAnswerPrompt(line)) {
        this.#send(line);
      } else {
        this.#heldLines = [];
        this.#handlers.onDiscard();
      }
    }
    if (this.acceptsCommands && !hasDraft) this.#secrets.clear();
  }

  /** Call it when a connection attempt starts. */
  open() {
    this.#isClosed = false;
  }

  /** @param {boolean} willReconnect Whether the page connects again without the player. */
  close(willReconnect) {
    this.#wasMaskedAtClose = willReconnect && this.needsMask;
    this.#isLocked ||= willReconnect && this.#sentCount > 0;
    this.#isClosed = true;
    this.#prompt = undefined;
    this.#sentCount = 0;
    this.#awaitedLine = 0;
    this.#wasRejected = false;
    this.#heldLines = [];
    this.#secrets.clear();
    this.#lastCommand = "";
  }

  unlock() {
    this.#isLocked = false;
    this.#wasMaskedAtClose = false;
  }

  /** @param {InputLine} line */
  #canAnswerPrompt({ text, isMasked }) {
    if (this.#isLocked) return foldName(text) === this.#enteredName;
    if (!isMasked || this.#prompt?.secret) return true;
    return this.#prompt?.command === true && !this.#wasRejected && !this.#secrets.has(text);
  }

  /** @param {InputLine} line */
  #send({ text, isMasked }) {
    const isCommand = this.#prompt?.command === true;
    let displayed = isMasked ? "" : text;
    ++this.#sentCount;
    this.#isLocked = false;
    this.#wasRejected = false;
    if (isCommand) {
      if (!repeatCommand.test(text)) this.#lastCommand = text;
      const match = passwordCommand.exec(this.#lastCommand);
      if (match) {
        this.#awaitedLine = this.#sentCount;
        displayed = displayed.slice(0, match.index + match[0].length); // A password may follow.
      }
    } else {
      this.#awaitedLine = this.#sentCount;
      if (this.#prompt?.secret) this.#secrets.add(text);
      else this.#recordName(foldName(text));
    }
    this.#handlers.send(text);
    this.#handlers.echo(displayed, isCommand);
  }

  /** @param {string} name */
  #recordName(name) {
    this.#enteredName = name;
    if (name && this.#playerName && name !== this.#playerName) {
      this.#playerName = "";
      this.#handlers.onAccountChange();
    }
  }
}
