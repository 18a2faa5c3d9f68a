import assert from "node:assert/strict";
import test from "node:test";
import { openBrowser, password, runTinTin, serveVillage } from "./clients.mjs";

test("TinTin++ and a browser see each other's actions in one room", async (testContext) => {
  const server = await serveVillage(testContext);
  const browser = await openBrowser(testContext, server, "Bea");
  const waitForTinTinText = runTinTin(
    testContext,
    server,
    `#action {^Name: $} {Tim}
     #action {^Create this account} {y}
     #action {assword: $} {${password}}
     #action {^Bea is here} {drop apple}
     #action {^Bea says} {say <img src=x onerror=alert(1)> <b>bold</b>}
     #action {^Bea gives 5 gold} {#send {say Thanks for the café money}}`,
  );

  await browser.waitForText("Tim has entered the game.");
  await browser.waitForText("Tim drops an apple.");
  await browser.typeLine("say {red}Héllo");
  await waitForTinTinText('Bea says, "{red}Héllo"');
  await browser.waitForText("<img src=x onerror=alert(1)> <b>bold</b>");
  assert.equal(await browser.page.locator("#transcript :is(img, b)").count(), 0);

  await browser.typeLine("give 5 gold to tim");
  await browser.waitForText("Thanks for the café money");
  await browser.typeLine("north");
  const log = await waitForTinTinText("Bea goes north.");
  assert.ok(!log.includes(password));
  assert.deepEqual(browser.consoleMessages, []);
});

test("the browser client works by keyboard, with history, a map and stats", async (testContext) => {
  const server = await serveVillage(testContext);
  const { page, typeLine, waitForText, consoleMessages } = await openBrowser(
    testContext,
    server,
    "Bea",
  );
  assert.ok(!(await page.content()).includes(password));

  await typeLine("look");
  await typeLine("e. n. list. buy lantern");
  await waitForText("You buy a brass lantern");
  await page.getByRole("heading", { level: 1, name: "General Shop" }).waitFor();
  await page.locator("#stats div", { hasText: /^gold14$/ }).waitFor();
  assert.ok((await page.locator("#map rect").count()) >= 5);
  await page.screenshot({ path: "build/screenshots/desktop.png" });

  for (const line of ["e. n. list. buy lantern", "look"]) {
    await page.keyboard.press("ArrowUp");
    assert.equal(await page.getByLabel("Command", { exact: true }).inputValue(), line);
  }
  assert.deepEqual(consoleMessages, []);

  await server.stop();
  await waitForText("The server has saved the game");
  await page.getByRole("button", { name: "Reconnect" }).waitFor();
});

test("the browser client fits a phone, and its exits can be tapped", async (testContext) => {
  const server = await serveVillage(testContext);
  const phone = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };
  const { page, waitForText } = await openBrowser(testContext, server, "Bea", phone);

  await page.getByRole("navigation").getByRole("button", { name: "south" }).tap();
  await waitForText("The Late Riser");
  await page.screenshot({ path: "build/screenshots/phone.png" });
  await page.getByRole("button", { name: "Map" }).tap();
  await page.getByRole("img", { name: "Map" }).waitFor();
  await page.screenshot({ path: "build/screenshots/phone-map.png" });

  const field = await page.getByLabel("Command", { exact: true }).boundingBox();
  assert.ok(field.y + field.height <= phone.viewport.height);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
});
