"""Runs the test functions of a sample project, and writes a JUnit report. For stories in which any runner will do."""

import os
import sys

sys.path.insert(0, "")
cases = ""
for file in sorted(os.listdir("tests")):
    module = f"tests.{file.removesuffix('.py')}"
    __import__(module)
    for name, test in vars(sys.modules[module]).items():
        if name.startswith("test_"):
            try:
                test()
                failure = ""
            except AssertionError:
                failure = "<failure/>"
            cases += f'<testcase classname="{module}" name="{name}">{failure}</testcase>'
with open(sys.argv[1], "w") as report:
    report.write(f"<testsuite>{cases}</testsuite>")
sys.exit("<failure/>" in cases)
