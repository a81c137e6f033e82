// The runner's side of the talk that warm_process.py describes.
const fs = require("node:fs");
const path = require("node:path");

// Kept now, before a test can put spies on them.
const { openSync, read, readFileSync, writeSync } = fs;
const { parse, stringify } = JSON;
const exit = process.exit.bind(process);

/** Whether the project's code has run in the runner itself, which would keep it for the next run. */
function hasRunOurSwitches() {
  return Symbol.for("auditor.hasReadThePlan") in globalThis;
}

function refuse(why) {
  writeSync(2, `This runner cannot stay warm: ${why}.\n`);
  exit(1);
}

/** `run` takes a request, and gives `exit_code` and `is_spent`. */
async function serve(run) {
  if (hasRunOurSwitches()) refuse("its settings load the code under test");
  const requests = openSync(path.join(__dirname, "requests"), "r");
  const replies = openSync(path.join(__dirname, "replies"), "w");
  const isAsked = () => new Promise((done) => read(requests, Buffer.alloc(1), 0, 1, null, (_, count) => done(count)));
  writeSync(replies, stringify({ pid: process.pid }) + "\n");
  while (await isAsked()) {
    const reply = await run(parse(readFileSync(path.join(__dirname, "request.json"), "utf8")));
    reply.is_spent = reply.is_spent || hasRunOurSwitches();
    writeSync(replies, stringify(reply) + "\n");
  }
  exit(0);
}

module.exports = { refuse, serve };
