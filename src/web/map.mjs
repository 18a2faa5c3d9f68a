// The exits, and a map of the rooms around the player. A room gets its name once it is visited.

import { createElement, createSvgElement, getElement } from "./dom.mjs";

/**
 * @typedef {import("./link.mjs").Exit} Exit
 * @typedef {import("./link.mjs").MapRoom} MapRoom
 * @typedef {import("./link.mjs").Room} Room
 */

const directionOffsets = new Map([
  ["north", [0, -1]],
  ["northeast", [1, -1]],
  ["east", [1, 0]],
  ["southeast", [1, 1]],
  ["south", [0, 1]],
  ["southwest", [-1, 1]],
  ["west", [-1, 0]],
  ["northwest", [-1, -1]],
]);
const verticalExitSymbols = new Map([
  ["up", "▲"],
  ["down", "▼"],
]);
const gridSpacing = 36;
const roomSize = 22;

/**
 * Draws half of the connecting line, so that it is complete only if the destination has a reverse
 * exit. The layout may put the destination several cells away.
 * @param {Exit} exit
 * @param {MapRoom} origin
 * @param {MapRoom[]} rooms
 */
function drawExit({ name, to, closed }, origin, rooms) {
  const step = directionOffsets.get(name);
  if (!step) return [];
  const destination = rooms.find((room) => room.num === to) ?? origin;
  const offsets = [destination.x - origin.x, destination.y - origin.y];
  const isStraight = offsets.every((offset, axis) => Math.sign(offset) === step[axis]);
  const [x2, y2] = (isStraight ? offsets : step).map((offset) => (offset * gridSpacing) / 2);
  const line = createSvgElement("line", { x2, y2 });
  if (!closed) return [line];
  return [line, createSvgElement("line", { class: "door", x1: 0.9 * x2, y1: 0.9 * y2, x2, y2 })];
}

/** @param {Exit} exit */
function formatExit({ name, closed }) {
  return closed ? `${name} (closed)` : name;
}

export class WorldMap {
  /** @type {Map<number, string>} */
  #visitedNames = new Map();
  #svg = getElement("map");
  #exits = getElement("exits");
  #toggleButton = getElement("map-toggle");
  #onExitSelected;

  /** @param {(exit: string) => void} onExitSelected */
  constructor(onExitSelected) {
    this.#onExitSelected = onExitSelected;
    this.#toggleButton.addEventListener("click", () => {
      this.#toggleButton.ariaExpanded = String(this.#svg.classList.toggle("open"));
    });
  }

  /** @param {Room} room */
  showRoom(room) {
    this.#visitedNames.set(room.num, room.name);
    this.#showExits(room.exits);
    this.#svg.replaceChildren(...room.map.map((mapRoom) => this.#drawRoom(mapRoom, room)));
    const exits = room.exits.map(formatExit).join(", ") || "none";
    this.#svg.ariaLabel = `Map. You are in ${room.name}. Exits: ${exits}.`;
    this.#toggleButton.hidden = false;
  }

  /** Clears the map and the exits until the player is in a room again. */
  clear() {
    this.#exits.replaceChildren();
    this.#svg.replaceChildren();
    this.#svg.ariaLabel = "Map";
    this.#toggleButton.hidden = true;
  }

  /** @param {boolean} isEnabled Whether the exit buttons and the map's rooms can be pressed. */
  setEnabled(isEnabled) {
    for (const button of this.#exits.querySelectorAll("button")) button.disabled = !isEnabled;
    this.#svg.classList.toggle("disabled", !isEnabled);
  }

  clearVisitedRooms() {
    this.#visitedNames.clear();
  }

  /** @param {Exit[]} exits */
  #showExits(exits) {
    const hadFocus = this.#exits.contains(document.activeElement);
    const buttons = exits.map((exit) => {
      const button = createElement("button", exit.name);
      button.ariaLabel = formatExit(exit);
      button.classList.toggle("closed", exit.closed === true);
      button.addEventListener("click", () => this.#onExitSelected(exit.name));
      return button;
    });
    this.#exits.replaceChildren(...buttons);
    if (hadFocus) buttons[0]?.focus();
  }

  /**
   * @param {MapRoom} mapRoom
   * @param {Room} currentRoom
   */
  #drawRoom(mapRoom, currentRoom) {
    const { num, x, y, exits } = mapRoom;
    const corner = -roomSize / 2;
    const symbols = exits.map((exit) => verticalExitSymbols.get(exit.name) ?? "");
    const group = createSvgElement(
      "g",
      { transform: `translate(${x * gridSpacing} ${y * gridSpacing})` },
      createSvgElement("title", {}, this.#visitedNames.get(num) ?? "Not visited"),
      ...exits.flatMap((exit) => drawExit(exit, mapRoom, currentRoom.map)),
      createSvgElement("rect", { x: corner, y: corner, width: roomSize, height: roomSize, rx: 5 }),
      createSvgElement("text", {}, ...symbols),
    );
    group.classList.toggle("current", num === currentRoom.num);
    group.classList.toggle("unvisited", !this.#visitedNames.has(num));
    const exitToRoom = currentRoom.exits.find((exit) => exit.to === num && num !== currentRoom.num);
    if (exitToRoom) {
      group.classList.add("adjacent");
      group.addEventListener("click", () => this.#onExitSelected(exitToRoom.name));
    }
    return group;
  }
}
