// Connects the page's components to the server.

import { CommandLine } from "./command_line.mjs";
import { getElement } from "./dom.mjs";
import { InputGate } from "./input_gate.mjs";
import { ServerLink } from "./link.mjs";
import { WorldMap } from "./map.mjs";
import { showStats } from "./stats.mjs";
import { Transcript } from "./transcript.mjs";

const notices = {
  connecting: "Connecting…",
  open: "",
  lost: "No connection. Trying again shortly.",
  ended: "Disconnected.",
};
const lockedNotice = "Reconnected. Type your name to sign in again.";

const transcript = new Transcript();
const link = new ServerLink(handleMessage, showState);
const gate = new InputGate({
  send: (text) => link.send(text),
  echo(text, isCommand) {
    transcript.addInputEcho(commandLine.formatEcho(text));
    if (isCommand) commandLine.addToHistory(text);
  },
  onDiscard: () => transcript.addNotice("That line was not sent."),
  onAccountChange: clearPlayerData,
});
const commandLine = new CommandLine((line) => {
  gate.submit(line);
  updateControls();
});
const map = new WorldMap((exit) => {
  if (gate.acceptsCommands) gate.submit({ text: `go ${exit}`, isMasked: false });
});
/** @type {import("./link.mjs").State} */
let linkState = "connecting";

/** @param {import("./link.mjs").Message} message */
function handleMessage(message) {
  const { paragraphs, room, vitals, prompt } = message;
  for (const paragraph of paragraphs) transcript.addParagraph(paragraph);
  if (room) {
    showLocation(room.name, room.area);
    map.showRoom(room);
  }
  if (vitals) showStats(vitals);
  if (prompt) commandLine.setPrompt(prompt.text);
  gate.receive(message, commandLine.hasDraft);
  updateControls();
}

function updateControls() {
  const isLocked = linkState === "open" && gate.isLocked;
  const notice = isLocked ? lockedNotice : notices[linkState];
  commandLine.setMode(gate);
  map.setEnabled(gate.acceptsCommands);
  // A screen reader announces each assignment.
  if (getElement("status").textContent !== notice) getElement("status").textContent = notice;
  getElement("reconnect").hidden = linkState === "open" || linkState === "connecting";
  getElement("other-account").hidden = !isLocked;
}

/** Removes all that the previous player typed or was shown. */
function clearPlayerData() {
  transcript.removeClosedConnections();
  commandLine.clearHistory();
  map.clearVisitedRooms();
}

/**
 * @param {string} roomName
 * @param {string} areaName
 */
function showLocation(roomName, areaName) {
  document.title = roomName;
  getElement("room").textContent = roomName;
  getElement("area").textContent = areaName;
}

/** @param {import("./link.mjs").State} state */
function showState(state) {
  if (linkState === "open") {
    transcript.addNotice("The connection has closed.");
    transcript.markConnectionClosed();
    if (!commandLine.isMasked) commandLine.clearDraft();
    showLocation("worldtree", "");
    map.clear();
    showStats([]);
  }
  if (state === "connecting") gate.open();
  else if (state !== "open") gate.close(state === "lost");
  linkState = state;
  updateControls();
}

/** Unlocks the gate on the player's request, so that the next line answers the name prompt. */
function startSignIn() {
  gate.unlock();
  commandLine.clearDraft();
  updateControls();
  commandLine.focus();
}

getElement("reconnect").addEventListener("click", () => {
  if (linkState === "ended") clearPlayerData();
  link.connect();
  startSignIn();
});

getElement("other-account").addEventListener("click", () => {
  clearPlayerData();
  startSignIn();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const pageCount = { PageUp: -1, PageDown: 1 }[event.key];
  if (pageCount) {
    event.preventDefault();
    transcript.scroll(pageCount);
  } else if (/^\S$/u.test(event.key)) {
    commandLine.focus(); // Redirects typing to the input field.
  }
});

link.connect();
commandLine.focus();
