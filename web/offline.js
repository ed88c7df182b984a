// The service worker. It asks the network first, so a new deployment shows at the next load, and
// answers from its copies when there is no network. The build puts `BUILD` in front of this file.

/* global BUILD */

/**
 * @typedef {Event & { request: Request, data: string, waitUntil(work: Promise<unknown>): void,
 *   respondWith(response: Promise<Response>): void }} WorkerEvent
 */

const worker = /** @type {any} */ (globalThis);
/** @type {{ version: string, files: string[] }} The files are those that every visit needs. */
// @ts-expect-error The build defines it.
const { version, files } = BUILD;
/** @type {string} Several sites can share one origin, and so its caches. */
const scope = worker.registration.scope;
const CODE = `${scope} code ${version}`;
/** A model opens in every later release, so its copy outlives a deployment. */
const MODELS = `${scope} models`;
const PATIENCE_MILLISECONDS = 5000;

/** @param {string} address */
const isModel = (address) => address.endsWith(".safetensors");

/** @param {string} address */
function keyOf(address) {
  const { origin, pathname } = new URL(address);
  return origin + pathname.replace(/\/index\.html$/, "/");
}

/**
 * @param {Request} request
 * @param {WorkerEvent} event
 */
async function fetchAndKeep(request, event) {
  const response = await fetch(request, { cache: "no-cache" });
  const key = keyOf(request.url);
  // Many hosts answer for a missing file with their front page.
  const isPage = response.headers.get("content-type")?.startsWith("text/html");
  if (response.status === 200 && (!isPage || key.endsWith("/"))) {
    const copy = response.clone();
    event.waitUntil(
      caches.open(isModel(key) ? MODELS : CODE).then((cache) => cache.put(key, copy)),
    );
  }
  return response;
}

/**
 * The network's answer, or a copy if the network fails or keeps the visitor waiting.
 * @param {WorkerEvent} event
 * @returns {Promise<Response>}
 */
async function answer(event) {
  const fresh = fetchAndKeep(event.request, event).catch(() => Response.error());
  event.waitUntil(fresh);
  /** @type {Promise<undefined>} */
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS));
  const response = await Promise.race([fresh, late]);
  if (response && response.type !== "error" && response.status < 500) return response;
  return (await caches.match(keyOf(event.request.url), { ignoreVary: true })) ?? fresh;
}

/** @type {Record<string, (event: WorkerEvent) => void>} */
const listeners = {
  install(event) {
    const requests = files.map((file) => new Request(scope + file, { cache: "no-cache" }));
    event.waitUntil(
      caches
        .open(CODE)
        .then((cache) => cache.addAll(requests))
        .then(() => worker.skipWaiting()),
    );
  },
  activate(event) {
    const dropOld = async () => {
      for (const name of await caches.keys()) {
        if (name.startsWith(`${scope} code `) && name !== CODE) await caches.delete(name);
      }
      await worker.clients.claim();
    };
    event.waitUntil(dropOld());
  },
  /** The page names its model, which it may have fetched before this worker ran. */
  message(event) {
    const keep = async () => {
      if (!(await caches.match(keyOf(event.data))))
        await fetchAndKeep(new Request(event.data), event);
    };
    event.waitUntil(keep());
  },
  fetch(event) {
    const { request } = event;
    if (request.method !== "GET" || !request.url.startsWith(scope)) return;
    event.respondWith(answer(event));
  },
};

for (const [type, listener] of Object.entries(listeners)) worker.addEventListener(type, listener);
