// The packed tarball, installed in an empty project outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch, visit } from "./site.js";

const project = fs.mkdtempSync(join(tmpdir(), "lemmascope-"));
const browser = await launch();
after(async () => {
  await browser.close();
  fs.rmSync(project, { recursive: true });
});

const run = (command, parameters, cwd = project) =>
  execFileSync(command, parameters, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
const tool = (name) => resolve("node_modules/.bin", name);

function write(files) {
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(project, name)), { recursive: true });
    fs.writeFileSync(join(project, name), contents);
  }
}

function runInNode(source) {
  write({ "script.js": source });
  return JSON.parse(run(process.execPath, ["script.js"]));
}

// scripts/test has built what `prepack` would build.
const tarball = run("npm", ["pack", "--ignore-scripts", "--pack-destination", project], "web");
write({ "package.json": '{ "type": "module" }' });
run("npm", ["install", "--offline", "--no-audit", "--no-fund", `./${tarball}`]);
for (const name of ["minisearch", "cheerio", "lunr", "@types"]) {
  fs.symlinkSync(resolve("node_modules", name), join(project, "node_modules", name));
}

const LEMMAS = `(await load()).lemmatize("The mice went home").map((word) => word.lemma).join(" ")`;
const EXPECTED = "the mouse go home";

/** A page whose title becomes the lemmas from its own thread and from a worker. */
const pageFiles = (folder, address) => ({
  [`${folder}/index.html`]: '<!doctype html><script type="module" src="./main.js"></script>',
  [`${folder}/worker.js`]: `import { load } from "${address}";
    (async () => postMessage(${LEMMAS}))();`,
  [`${folder}/main.js`]: `import { load } from "${address}";
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = async ({ data }) => (document.title = ${LEMMAS} + " | " + data);`,
});

async function assertPageWorks(page) {
  await page.waitForFunction(() => document.title);
  assert.equal(await page.title(), `${EXPECTED} | ${EXPECTED}`);
}

test("Node imports it, and has English at once", () => {
  const source = `import { load } from "lemmascope"; console.log(JSON.stringify(${LEMMAS}));`;
  assert.equal(runInNode(source), EXPECTED);
});

test("a plain page and its worker use it, within 2 MB gzipped", async (t) => {
  write(pageFiles(".", "./node_modules/lemmascope/dist/api/index.js"));
  const { page, requests } = await visit(t, browser, { root: project, folder: "/blog/" });
  await assertPageWorks(page);
  assert.ok(!requests.some((path) => path.includes("webgpu")));
  const search = ["index", "diacritics", "minisearch", "lunr"].map(
    (name) => `node_modules/lemmascope/dist/api/search/${name}.js`,
  );
  const files = [...new Set(requests), ...search].filter((path) => path.includes("lemmascope"));
  const sizes = files.map((path) => gzipSync(fs.readFileSync(join(project, path))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert.ok(files.some((path) => path.endsWith(".wasm")) && total <= 2e6, `${total} bytes`);
});

test("Vite builds it", async (t) => {
  write(pageFiles("app", "lemmascope"));
  run(tool("vite"), ["build", "app", "--base", "./"]);
  const root = join(project, "app/dist");
  const { page, requests } = await visit(t, browser, { root, folder: "/blog/" });
  await assertPageWorks(page);
  assert.ok(!requests.some((path) => path.includes("webgpu")));
});

test("Vite's development server serves it", async (t) => {
  write(pageFiles(".", "lemmascope"));
  const { createServer } = await import("vite");
  const settings = { root: project, logLevel: "error", server: { host: "127.0.0.1" } };
  const server = await (await createServer(settings)).listen();
  t.after(() => server.close());
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(server.resolvedUrls.local[0], { timeout: 0 });
  page.setDefaultTimeout(300_000);
  await assertPageWorks(page);
});

test("TypeScript knows its types", () => {
  write({
    "use.ts": `import { load, type Word } from "lemmascope";
      import { withLemmas } from "lemmascope/minisearch";
      import { withLemmas as forLunr } from "lemmascope/lunr";
      import MiniSearch from "minisearch";
      import lunr from "lunr";
      const model = await load(undefined, { overrides: { geese: "goose" } });
      const words: Word[] = model.lemmatize("x");
      const Search = withLemmas(MiniSearch, model, { foldDiacritics: true });
      const score: number = new Search({ fields: ["text"] }).search("x")[0].score;
      const reference: string = forLunr(lunr, model).build(() => {}).search("x")[0].ref;
      // @ts-expect-error
      model.lemmatize(7);`,
  });
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  assert.equal(run(tool("tsc"), [...options, "use.ts"]), "");
});

test("the recipe turns a folder of HTML into an index", () => {
  write({
    "site/a mouse.html": "<title>Pets</title><p>A <b>m</b>ouse\nslept</p><p>here<br>now</p>",
    "site/old/CAFE.HTM": Buffer.from('<meta charset="latin1"><p>Caf\xe9s for mice', "latin1"),
    "site/other.html":
      '<meta name=robots content="max-image-preview:none"><nav>mice</nav><script>mice</script><p>Crème',
    "site/draft.html": '<meta name="ROBOTS" content="noindex"><p>mice',
    "site/notes.txt": "mice",
  });
  const recipe = (folder) =>
    run(process.execPath, ["node_modules/lemmascope/examples/build-index.js", folder, "i.json"]);
  assert.equal(recipe("site"), "Indexed 3 pages into i.json");
  const found = runInNode(`import fs from "node:fs";
    import MiniSearch from "minisearch";
    import { load } from "lemmascope";
    import { withLemmas } from "lemmascope/minisearch";
    const Search = withLemmas(MiniSearch, await load());
    const index = Search.loadJSON(fs.readFileSync("i.json", "utf8"), { fields: ["title", "text"] });
    const find = (query) => index.search(query).map(({ id }) => id).sort().join(" ");
    console.log(JSON.stringify(["mice", "sleep", "now", "pet", "cafés", "crème"].map(find)));`);
  const [first, second] = ["a%20mouse.html", "old/CAFE.HTM"];
  assert.deepEqual(found, [`${first} ${second}`, first, first, first, second, "other.html"]);
  assert.throws(() => recipe("absent"), /error: .*no such file.*absent/);
});
