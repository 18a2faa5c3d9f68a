// Sign-in and password prompts in real clients.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { openBrowser, password, runTinTin, serveVillage } from "./clients.mjs";

/** Returns the distinct lines that the Up key recalls. */
async function readHistory(page) {
  const lines = new Set();
  for (let step = 0; step < 8; ++step) {
    await page.keyboard.press("ArrowUp");
    lines.add(await page.locator("#line").inputValue());
  }
  await page.locator("#line").fill("");
  return [...lines].filter(Boolean);
}

/** Checks that `text` is not in the document, case-insensitively. */
async function assertAbsent(page, text) {
  assert.ok(!(await page.content()).toLowerCase().includes(text.toLowerCase()), text);
}

/** Registers Bea, quits, and returns at the name prompt of a new connection. */
async function openSignedOut(testContext) {
  const client = await openBrowser(testContext, await serveVillage(testContext), "Bea", {
    useRelay: true,
  });
  await client.typeLine("quit");
  await client.page.getByRole("button", { name: "Reconnect" }).click();
  await client.waitForPrompt("Name:");
  client.relay.sentLines.length = 0;
  return client;
}

test("exits cannot be pressed from the password command to its last prompt", async (testContext) => {
  const client = await openBrowser(testContext, await serveVillage(testContext), "Bea", {
    useRelay: true,
  });
  const { page, relay, typeLine, answerPrompt, waitForPrompt, waitForText } = client;
  const north = page.getByRole("navigation").getByRole("button", { name: "north" });
  const pressExits = async () => {
    await north.dblclick({ force: true });
    await page.locator("#map .adjacent").first().dispatchEvent("click");
    await page.locator("#line").focus();
  };

  relay.sentLines.length = 0;
  relay.holdReplies();
  await typeLine("password");
  await pressExits();
  relay.releaseReplies();
  await answerPrompt("Old password:", password);
  await waitForPrompt("New password:");
  await pressExits();
  assert.ok(await north.isDisabled());
  await page.screenshot({ path: "build/screenshots/new-password.png" });
  await typeLine("");
  await waitForText("The password is unchanged.");
  assert.deepEqual(relay.sentLines, ["password", password, ""]);

  await north.click();
  await waitForText("> go north");
});

test("the password after a wrong one is neither shown nor kept", async (testContext) => {
  const { page, answerPrompt, waitForPrompt, typeLine, waitForText } =
    await openSignedOut(testContext);
  await typeLine("Bea");
  await answerPrompt("Password:", "wrong guess");
  await waitForText("Wrong password.");
  assert.equal(await page.locator("#line").getAttribute("type"), "password");
  await typeLine(password);
  await waitForPrompt("Command");
  await typeLine(`password ${password}`);
  await waitForText("Type PASSWORD by itself");

  await assertAbsent(page, password);
  assert.deepEqual(await readHistory(page), ["password"]);
});

test("a password typed ahead is masked, and is sent only to a secret prompt", async (testContext) => {
  const { page, relay, typeLine, waitForPrompt, waitForText } = await openSignedOut(testContext);
  const field = page.locator("#line");

  // The name is rejected when half of the password has been typed.
  relay.holdReplies();
  await typeLine("Bea Lee");
  await page.keyboard.type(password.slice(0, 4));
  assert.equal(await field.getAttribute("type"), "password");
  relay.releaseReplies();
  await waitForText("a name is one word");
  assert.equal(await field.getAttribute("type"), "password");
  await typeLine(password.slice(4));
  await waitForText("That line was not sent.");

  // The password is submitted twice before any reply.
  relay.holdReplies();
  for (const line of ["Bea", password, password]) await typeLine(line);
  relay.releaseReplies();
  await waitForPrompt("Command");

  await assertAbsent(page, "sesame");
  assert.deepEqual(await readHistory(page), []);
  assert.deepEqual(relay.sentLines, ["Bea Lee", "Bea", password]);
});

test("game commands are not sent after an automatic reconnect", async (testContext) => {
  const client = await openBrowser(testContext, await serveVillage(testContext), "Bea", {
    useRelay: true,
  });
  const { page, relay, typeLine, answerPrompt, waitForPrompt, waitForText } = client;
  await typeLine("say before the drop");
  await waitForText('You say, "before the drop');
  await relay.dropConnection();
  await waitForPrompt("Name:");

  relay.sentLines.length = 0;
  for (const line of ["n", "n", "n"]) await typeLine(line);
  await page.screenshot({ path: "build/screenshots/reconnected.png" });
  await typeLine("bea");
  await answerPrompt("Password:", password);
  await waitForPrompt("Command");
  assert.deepEqual(relay.sentLines, ["bea", password]);
  await waitForText('You say, "before the drop');
  assert.deepEqual(await readHistory(page), ["say before the drop"]);
});

for (const ending of ["quit", "drop", "drop and Ann's name"]) {
  test(`none of Ann's data remains for the tab's next player, after a ${ending}`, async (testContext) => {
    const client = await openBrowser(testContext, await serveVillage(testContext), "Ann", {
      useRelay: true,
    });
    const { page, relay, typeLine, answerPrompt, waitForPrompt, waitForText } = client;
    await typeLine("south. tell ann about the treasure");
    await waitForText("You tell Ann");
    if (ending === "quit") {
      await typeLine("quit");
      await page.getByRole("button", { name: "Reconnect" }).click();
    } else {
      await page.keyboard.type("say more treasure");
      await relay.dropConnection();
    }
    await waitForPrompt("Name:");
    assert.deepEqual(await readHistory(page), []);
    if (ending === "drop") {
      await page.getByRole("button", { name: "Use another account" }).click();
    } else if (ending !== "quit") {
      await typeLine("Ann");
      await answerPrompt("Password:", "");
      await waitForPrompt("Name:");
    }

    await client.registerAccount("Søren");
    await page.keyboard.press("Control+z");
    assert.equal(await page.locator("#line").inputValue(), "");
    assert.deepEqual(await readHistory(page), []);
    await assertAbsent(page, "treasure");
    assert.equal(await page.locator("#map g:not(.unvisited)").count(), 1);
  });
}

test("colour off removes the styles of the browser's text", async (testContext) => {
  const server = await serveVillage(testContext);
  const { page, typeLine, waitForText } = await openBrowser(testContext, server, "Bea");
  const colouredSpans = page.locator("#transcript span[style]", { hasText: "hello" });
  const ann = await openBrowser(testContext, server, "Ann");
  await ann.typeLine("shout hello once");
  await waitForText("hello once");
  assert.equal(await colouredSpans.count(), 1);
  await typeLine("colour off");
  await waitForText("Colour is off.");
  await ann.typeLine("shout hello twice");
  await waitForText("hello twice");
  assert.equal(await colouredSpans.count(), 1);
});

test("TinTin++ in screen reader mode gets no colour until it asks", async (testContext) => {
  const server = await serveVillage(testContext);
  const waitForText = runTinTin(
    testContext,
    server,
    `#config {screen reader} on
     #action {^Name: $} {Tim}
     #action {^Create this account} {y}
     #action {assword: $} {${password}}
     #action {^Exits:} {#unaction {^Exits:}; colour on; look; say done}`,
  );
  await waitForText("You say");
  const [logBefore, logAfter] = readFileSync(join(server.directory, "tintin.log"), "utf8").split(
    "Colour is on.",
  );
  assert.ok(logBefore.includes("Exits:") && !logBefore.includes("\x1b[1m"));
  assert.ok(logAfter.includes("\x1b[1m"));
});
