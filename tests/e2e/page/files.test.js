// Searching and reading files on the page.
import assert from "node:assert/strict";
import test from "node:test";

import { checkScreen, openPage } from "../support/browser.js";
import { createDirectionShop } from "../support/directions.js";

const FILES = {
  api: { "src/orders.py": "def order_total(order):\n    return sum(line.price for line in order.lines)\n" },
  web: {
    "src/cart.js": "// <b>Shown</b> beside the cart.\nconst total = await api.order_total();\n",
    "logo.png": "\0a",
  },
};

test("search finds names and text in all roots as one types, and follows edits", async (t) => {
  const { world } = createDirectionShop(t, FILES);
  const page = await openPage(t, world, { view: "/search" });
  await page.getByText("A few letters of a path find a file.").waitFor();
  // The path src/cart.js has these letters too, and is the only result until the text is there.
  await page.keyboard.type("scart");
  await page.getByRole("option", { name: "web:src/cart.js", exact: true, selected: true }).waitFor();
  world.write("api/cables.txt", "A SCART lead\n");
  await page.getByRole("option", { name: /SCART lead/, selected: true }).waitFor();
  await page.keyboard.press("ArrowDown");
  await page.getByRole("group", { name: "Similar file names" }).getByRole("option", { selected: true }).waitFor();
  await page.getByRole("combobox", { name: "Search all roots" }).fill("order");
  await page.getByRole("option", { name: "api:src/orders.py", exact: true, selected: true }).waitFor();
  await page.getByText("3 lines in 2 files").waitFor();
  await checkScreen(page, "search");
  world.write("web/notes.md", "One more ORDER\n");
  await page.getByText("4 lines in 3 files").waitFor();
  await page.getByRole("button", { name: "Match case" }).click();
  await page.getByText("3 lines in 2 files").waitFor();

  await page.getByRole("option", { name: /const total/ }).click();
  await page.waitForURL(/\/file\?path=web%3Asrc%2Fcart.js&line=2$/);
  await page.getByText("// <b>Shown</b> beside the cart.").waitFor();
  await checkScreen(page, "file");
  await page.goBack();
  await page.getByRole("button", { name: "Regular expression" }).click();
  await page.keyboard.type("(");
  await page
    .getByRole("alert")
    .getByText(/missing \)/)
    .waitFor();
});

test("a preview keeps to its session's scope", async (t) => {
  const { world } = createDirectionShop(t, FILES);
  const { id } = world.json(["-w", "shop", "session", "new"]);
  world.ok(["-w", "shop", "project", "add", world.repo("billing", { "rates.txt": "Nineteen percent\n" })]);
  world.symlink(world.write("private.txt", "Not for the page\n"), "api/link.txt");
  const page = await openPage(t, world, { view: "/file?path=billing:rates.txt" });
  await page.getByText("Nineteen percent").waitFor();
  for (const path of ["billing:rates.txt", world.path("billing/rates.txt"), "api:link.txt", "api:../private.txt"]) {
    await page.visit(`/file?${new URLSearchParams({ path, session: id })}`);
    await page.getByRole("main").getByRole("alert").waitFor();
    assert.doesNotMatch(await page.getByRole("main").innerText(), /Nineteen|Not for the page/, path);
  }
  await checkScreen(page, "file-refused");
  await page.visit(`/file?path=web:logo.png&session=${id}`);
  await page.getByText("This file is not text").waitFor();
});

test("a percent sign or a plus in a name or a query survives the address", async (t) => {
  const { world, open } = createDirectionShop(t, FILES);
  world.write(`${open("c++ #1 100%").api}/a%41.c`, 'printf("%02x", byte);\n');
  const page = await openPage(t, world, { view: "/search" });
  const main = page.getByRole("main");
  await main.getByLabel("Direction").selectOption("c++ #1 100%");
  await page.keyboard.type("%02x");
  await page.getByRole("option", { name: /printf/ }).click();
  await page.getByRole("heading", { name: "api:a%41.c" }).waitFor();
  await main.getByText("byte").waitFor();

  await page.getByRole("link", { name: "c++ #1 100%", exact: true }).click();
  await main.getByRole("link", { name: "1 uncommitted" }).click();
  await page.getByRole("navigation", { name: "Changed files" }).getByText("a%41.c").click();
  await page.reload();
  await page.getByRole("heading", { name: "c++ #1 100%", level: 1 }).waitFor();
  await main.getByText("byte").waitFor();
});
