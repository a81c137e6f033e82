"""A test file is left out only if nothing in it could lead to the code."""

import pytest

from auditor.act.test_runners import pytest as pytest_runner
from auditor.act.test_runners import vitest
from auditor.knockout.change.files import Files
from auditor.knockout.run.loaders import Loaders
from auditor.knockout.run.suite import Suite
from auditor.model.config import Check


def loaders_in(project, runner, files):
    for path, text in files.items():
        project.write(path, text)
    found = Files(project.root)
    return Loaders(found, Suite(found, runner), Check([runner.name]))


TEST = "tests/test_it.py"
REGISTRY = {TEST: "import app.other", "app/other.py": "ALL = {}"}
PYTHON = {
    "no import": (False, {TEST: "import os, pytest\nfrom app import other"}),
    "a word in a comment": (False, {TEST: "import json  # as in app.shop"}),
    "an import": (True, {TEST: "from app import shop"}),
    "in brackets, with CRLF and a BOM": (True, {TEST: "\ufefffrom app import (\r\n  other as a,  # x\r\n  shop,\r\n)"}),
    "in a function": (True, {TEST: "def test():\n    import os, app.shop as s"}),
    "through a module": (True, {TEST: "import app.other", "app/other.py": "from . import shop"}),
    "through its package": (True, {TEST: "import app.other", "app/__init__.py": "from .shop import price"}),
    "a star": (True, {TEST: "from app import *", "app/__init__.py": "__all__ = ['shop']"}),
    "a patch": (True, {TEST: "from unittest import mock\nmock.patch('app.shop.price')"}),
    "a fixture": (True, {TEST: "", "tests/conftest.py": "import app.shop"}),
    "a program": (True, {TEST: "import subprocess"}),
    "a shell": (True, {TEST: "import os\nos.system('make')"}),
    "a shell by another name": (True, {TEST: "from os import popen as sh"}),
    "a shell as a value": (True, {TEST: "import os\nrun = os.system"}),
    "its path": (True, {TEST: "open('app/shop.py')"}),
    "a helper that it shares": (False, {**REGISTRY, "app/shop.py": "from . import other\ndef price(): ..."}),
    **{
        f"a registry, by {line}": (True, {**REGISTRY, "app/shop.py": f"from .other import *\n{line}"})
        for line in ("ALL['a'] = price", "@register", "register(price)", "class Shop(Base):", "hooks.price = price")
    },
    "a registry that a third file fills": (
        True,
        {**REGISTRY, "app/boot.py": "from . import shop, other\nother.add(shop)"},
    ),
    "a dynamic import": (True, {TEST: "import app.other", "app/other.py": "__import__(NAME)"}),
    "importlib": (True, {TEST: "from importlib import util"}),
    "an unknown library": (True, {TEST: "import sphinx.application"}),
    "a plugin": (True, {TEST: "", "pyproject.toml": "[project.entry-points.pytest11]\nshop = 'app.shop'"}),
    "a plugin's flag": (True, {TEST: "", "pytest.ini": "[pytest]\naddopts = -p app.shop"}),
    "Django's settings": (True, {TEST: "", "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = site"}),
}


@pytest.mark.parametrize("way", PYTHON)
def test_python(project, way):
    may_load, files = PYTHON[way]
    package = {"app/__init__.py": "", "app/shop.py": "", "app/other.py": ""}
    assert loaders_in(project, pytest_runner.RUNNER, package | files).may_load(TEST, "app/shop.py") == may_load


SPEC = "test/it.test.ts"
JAVASCRIPT = {
    "no import": (False, {SPEC: 'import x from "react";\nimport fs from "node:fs";\nimport "../src/other";'}),
    "only a type": (False, {SPEC: 'import type { A } from "@acme/types";'}),
    "an import": (True, {SPEC: 'import {\r\n  price,\r\n} from "../src/shop.js";'}),
    "require": (True, {SPEC: "const shop = require('../src/shop');"}),
    "through an index": (True, {SPEC: 'import "../src";', "src/index.ts": 'export * from "./shop";'}),
    "a usual alias": (True, {SPEC: 'import { price } from "@/shop";'}),
    "another alias": (True, {SPEC: 'import { price } from "logic/shop";'}),
    "an alias of one word": (True, {SPEC: 'import { price } from "@till";'}),
    "a package of the project": (True, {SPEC: 'import { price } from "own/prices";'}),
    "built code": (True, {SPEC: 'import "../dist/bundle.js";'}),
    "a mock": (True, {SPEC: 'vi.mock("../src/shop");'}),
    "a set-up file": (True, {SPEC: "", "vitest.config.ts": 'x = ["./boot.ts"]', "boot.ts": 'import "./src/shop";'}),
    "a set-up file that is named like a config": (True, {SPEC: "", "vitest.setup.ts": 'import "logic/shop";'}),
    "shared modules": (True, {SPEC: "", "vitest.config.ts": "x = { isolate: false }"}),
    "a program": (True, {SPEC: 'import { execSync } from "node:child_process";'}),
    "a dynamic import": (True, {SPEC: "await import(`../src/${name}.ts`);"}),
    "a glob": (True, {SPEC: 'import.meta.glob("../src/*.ts");'}),
    "automatic imports": (True, {SPEC: "", "vite.config.ts": 'import Auto from "unplugin-auto-import/vite";'}),
}


@pytest.mark.parametrize("way", JAVASCRIPT)
def test_javascript(project, way):
    may_load, files = JAVASCRIPT[way]
    manifest = '{"name": "own", "main": "src/shop.ts", "dependencies": {"react": "19"}}'
    package = {"package.json": manifest, "src/shop.ts": "", "src/other.ts": ""}
    assert loaders_in(project, vitest.RUNNER, package | files).may_load(SPEC, "src/shop.ts") == may_load


def test_a_file_with_tests_may_be_run_whatever_its_name(project):
    files = {"shop.py": "", "other.py": "", "check_shop.py": "import shop\n\ndef test_price(): ..."}
    loaders = loaders_in(project, pytest_runner.RUNNER, files)
    assert loaders.unknown_tests_may_load(["shop.py"])
    assert not loaders.unknown_tests_may_load(["other.py"])
