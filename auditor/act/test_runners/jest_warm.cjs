// Node loads this before any program of the check. In jest itself, it waits for requests and makes a run for each.
// Each test file gets a new context and its own modules, as it would in any run. Only Node's own modules are shared.
const { realpathSync } = require("node:fs");
const Module = require("node:module");
const { resolve } = require("node:path");
const { refuse, serve } = require("./warm_requests.cjs");

const FLAG = "--auditor-warm";
const SHARED = ["child_process", "crypto", "dns", "fs", "fs/promises", "http", "https", "net", "os", "path", "util"];
const MOST_HEAP_BYTES = 1024 ** 3; // jest loses some memory with each test file

let leftOut = new Set();

/** As jest's `filter`. Before version 30 it takes objects, and since then paths. Each ignores the other sort. */
module.exports = (paths) => ({ filtered: paths.filter((test) => !leftOut.has(test)).flatMap((test) => [test, { test }]) });

function hasMocksOfSharedModules() {
  const properties = SHARED.flatMap((name) => Object.values(Object.getOwnPropertyDescriptors(require(name))));
  return properties.some(({ value }) => typeof value === "function" && (value._isMockFunction || value.isSinonProxy));
}

/** Such as a server, which would keep its port. */
function openResources() {
  return process.getActiveResourcesInfo().filter((kind) => /TCP|UDP|Process|FSEvent|MessagePort/.test(kind));
}

function waitForRequests(program, ownArguments) {
  process.env.NODE_ENV ??= "test";
  const jest = Module.createRequire(program)("..");
  if (!jest.buildArgv) refuse("this version is too old");
  const folder = process.cwd();
  return serve(async (request) => {
    const argv = await jest.buildArgv([...ownArguments, ...request.arguments]);
    leftOut = new Set(request.left_out.map((file) => resolve(file)));
    if (leftOut.size) argv.filter ??= __filename;
    const { results, globalConfig } = await jest.runCLI(argv, argv.projects ?? [folder]);
    const hasLeftSomething = hasMocksOfSharedModules() || openResources().length > 0 || process.cwd() !== folder;
    return {
      exit_code: results.success ? 0 : globalConfig.testFailureExitCode,
      is_spent: hasLeftSomething || process.memoryUsage().heapUsed > MOST_HEAP_BYTES,
    };
  });
}

if (process.argv.includes(FLAG)) {
  const program = realpathSync(process.argv[1]);
  if (/\/jest(-cli)?\/bin\/jest\.js$/.test(program)) {
    process.argv = process.argv.filter((word) => word !== FLAG);
    Module.runMain = () => waitForRequests(program, process.argv.slice(2));
  }
}
