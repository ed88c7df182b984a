// Retakes the README's picture from the built site: npm run screenshot

import { test } from "node:test";
import { answered, launch, visit } from "./site.js";

test("docs/screenshot.png", async (t) => {
  const browser = await launch({ webgpu: true });
  const { page } = await visit(t, browser, { viewport: { width: 1240, height: 900 } });
  t.after(() => browser.close());
  await answered(page);
  await page.locator(".symbols button").nth(6).click();
  await page.locator("[data-row='6'] > [data-column='7']").first().hover();
  const { y, height } = await page.evaluate(() => {
    const { top, height } = document.querySelector("#steps").getBoundingClientRect();
    return { y: top + scrollY, height };
  });
  const clip = { x: 0, y: 0, width: 1240, height: y + height + 20 };
  await page.screenshot({ path: "docs/screenshot.png", fullPage: true, clip });
});
