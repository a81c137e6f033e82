"""One small project for each runner and package manager. In each, T1 has a test and T2 has none."""

import json
from typing import NamedTuple

TASKS = "- [x] T1 Add `double()`\n- [x] T2 Add `triple()`\n"


class Project(NamedTuple):
    install: list[str]  # shell commands
    base: dict[str, str]
    work: dict[str, str]
    starts: str  # how the check must start
    tasks: str = TASKS


def _package(script: str, needs: str, **more: object) -> dict[str, str]:
    versions = dict(name.rsplit("@", 1) if "@" in name[1:] else (name, "*") for name in needs.split())
    manifest = {"name": "shop", "private": True, "scripts": {"test": script}, "devDependencies": versions, **more}
    return {"package.json": json.dumps(manifest)}


_COMMON_JS = "exports.double = (n) => n * 2;\nexports.triple = (n) => n * 3;\n"
_MODULE = "export const double = (n) => n * 2;\nexport const triple = (n) => n * 3;\n"
_DOUBLES = 'test("doubles", () => { expect(double(2)).toBe(4); });\n'
_JEST = {"src/shop.js": _COMMON_JS, "src/shop.test.js": 'const { double } = require("./shop");\n' + _DOUBLES}
_IMPORTING_TEST = 'import { double } from "./shop";\n' + _DOUBLES
_TYPED = {"src/shop.ts": _MODULE.replace("(n)", "(n: number): number"), "src/shop.test.ts": _IMPORTING_TEST}
_VITEST = {"src/shop.js": _MODULE, "src/shop.test.js": 'import { test, expect } from "vitest";\n' + _IMPORTING_TEST}
_MOCHA = {
    "src/shop.js": _COMMON_JS,
    "test/shop.js": 'const assert = require("assert");\nconst { double } = require("../src/shop");\n'
    'describe("shop", () => { it("doubles", () => { assert.equal(double(2), 4); }); });\n',
}
_COMPONENT_TASKS = "- [x] T1 Add `Double`\n- [x] T2 Add `Triple`\n"
_REACT = {
    "src/Double.js": "export default function Double({ n }) {\n  return <p>{n * 2}</p>;\n}\n",
    "src/Triple.js": "export default function Triple({ n }) {\n  return <p>{n * 3}</p>;\n}\n",
    "src/Double.test.js": 'import { render } from "@testing-library/react";\nimport Double from "./Double";\n'
    'test("doubles", () => { expect(render(<Double n={2} />).container.textContent).toBe("4"); });\n',
}
_NEXT_CONFIG = 'module.exports = require("next/jest")({ dir: "./" })({ testEnvironment: "jsdom" });\n'
_TESTING_REACT = "react react-dom @testing-library/react @testing-library/dom"

_CODE = "def double(n):\n    return n * 2\n\n\ndef triple(n):\n    return n * 3\n"
_PYTEST = {"shop.py": _CODE, "test_shop.py": "import shop\n\ndef test_double():\n    assert shop.double(2) == 4\n"}
_CASE = "class ShopTests(TestCase):\n    def test_double(self):\n        self.assertEqual(double(2), 4)\n"
_VENV = "python3 -m venv .venv"
_PYPROJECT = '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.11"\ndependencies = ["pytest"]\n'
_NPM = "npm install --no-audit --no-fund"

PROJECTS = {
    "jest": Project([_NPM], _package("jest", "jest"), _JEST, "npm test"),
    "jest --watch": Project([_NPM], _package("jest --watch", "jest@29"), _JEST, "npm test"),
    "ts-jest": Project(
        [_NPM],
        _package("jest", "jest ts-jest typescript@5 @types/jest", jest={"preset": "ts-jest"}),
        _TYPED,
        "npm test",
    ),
    "next/jest": Project(
        [_NPM],
        _package("jest", f"next@15 jest jest-environment-jsdom {_TESTING_REACT}")
        | {"jest.config.js": _NEXT_CONFIG, "pages/index.js": "export default function Home() { return null; }\n"},
        _REACT,
        "npm test",
        _COMPONENT_TASKS,
    ),
    "react-scripts": Project(
        [_NPM],
        _package("react-scripts test", f"react-scripts@5 {_TESTING_REACT}"),
        _REACT,
        "npm test",
        _COMPONENT_TASKS,
    ),
    "mocha": Project([_NPM], _package("mocha --bail", "mocha"), _MOCHA, "npm test"),
    "mocha 10": Project([_NPM], _package("mocha 'test/*.js'", "mocha@10"), _MOCHA, "npm test"),
    "pnpm": Project(["pnpm install"], _package("vitest --run", "vitest@4", type="module"), _VITEST, "pnpm run test"),
    "yarn 1": Project(["yarn install --ignore-engines"], _package("jest", "jest"), _JEST, "yarn run test"),
    "yarn 4": Project(["yarn install"], _package("jest", "jest@29") | {"yarn.lock": ""}, _JEST, "yarn run test"),
    "unittest": Project(
        [_VENV],
        {},
        {"shop.py": _CODE, "tests/test_shop.py": f"from unittest import TestCase\nfrom shop import double\n\n{_CASE}"},
        ".venv/bin/python -m unittest",
    ),
    "django": Project(
        [_VENV, ".venv/bin/pip install django", ".venv/bin/django-admin startproject store ."],
        {"requirements.txt": "django\n", "shop/__init__.py": ""},
        {
            "shop/sums.py": _CODE,
            "shop/tests.py": f"from django.test import TestCase\nfrom .sums import double\n\n{_CASE}",
        },
        ".venv/bin/python manage.py test",
    ),
    "doctest": Project(
        [_VENV, ".venv/bin/pip install pytest"],
        {"pytest.ini": "[pytest]\naddopts = --doctest-modules\n"},
        {"shop.py": _CODE.replace(":\n", ':\n    """\n    >>> double(2)\n    4\n    """\n', 1)},
        ".venv/bin/python -m pytest",
    ),
    "uv": Project(["uv sync"], {"pyproject.toml": _PYPROJECT}, _PYTEST, "uv run"),
    "poetry": Project(
        ["poetry install"],
        {"pyproject.toml": _PYPROJECT + "[tool.poetry]\npackage-mode = false\n"},
        _PYTEST,
        "poetry run",
    ),
}
