import json

import jsonschema
import pytest
from sample import REPOSITORY

from auditor.cli.schema import SHAPES


def validate(name, value):
    schema = json.loads((REPOSITORY / f"docs/schemas/{name}.json").read_text())
    for shape in (schema, *schema["$defs"].values()):
        if "properties" in shape:  # stricter than what is published, so that no field goes undescribed
            shape["additionalProperties"] = False
    jsonschema.validate(value, schema)


@pytest.mark.parametrize("name", SHAPES)
def test_the_published_schema_is_the_one_that_the_models_give(folder, name):
    assert folder.cli("schema", name).stdout == (REPOSITORY / f"docs/schemas/{name}.json").read_text()


def test_all_that_is_written_fits_the_schemas(project):
    project.tasks("- [x] T0 Old", "- [ ] T1 A (test: test_add) (file: calc.py) a/b.py", "- [ ] T2 B", "- [ ] T3 B")
    project.cli("init")
    project.with_pytest()
    project.write("specs/login/spec.md", "lockout")
    project.commit()
    steps = ["record T1 --stage load", "record T1 --done --reply calc.py", "handoff T1 --query lockout"]
    for args in [*steps, "run tests --task T2", "finish T1 T2", "finish T3 --skip later"]:
        assert project.cli(*args.split()).returncode == 0
    assert len({entry["event"] for entry in project.entries()}) == 7
    for entry in project.entries():
        validate("log", entry)
    validate("report", project.json("audit"))
