// The WebSocket to the server, which reconnects with exponential backoff.

/**
 * @typedef {object} Span
 * @property {string} text
 * @property {string} [colour]
 * @property {string} [background]
 * @property {boolean} [bold]
 * @property {boolean} [underline]
 * @property {boolean} [reverse]
 *
 * @typedef {object} Prompt
 * @property {string} text
 * @property {boolean} [secret] The answer must not be displayed or stored.
 * @property {boolean} [command] The next line is a game command, and not an answer in a dialogue.
 * @property {number} [lines] How many of this connection's lines the server has processed, or 0.
 *
 * @typedef {{type: string, spans: Span[]}} Paragraph
 * @typedef {{name: string, to: number, closed?: boolean}} Exit
 * @typedef {{num: number, x: number, y: number, exits: Exit[]}} MapRoom
 * @typedef {{num: number, name: string, area: string, exits: Exit[], map: MapRoom[]}} Room
 * @typedef {{name: string, value: number, max?: number}} Vital
 * @typedef {{paragraphs: Paragraph[], room?: Room, vitals?: Vital[], prompt?: Prompt}} Message
 * @typedef {"connecting" | "open" | "lost" | "ended"} State
 */

const initialRetryDelay = 1000;
const maxRetryDelay = 15000;
const normalClosure = 1000;

export class ServerLink {
  /** @type {WebSocket | undefined} */
  #socket;
  #retryDelay = initialRetryDelay;
  #retryTimer = 0;
  #onMessage;
  #onState;

  /**
   * @param {(message: Message) => void} onMessage
   * @param {(state: State) => void} onState
   */
  constructor(onMessage, onState) {
    this.#onMessage = onMessage;
    this.#onState = onState;
  }

  connect() {
    clearTimeout(this.#retryTimer);
    // Relative to the page, which a proxy may serve under any path.
    const address = new URL("socket", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.#socket = new WebSocket(address);
    this.#onState("connecting");

    this.#socket.addEventListener("open", () => this.#onState("open"));
    this.#socket.addEventListener("message", (event) => {
      this.#retryDelay = initialRetryDelay;
      for (const line of event.data.trimEnd().split("\n")) this.#onMessage(JSON.parse(line));
    });
    this.#socket.addEventListener("close", (event) => {
      if (event.code === normalClosure) return this.#onState("ended");
      this.#retryTimer = window.setTimeout(() => this.connect(), this.#retryDelay);
      this.#retryDelay = Math.min(2 * this.#retryDelay, maxRetryDelay);
      this.#onState("lost");
    });
  }

  /**
   * Drops `line` if there is no connection: after a reconnect it could answer another prompt.
   * @param {string} line
   */
  send(line) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(line);
  }
}
