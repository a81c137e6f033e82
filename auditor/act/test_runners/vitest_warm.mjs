// A reporter that keeps vitest waiting for requests. Each test file still gets a new worker, as it would in any run.
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const { refuse, serve } = createRequire(import.meta.url)("./warm_requests.cjs");

const pathOf = (specification) => specification.moduleId ?? specification[1];

function whyRunsWouldShareState({ config }) {
  if (config.globalSetup?.length) return "it has a global set-up";
  if (config.browser?.enabled || config.typecheck?.enabled) return "it runs a browser or a type checker";
  const isolates = config.isolate !== false && config.poolOptions?.[config.pool]?.isolate !== false;
  return isolates && ["forks", "threads"].includes(config.pool) ? null : "its workers are used again";
}

/** Vite keeps what it made of each file, and watches none in a single run. */
class ChangedFiles {
  constructor(projects) {
    this.graphs = projects.flatMap((project) => {
      const vite = project.vite ?? project.server;
      return Object.values(vite.environments ?? { vite }).map((environment) => environment.moduleGraph);
    });
    this.stamps = new Map();
  }

  static stampOf(file) {
    const status = file.includes("\0") ? undefined : statSync(file, { throwIfNoEntry: false });
    return `${status?.ino} ${status?.ctimeMs} ${status?.mtimeMs} ${status?.size}`;
  }

  /** Makes Vite forget each file that has changed since the last call. */
  forget() {
    for (const file of new Set(this.graphs.flatMap((graph) => [...graph.fileToModulesMap.keys()]))) {
      const stamp = ChangedFiles.stampOf(file);
      if (this.stamps.has(file) && this.stamps.get(file) !== stamp) {
        this.graphs.forEach((graph) => graph.onFileChange(file));
      }
      this.stamps.set(file, stamp);
    }
  }
}

function wantedAmong(specifications, request) {
  const files = new Set(request.files.map((file) => resolve(file)));
  const leftOut = new Set(request.left_out.map((file) => resolve(file)));
  return specifications.filter((one) => !leftOut.has(pathOf(one)) && (!files.size || files.has(pathOf(one))));
}

export default class WarmVitest {
  onInit(vitest) {
    if (typeof vitest.runFiles !== "function") refuse("this version is not known");
    const why = [vitest, ...vitest.projects].map(whyRunsWouldShareState).find(Boolean);
    if (why) refuse(why);
    process.env.TMPDIR = process.env.AUDITOR_TMPDIR_OF_TESTS;
    const runFiles = vitest.runFiles.bind(vitest);
    const changedFiles = new ChangedFiles(vitest.projects);
    const ownPattern = vitest.config.testNamePattern;

    const run = async (specifications, request) => {
      changedFiles.forget();
      vitest.state.filesMap.clear();
      vitest.configOverride.testNamePattern = ownPattern ?? (request.titles ? new RegExp(request.titles) : undefined);
      process.exitCode = 0;
      for (const reporter of vitest.reporters) {
        if (reporter !== this) await reporter.onInit?.(vitest); // it opens its report anew
      }
      await runFiles(wantedAmong(specifications, request), true);
      changedFiles.forget();
      return { exit_code: process.exitCode, is_spent: false };
    };
    // vitest calls this next, with all the test files of the check.
    vitest.runFiles = (specifications) => serve((request) => run(specifications, request));
  }
}
