// Serves a folder: node serve.js FOLDER ADDRESS [PORT]. trunk's own server would rebuild the site
// whenever a file changes, outside the lock that keeps checkouts apart.

import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import sirv from "sirv";

const [folder, address, chosenPort] = process.argv.slice(2);
const isShared = address === "0.0.0.0";
let port = Number(chosenPort || 8080);

// In `dev` mode sirv looks at the disk on each request, so a new build is served at once.
const server = createServer(sirv(folder, { dev: true, etag: true }));

server.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
  if (error.code === "EADDRINUSE" && !chosenPort) {
    server.listen(++port, address);
  } else {
    console.error(`error: cannot serve on port ${port}: ${error.message}`);
    process.exitCode = 1;
  }
});

server.listen(port, address, () => {
  console.log(`\nLemmascope is at http://localhost:${port}/`);
  for (const card of isShared ? Object.values(networkInterfaces()).flat() : []) {
    if (card?.family === "IPv4" && !card.internal) {
      console.log(
        `On this network: http://${card.address}:${port}/ (CPU only: WebGPU needs HTTPS)`,
      );
    }
  }
  console.log("Press Ctrl+C to stop.");
});
