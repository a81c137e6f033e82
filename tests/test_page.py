"""The HTML page, in a real Chromium."""

import re
import runpy
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from sample import LIST, REPOSITORY
from test_prove_commands import DOUBLE, branch, tick, write_double

pytestmark = pytest.mark.slow

DEMO = runpy.run_path(str(REPOSITORY / "docs/demo.py"))
# The least contrast between any text and what is behind it, as WCAG reckons it.
LEAST_CONTRAST = """() => {
  const channels = colour => colour.match(/[\\d.]+/g).map(Number);
  const light = colour => channels(colour).slice(0, 3)
    .map(value => value / 255)
    .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
    .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0.05);
  const ground = node => {
    const colour = getComputedStyle(node).backgroundColor;
    return channels(colour)[3] === 0 ? ground(node.parentElement) : colour;
  };
  const withText = [...document.querySelectorAll("body *")]
    .filter(node => [...node.childNodes].some(child => child.nodeType === 3 && child.data.trim()));
  const ratios = withText.map(node => light(getComputedStyle(node).color) / light(ground(node)));
  return Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio)));
}"""
LINKS_THAT_LEAD_NOWHERE = """() =>
  [...document.links].map(link => link.getAttribute("href")).filter(href => !document.getElementById(href.slice(1)))"""


@pytest.fixture
def chromium():
    """It is started for each test, since its driver is a child process that other tests would trip over."""
    program = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def opened(chromium, tmp_path):
    def open_page_of(project, *command, width=1000, scheme="light"):
        file = tmp_path / "page.html"
        project.cli(*(command or ["prove"]), f"--output=html={file}")
        tab = chromium.new_page(viewport={"width": width, "height": 600}, color_scheme=scheme, offline=True)
        requests = []
        errors = []
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("console", lambda message: errors.append(message.text))
        tab.goto(file.as_uri())
        assert requests == [file.as_uri()]
        assert errors == []
        assert tab.evaluate(LINKS_THAT_LEAD_NOWHERE) == []
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
        return tab

    return open_page_of


@pytest.fixture
def ledger(project):
    for path, text in DEMO["MAIN"].items():
        project.write(path, text)
    project.with_pytest()
    project.commit()
    project.git("checkout", "-qb", "agent")
    for path, text in DEMO["BRANCH"].items():
        project.write(path, text)
    return project


def task(tab, task_id):
    return tab.locator(".task", has=tab.locator("> summary", has_text=f"{task_id} "))


def lines(part, mark):
    return [text.strip() for text in part.locator(f".line.{mark} code").all_text_contents()]


def test_one_click_leads_from_a_doubtful_task_to_its_line(ledger, opened):
    tab = opened(ledger)
    line = task(tab, "T003").locator(".pinned")
    expect(line).not_to_be_in_viewport()
    tab.locator("#first").get_by_role("link", name="T003").click()
    expect(line).to_be_in_viewport()
    expect(line.locator(".line")).to_contain_text("For now, simulate the bank")
    expect(line.locator(".pin")).to_contain_text("doubtful")


def test_each_task_has_its_own_lines_and_last_comes_what_no_task_asked_for(ledger, opened):
    tab = opened(ledger)
    assert lines(task(tab, "T001"), "caught") == ["return round(amount * 100)"]
    assert lines(task(tab, "T001"), "removed") == ["return int(amount * 100)"]
    assert "tests/test_ledger.py::test_rounding" in task(tab, "T001").text_content()
    assert "assert to_cents(19.99) == 1999" in lines(task(tab, "T001"), "new")
    assert lines(task(tab, "T002"), "caught")[0].startswith("def parse_rules")
    assert lines(task(tab, "T002"), "missed")[0].startswith("def category_of")
    assert not any(line.startswith("#") for line in lines(task(tab, "T003"), "caught"))
    assert lines(task(tab, "T004"), "caught") == []
    last = tab.locator("main > section").last
    expect(last.locator("h2")).to_have_text("Code that no task asked for")
    assert last.locator(".file > summary .place").all_text_contents() == ["ledger/cleanup.py"]


def test_a_keyboard_is_enough(ledger, opened):
    tab = opened(ledger)
    for _ in range(40):
        tab.keyboard.press("Tab")
        if "T003" in tab.evaluate("document.activeElement.textContent"):
            break
    assert tab.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    tab.keyboard.press("Enter")
    expect(task(tab, "T003").locator(".pinned")).to_be_focused()
    for _ in range(40):
        tab.keyboard.press("Tab")
        if "T001" in tab.evaluate("document.activeElement.textContent"):
            break
    code = task(tab, "T001").locator(".line.caught")
    expect(code).to_be_hidden()
    tab.keyboard.press("Enter")
    expect(code).to_be_visible()


@pytest.mark.parametrize(("scheme", "ground"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(14, 18, 23)")])
def test_it_can_be_read_on_a_phone_in_light_and_dark(ledger, opened, scheme, ground):
    tab = opened(ledger, width=320, scheme=scheme)
    expect(tab.locator("body")).to_have_css("background-color", ground)
    assert tab.evaluate(LEAST_CONTRAST) >= 4.5


def test_tasks_that_edit_one_function_each_show_their_own_statements(project, opened):
    project.write("age.py", "def check(age):\n    return age\n")
    branch(project, "- [ ] T1 Reject a negative age with 'too young'", "- [ ] T2 Reject a huge age with 'too old'")
    young = "    if age < 0:\n        return 'too young'\n"
    old = "    if age > 150:\n        return 'too old'\n"
    project.write("age.py", f"def check(age):\n{young}{old}    return age\n")
    test = "from age import check\n\ndef test_young():\n    assert check(-1) == 'too young'\n    assert check(9) == 9\n"
    project.write("tests/test_age.py", test)
    tick(project, "T1", "T2")
    tab = opened(project)
    assert lines(task(tab, "T1"), "caught") == ["if age < 0:", "return 'too young'"]
    assert lines(task(tab, "T1"), "missed") == []
    assert lines(task(tab, "T2"), "missed") == ["if age > 150:", "return 'too old'"]


def test_two_hundred_tasks_each_keep_their_line(project, opened):
    branch(project, *(f"- [ ] T{n:03} Implement `step_{n}()` in steps/part{n}.py" for n in range(200)))
    body = "".join(f"    total += len(word) * {n}\n" for n in range(200))
    for n in range(200):
        admission = f"    # For now, simulate step {n}\n"
        project.write(f"steps/part{n}.py", f"def step_{n}(word):\n    total = 0\n{body}{admission}    return total\n")
    project.edit(LIST, "[ ]", "[x]")
    tab = opened(project, "prove", "--no-run", width=375)
    expect(tab.locator("h1")).to_have_text("200 tasks ticked since main: 200 doubtful")
    assert tab.locator(".line").count() < 40_000
    tab.locator("#first").get_by_role("link", name="T199 Implement").click()
    expect(tab.locator(":target")).to_be_in_viewport()
    expect(tab.locator(":target .line")).to_contain_text("simulate step 199")


def test_users_text_stays_text(project, opened):
    markup = "</title></style><img src=x onerror=alert(1)><script>alert(1)</script>"
    branch(project, f"## {markup}", f"- [ ] T1 Implement `double()` {markup} 登录", f"  - {markup} `{markup}`")
    project.write("twice.py", f"def double(number):\n    # For now, simulate {markup}\n    return '\u202e\x1b##[x]'\n")
    project.write('a"><img src=x>.txt', f"{markup}{'wide' * 5000}\n")
    tick(project, "T1")
    tab = opened(project, "prove", "--no-run", width=320)
    assert tab.locator("img, script").count() == 0
    assert markup in task(tab, "T1").locator("> summary").text_content()
    assert "return '\\u202e\\x1b##[x]'" in lines(task(tab, "T1"), "new")
    assert "##[" not in project.cli("prove", "--no-run", "--format", "html").stdout


def test_the_page_has_no_ignored_file_no_linked_file_and_no_output(project, tmp_path):
    branch(project, "- [ ] T1 Implement `double()` in twice.py, with the key in .env and in key.txt")
    project.write(".gitignore", "__pycache__\n.env\n")
    project.write(".env", "KEY=ignored-secret\n")
    (tmp_path / "outside").write_text("linked-secret\n")
    (project.root / "key.txt").symlink_to(tmp_path / "outside")
    project.write("twice.py", DOUBLE)
    failing = "from twice import double\n\ndef test_double():\n    assert double(4) == 9, open('.env').read()\n"
    project.write("tests/test_twice.py", failing)
    tick(project, "T1")
    done = project.cli("gate", "--base", "main", f"--output=html={tmp_path / 'page'}")
    assert "ignored-secret" in done.stdout
    page = (tmp_path / "page").read_text()
    assert "Gate: block" in page
    assert "test_double" in page
    assert re.findall(r"\w+-secret", page) == []


def test_a_page_in_the_project_is_no_part_of_the_next_change(project):
    branch(project)
    write_double(project)
    tick(project, "T1")
    first = project.json("prove", "--no-run", "--output=html=page.html")
    assert project.json("prove", "--no-run")["proving"]["checksum"] == first["proving"]["checksum"]


def test_a_gate_that_proves_nothing_still_gives_a_page(project, opened):
    branch(project, prove="off")
    tick(project, "T1")
    tab = opened(project, "gate", "--base", "main")
    expect(tab.locator(".last-line")).to_contain_text("Gate: block, on A-1")
    expect(tab.locator("main")).to_contain_text("auditor finish login:T1")
    expect(tab.locator("main")).to_contain_text("This run proved no task")
