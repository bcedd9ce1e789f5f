// Runs the module off the page's thread.
//
// A worker gets no message while it computes, and a plain host allows no shared memory. So each
// line comes with a bell: a blob's URL, which the sender revokes before its next line. A search
// tries that URL now and then, and pauses when it has gone.

import { instantiate } from "./wasm.js";

/** @type {Awaited<ReturnType<typeof instantiate>>} */
let engine;
let bell = "";

/** @param {string} bell */
function hasRung(bell) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", bell, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

// Work goes to the back of the queue, behind any lines that have already come.
const { port1: due, port2: schedule } = new MessageChannel();
due.onmessage = () => engine.work();

self.onmessage = ({ data }) => {
  if (data.module) {
    if (hasRung(URL.createObjectURL(new Blob()))) throw new Error("the Content-Security-Policy must allow blob: in connect-src");
    const ready = instantiate(data.module, (line) => self.postMessage(line), () => bell !== "" && hasRung(bell));
    ready.then((instance) => {
      engine = instance;
      self.postMessage("ready");
    }, reportError);
  } else if (data.request) {
    engine.ask(data.request, data.file);
  } else {
    bell = data.bell;
    engine.hear(data.line);
    schedule.postMessage(null);
  }
};
