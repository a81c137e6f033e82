"""Vue and Svelte files: their scripts are code, and a template is one piece."""

import pytest
from test_no_set_up import assert_statuses, link_modules, package, prove
from test_owners import start, statuses, tick

from auditor.knockout.languages import language_of

VUE = """\
<template>
  <p>{{ double(n) }}<template v-if="n">!</template></p>
</template>

<!-- <script>function hidden() {}</script> -->
<script setup lang="ts" generic="T extends Array<number>">
import { computed } from "vue"
const props = withDefaults(defineProps<{ n: number; tags?: string[] }>(), { tags: () => [] })
function double(n: number): number {
  return n * 2
}
const triple = computed(() => props.n * 3)
</script>

<style>p { color: red }</style>
"""
SVELTE = """\
<script lang="ts">
  let { n } = $props()
  function double(n: number): number {
    return n * 2
  }
  const triple = (n: number) => n * 3
</script>

<p>{double(n)}!</p>

<style>p { color: red }</style>
"""
SOURCES = {"vue": VUE, "svelte": SVELTE}
PLUGINS = {
    "vue": 'import plugin from "@vitejs/plugin-vue"',
    "svelte": 'import { svelte as plugin } from "@sveltejs/vite-plugin-svelte"',
}
SHOWN = {
    "vue": 'import { mount } from "@vue/test-utils"\nconst shown = (it, props) => mount(it, { props }).text()',
    "svelte": 'import { render } from "svelte/server"\nconst shown = (it, props) => render(it, { props }).body',
}


def definitions(path, text):
    return {found.name: found for found in language_of(path).outline(path, text.encode()).definitions}


@pytest.mark.parametrize("kind", SOURCES)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_component_is_cut_into_its_functions_and_its_template(kind, saved):
    found = definitions(f"src/Price.{kind}", saved(SOURCES[kind]))
    assert found["double"].line == SOURCES[kind].partition("function double")[0].count("\n") + 1
    assert found["triple"].kind == "function"
    assert "hidden" not in found
    assert "double" in found["Price template"].mentions
    assert found["Price template"].digest == definitions(f"Price.{kind}", SOURCES[kind])["Price template"].digest


@pytest.mark.parametrize("kind", SOURCES)
@pytest.mark.parametrize(
    ("old", "new", "is_changed"),
    [("<p>", "<p>\n<!-- why -->", False), ("red", "blue", False), ("* 2", "* 4", False), ("</p>", "€</p>", True)],
)
def test_only_markup_changes_a_template(kind, old, new, is_changed):
    before, after = (definitions(f"A.{kind}", text) for text in (SOURCES[kind], SOURCES[kind].replace(old, new)))
    assert (before["A template"].digest != after["A template"].digest) == is_changed


@pytest.mark.parametrize("kind", SOURCES)
def test_a_stub_in_a_component_is_contradicted_and_a_new_style_is_work(project, kind):
    start(project, "Add `double()`", f"Make the price blue in B.{kind}", files={f"B.{kind}": SOURCES[kind]})
    project.write(f"A.{kind}", "<script>\nfunction double() { throw new Error('not implemented') }\n</script>")
    project.write(f"B.{kind}", SOURCES[kind].replace("red", "blue"))
    tick(project, "T1", "T2")
    assert statuses(project) == {"T1": "contradicted", "T2": "unknown"}


def markup(kind, text):
    return f"<template><p>{text}</p></template>\n" if kind == "vue" else f"<p>{text}</p>\n"


@pytest.mark.parametrize("kind", SOURCES)
@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("TODO: the form", "contradicted"),
        ("Not implemented", "contradicted"),
        ("TODO", "unknown"),
        ("TODO: <A/>", "unknown"),
    ],
)
def test_a_template_that_only_says_that_it_is_not_done_is_a_stub(project, kind, text, status):
    start(project, f"Add the settings form in Settings.{kind}")
    project.write(f"Settings.{kind}", markup(kind, text))
    tick(project, "T1")
    assert statuses(project) == {"T1": status}


@pytest.mark.parametrize("kind", SOURCES)
def test_scripts_and_templates_are_proved_with_no_config(project, js_tools, kind):
    link_modules(project, js_tools)
    environment = "happy-dom" if kind == "vue" else "node"
    config = f"{PLUGINS[kind]}\nexport default {{ plugins: [plugin()], test: {{ environment: '{environment}' }} }}"
    before = {
        **package("vitest", type="module"),
        "vite.config.js": config,
        f"src/Price.{kind}": SOURCES[kind].replace("return n * 2", "return n").replace("* 3", "* 1"),
        f"src/Title.{kind}": markup(kind, "Old"),
        f"src/Footer.{kind}": markup(kind, "Old"),
    }
    names = ("Price", "Title", "Footer", "Badge")
    test = "".join(f'import {name} from "./{name}.{kind}"\n' for name in names)
    test += f"""import {{ test, expect }} from "vitest"\n{SHOWN[kind]}
test("price", () => expect(shown(Price, {{ n: 2 }})).toContain("4!"))
test("title", () => expect(shown(Title)).toContain("Shop"))
test("footer", () => expect(shown(Footer)).toBeTruthy())
test("badge", () => expect(shown(Badge)).toContain("New"))
"""
    after = {
        f"src/Price.{kind}": SOURCES[kind],
        f"src/Title.{kind}": markup(kind, "Shop"),
        f"src/Footer.{kind}": markup(kind, "Bye"),
        f"src/Badge.{kind}": markup(kind, "New"),
        "src/all.test.js": test,
    }
    titles = [
        "Fix `double()`",
        "Fix `triple()`",
        f"Greet in Title.{kind}",
        "Say bye in `Footer`",
        "Add `Badge`",
    ]
    found = prove(project, before, after, titles)
    assert_statuses(found, "proved", "untested", "proved", "untested", "proved")
    assert found[3].reason == "the tests still pass with the old Footer template"
