// A server of examples/village on loopback, and real clients of it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { chromium } from "playwright-core";

export const password = "open sesame";

/** Starts the server. It and its clients stop when the test ends. */
export async function serveVillage(testContext) {
  const directory = mkdtempSync(join(tmpdir(), "worldtree-"));
  const file = join(directory, "village.db");
  execFileSync("worldtree", ["build", "examples/village", file]);
  const server = spawn("worldtree", ["serve", file, "--port", "0", "--json"]);
  const exitPromise = once(server, "exit");
  const stop = () => {
    server.kill();
    return exitPromise;
  };
  testContext.after(async () => {
    await stop();
    rmSync(directory, { recursive: true });
  });
  const [line] = await once(server.stdout, "data");
  return { ...JSON.parse(line), directory, stop };
}

/** Runs TinTin++ with `script`. Returns a function that waits for a text in its session's log. */
export function runTinTin(testContext, server, script) {
  const logPath = join(server.directory, "tintin.log");
  const scriptPath = join(server.directory, "commands.tin");
  writeFileSync(
    scriptPath,
    `${script}\n#session village 127.0.0.1 ${server.telnet}\n#log append ${logPath}\n`,
  );
  const client = spawn("tt++", ["-G", "-H", scriptPath], {
    env: { ...process.env, HOME: server.directory },
  });
  client.stdout.resume();
  testContext.after(() => client.kill("SIGKILL"));

  return async (text) => {
    let output = "";
    for (let pollCount = 0; !output.includes(text); ++pollCount) {
      if (pollCount === 600) throw new Error(`timed out waiting for "${text}" in:\n${output}`);
      await sleep(50);
      output = existsSync(logPath) ? stripVTControlCharacters(readFileSync(logPath, "utf8")) : "";
    }
    return output;
  };
}

/**
 * Relays a page's WebSockets to the server. The relay can delay the server's messages, to simulate
 * latency, and can drop the connection.
 */
async function relayWebSockets(page) {
  let socket;
  let upstream;
  let heldMessages;
  const sentLines = [];
  await page.routeWebSocket(/socket$/, (route) => {
    socket = route;
    upstream = route.connectToServer();
    upstream.onMessage((data) => (heldMessages ? heldMessages.push(data) : route.send(data)));
    route.onMessage((line) => {
      sentLines.push(line);
      upstream.send(line);
    });
  });
  return {
    sentLines,
    holdReplies() {
      heldMessages = [];
    },
    releaseReplies() {
      for (const data of heldMessages) socket.send(data);
      heldMessages = undefined;
    },
    async dropConnection() {
      const [oldSocket, oldUpstream] = [socket, upstream];
      await oldSocket.close({ code: 4000 });
      await oldUpstream.close({ code: 4000 });
    },
  };
}

/**
 * Opens the client with Playwright's `options`, and with `relayWebSockets` if `useRelay`. Registers
 * `name` by keyboard.
 */
export async function openBrowser(
  testContext,
  server,
  name,
  { useRelay = false, ...options } = {},
) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic"],
  });
  testContext.after(() => browser.close());
  const page = await browser.newPage(options);
  const consoleMessages = [];
  page.on("pageerror", (error) => consoleMessages.push(error.message));
  page.on("console", (message) => consoleMessages.push(message.text()));
  const relay = useRelay ? await relayWebSockets(page) : undefined;
  await page.goto(`http://127.0.0.1:${server.web}/`);

  const typeLine = async (line) => {
    await page.keyboard.type(line);
    await page.keyboard.press("Enter");
  };
  const waitForText = (text) => page.getByRole("log").getByText(text).last().waitFor();
  const waitForPrompt = (prompt) => page.getByLabel(prompt, { exact: true }).waitFor();
  const answerPrompt = async (prompt, answer) => {
    await waitForPrompt(prompt);
    await typeLine(answer);
  };
  const registerAccount = async (name) => {
    await answerPrompt("Name:", name);
    await answerPrompt("Create this account? (y/n):", "y");
    await answerPrompt("Password:", password);
    await answerPrompt("Repeat password:", password);
    await waitForPrompt("Command");
  };
  await registerAccount(name);
  return {
    page,
    relay,
    typeLine,
    waitForText,
    waitForPrompt,
    answerPrompt,
    registerAccount,
    consoleMessages,
  };
}
