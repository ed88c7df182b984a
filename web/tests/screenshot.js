// Retakes the README's picture from the built site: npm run screenshot

import { test } from "node:test";
import { answered, launch, visit } from "./site.js";

test("docs/screenshot.png", async (t) => {
  const browser = await launch({ webgpu: true });
  const { page } = await visit(t, browser, { viewport: { width: 1240, height: 900 } });
  t.after(() => browser.close());
  await answered(page);
  await page.waitForSelector("figure");
  const { y, height } = await page.locator("#detail").boundingBox();
  const clip = { x: 0, y: 0, width: 1240, height: y + height + 20 };
  await page.screenshot({ path: "docs/screenshot.png", fullPage: true, clip });
});
