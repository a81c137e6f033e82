"""The code that a file with switches carries. It imports nothing, so it works wherever the file ends up."""

import json
from pathlib import Path

# All of it is hoisted, so it can stand at the end of the file and still serve an import cycle. It reaches globals
# through `globalThis`, as the file may have a `Map` or a `process` of its own.
_CODE = """
;var SWITCH_state;
function SWITCH(number, isFile) {
  try {
    const state = SWITCH_state || (SWITCH_state = SWITCH_start());
    const key = isFile ? "" : SWITCH_key(state);
    const reached = state.reached[key] || (state.reached[key] = {});
    if (!reached[number]) {
      reached[number] = true;
      const caller = isFile ? null : SWITCH_caller(state, number);
      const file = state.open(FOLDER + "/reached.jsonl", "a");
      state.write(file, state.stringify([number, key, false, caller]) + "\\n");
      state.close(file);
    }
    return state.on[number] === true;
  } catch (error) {
    return false;
  }
}
function SWITCH_start() {
  const { JSON, Object, Symbol, process } = globalThis;
  const shared = Symbol.for(FOLDER);
  if (globalThis[shared]) return globalThis[shared];
  const name = ["node", "fs"].join(":"); // so that no bundler looks for it
  const fs = process && process.getBuiltinModule ? process.getBuiltinModule(name) : require(name);
  const plan = JSON.parse(fs.readFileSync(FOLDER + "/plan.json", "utf8"));
  const state = {
    // Kept now, before a test can put spies on them.
    open: fs.openSync, write: fs.writeSync, close: fs.closeSync, stringify: JSON.stringify,
    on: {}, reached: {}, numbers: {},
    jest: Object.getOwnPropertySymbols(globalThis).find((symbol) => symbol.description === "JEST_STATE_SYMBOL"),
  };
  plan.forEach((number) => { state.on[number] = true; });
  Object.defineProperty(globalThis, shared, { value: state, configurable: true });
  globalThis[Symbol.for("auditor.hasReadThePlan")] = true; // a warm runner must know that it would go stale
  return state;
}
function SWITCH_caller(state, number) {
  const { Error } = globalThis;
  const prepare = Error.prepareStackTrace;
  try {
    Error.prepareStackTrace = (error, frames) => frames;
    // Above this function and the switch. One with no name cannot be told from the others of its file.
    const frames = new Error().stack.slice(2);
    const places = frames.map((at) => at.getFunctionName() && at.getFunctionName() + at.getFileName());
    if (places[0]) state.numbers[places[0]] = number;
    return state.numbers[places.slice(1).find((place) => place && state.numbers[place] !== undefined)];
  } catch (error) {
    return null;
  } finally {
    Error.prepareStackTrace = prepare;
  }
}
function SWITCH_spelt(path, title) {
  return path.split("/").pop() + "::" + title.split(/\\s+/).filter((word) => word && word !== ">").join(" ");
}
function SWITCH_key(state) {
  const mocha = globalThis[globalThis.Symbol.for("auditor.runningTest")];
  if (mocha) return SWITCH_spelt(mocha.file, mocha.title);
  const vitest = globalThis.__vitest_worker__;
  const jest = state.jest && globalThis[state.jest];
  const test = vitest ? vitest.current : jest && jest.currentlyRunningTest;
  if (!test || test.concurrent || test.type !== "test") return "";
  if (test === state.test) return state.key;
  const titles = [];
  let path;
  if (vitest) {
    for (let task = test; task && !task.filepath; task = task.suite) titles.unshift(task.name);
    path = test.file.filepath;
  } else {
    for (let block = test; block.parent; block = block.parent) titles.unshift(block.name);
    path = globalThis[globalThis.Symbol.for("$$jest-matchers-object")].state.testPath;
  }
  state.key = SWITCH_spelt(path, titles.join(" "));
  state.test = test;
  return state.key;
}
"""
_BLANK = """
;function SWITCH_blank() {
  const { Promise, Proxy, Symbol } = globalThis;
  // What would make a runner take it for a promise, a matcher, a mock or an element.
  const absent = /^(then|asymmetricMatch|toJSON|nodeType|tagName|_isMockFunction|\\$\\$typeof|@@.*)$/;
  // There is only one, or a test that compares a function with itself would seem to notice it.
  if (SWITCH_blank.made) return SWITCH_blank.made;
  SWITCH_blank.made = new Proxy(function blank() {}.bind(null), {
    get(target, name) {
      if (name === Symbol.iterator) return () => [][Symbol.iterator]();
      if (name === Symbol.asyncIterator) return () => ({ next: () => Promise.resolve({ done: true }) });
      if (name === Symbol.toPrimitive || name === "toString") return () => "[blank]";
      if (name === "constructor") return target.constructor;
      return typeof name === "symbol" || absent.test(name) ? undefined : SWITCH_blank();
    },
    set: () => true,
    apply: () => SWITCH_blank(),
    construct: () => SWITCH_blank(),
  });
  return SWITCH_blank.made;
}
"""


def switch_name(file_number: int) -> str:
    """Each file has its own, since scripts that are not modules share one scope."""
    return f"__auditor{file_number}"


def blank_maker(switch: str) -> bytes:
    return _BLANK.replace("SWITCH", switch).encode()


def runtime(switch: str, control: Path) -> bytes:
    code = _CODE.replace("SWITCH", switch).replace("FOLDER", json.dumps(str(control.absolute())))
    return code.encode() + blank_maker(switch)
