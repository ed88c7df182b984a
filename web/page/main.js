// Starts the page's interface, which is the crate in web/ui, and keeps a copy for use offline.

import { messageOf } from "../api/files.js";

try {
  const page = await import(new URL("../wasm/lemmascope-page.js", import.meta.url).href);
  await page.default();
} catch (error) {
  const advice = "The page cannot start. Reload it, or try a newer browser.";
  document.querySelector("#loading")?.replaceChildren(`${advice} The cause: ${messageOf(error)}`);
}

// Browsers have service workers only on HTTPS and localhost, and may refuse one in a private window.
navigator.serviceWorker?.register(new URL("../offline.js", import.meta.url)).catch(console.warn);
