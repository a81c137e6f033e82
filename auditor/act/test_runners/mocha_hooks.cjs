// Runs inside the project's mocha. It keeps the wanted tests, and tells our probes which test is running.
const path = require("path");
const wanted = require("./mocha_selection.json");

const RUNNING_TEST = Symbol.for("auditor.runningTest");

// A test may run from a build of its file, which has another folder and another ending.
const stemOf = (file) => path.parse(file).name;
const wantedStems = new Set(wanted.files.map(stemOf));

function isWanted(test) {
  const isInWantedFile = wantedStems.size === 0 || !test.file || wantedStems.has(stemOf(test.file));
  const title = test.fullTitle().trim();
  return isInWantedFile && (wanted.titles.length === 0 || wanted.titles.some((ending) => title.endsWith(ending)));
}

function narrow(suite) {
  suite.bail(false);
  suite.tests = suite.tests.filter(isWanted);
  suite.suites.forEach(narrow);
}

exports.mochaHooks = {
  beforeAll() {
    narrow(this.test.parent);
  },
  beforeEach() {
    globalThis[RUNNING_TEST] = { file: this.currentTest.file || "", title: this.currentTest.fullTitle() };
  },
  afterEach() {
    globalThis[RUNNING_TEST] = undefined;
  },
};
