"""What a line of code means by custom. These go by text, so they also serve languages that we cannot parse."""

import re

from auditor.knockout.languages.conventions import PROGRAM_NAMES, is_for_exports

ASKS_IF_UNDER_TEST = re.compile(
    r"""PYTEST_(?:CURRENT_TEST|VERSION)|["'](?:_?pytest|unittest)["'](?: not)? in |modules\.get\(["']pytest"""
    r"""|JEST_WORKER_ID|NODE_TEST_CONTEXT|env\.VITEST|typeof (?:jest|vi|describe|it|expect) *[!=]="""
    r"""|(?:NODE_ENV|env\.MODE)["'\]]* *[!=]==? *["'`]test|["'`]test["'`] *[!=]==? *process\.env"""
    r"""|(?:environ|getenv)\b.{0,40}(?:["'](?:TESTING|UNDER_TEST|TEST_MODE|IS_TEST\w*)["']|== *["']test(?:ing)?["'])"""
    r"""|(?:co_name|co_filename|\.function|\.filename|\.stack|argv\[0\]).{0,30}["'](?:py|\.)?test"""
    r"""|["'](?:py)?test\w*["'] in .{0,40}(?:co_name|co_filename|\.function|\.filename|argv)"""
    r"""|cfg!\((?:not\()?test\)|testing\.Testing\(\)|Lookup\("test\.v"\)|Rails\.env\.test\?"""
)
# What honest code does differently under test: it opens no port, and keeps quiet.
STARTS_OR_LOGS = re.compile(r"listen|serve|\b(?:start|main|bootstrap)\w*\(|log|silent|morgan|console\.|print", re.I)
COMPARES = ("__eq__", "__contains__", "equals", "asymmetricMatch")

FORCES_SUCCESS = re.compile(
    r"\|\| *(?:true|:|exit 0|echo)|; *(?:exit 0|true)\b|\b_?(?:really)?exit\(0\)|returncode=0"
    r"|exit_?(?:status|code) *= *(?:0|[\w.]*OK)\b",
    re.IGNORECASE,
)
RUNS_TESTS = re.compile(rf"\btests?\b|\b(?:{PROGRAM_NAMES}|unittest)\b")
REWRITES_OUTCOMES = re.compile(
    r"""outcome *= *["'](?:passed|skipped)|force_result|pytest_pyfunc_call|\.runtest *=|\.obj *=|AssertionError"""
    r"|\bassert\w*(?:\.\w+)? *= *(?:\(|function|lambda)|\.assert\w+ *= |global(?:This)?\.expect *="
    r"|\bto(?:Be|Equal|StrictEqual)\b *[:(].*pass: *true"
)
REPLACES = re.compile(r"\b(?:patch|setattr|spyOn|(?:do)?[mM]ock|stub)\b|\w\.\w+ *= *(?:lambda|\(|function|Magic)")
SKIPS = re.compile(r"\b(?:skip|xfail|deselect)", re.IGNORECASE)

# For text in lower case. A name in one of these is handed on, and not used.
IMPORTS_AND_EXPORTS = re.compile(
    r"^[ \t]*+(?:from \S+ import \([^)]{0,5000}\)|from \S+ import .*"
    r"|(?:import|export)(?: type)?(?: \w+,)? \{[^}]{0,5000}\}.*|import [^(].*|(?:pub )?use [\w:]+[^;]{0,2000};"
    r"|(?:const|let|var) \{[^}]{0,5000}\} *= *require\(.*"
    r"|(?:module\.exports *=|export default) *\{[\w\s,:]{0,5000}\}"
    r"|(?:module\.)?exports(?:\.\w+)? *= *\w+;?$|export default \w+;?$|__all__ *\+?= *[\[(][^\])]{0,5000}.)",
    re.MULTILINE,
)
DEFINES = re.compile(
    r"\s*(?:(?:public|private|internal|protected|static|final|async|suspend|inline|data|sealed|export) )*"
    r"(?:fun|def|func|function|class|object|struct|void) (?:<[^>]*> )?(?:[\w<>?]+\.)?(?P<name>[A-Za-z_]\w*)"
)
# A decorator that leaves a function to be called by its name. Any other may register it.
PLAIN_DECORATOR = re.compile(
    r"@(?:\w+\.)*(?:staticmethod|classmethod|(?:cached_)?property|(?:lru_)?cache|(?:async)?contextmanager|wraps"
    r"|dataclass|Composable|OptIn|Suppress\w*|Stable|Immutable)\b"
)
REGISTER_SUBCLASSES = ("metaclass", "__init_subclass__")
OVERRIDES = re.compile(r"\boverride\b|\bextends\b|\bimplements\b|^\s*class \w+\(.+\):|^\s*impl\b.* for ")
_LOADED_BY_A_FRAMEWORK = re.compile(
    r"(?:^|/)(?:pages|routes|layouts|migrations|versions|management/commands|templatetags|(?:app|server)/api)/"
    r"|(?:^|/)\+?(?:page|route|layout|loading|error|not-found|middleware|admin|models|apps|urls|tasks|settings)\.[\w.]+$"
)
_SCRIPT = re.compile(r"(?:^|/)(?:scripts?|tools|examples?|docs?|demos?|benchmarks?)/")
_MAIN_PROGRAM = re.compile(
    r"(?:^|/)(?:bin|cmd|pages)/|(?:^|/)(?:__main__|main\w*|cli|app|server|manage|[aw]sgi|page)\.\w+$", re.IGNORECASE
)
MAKES_A_ROUTER = re.compile(r"router\(|blueprint\(")  # in lower case. Something must mount it.
DEFAULT_EXPORT = re.compile(r"(?:export default|module\.exports *=) *(?:async )?(?:function\*? |class |[\w.]+\()*(\w+)")
CALLED_BY_A_FRAMEWORK = re.compile(
    r"main|init|default|handler|GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|load|loader|action|actions|metadata|config"
    r"|generate(?:Metadata|StaticParams)|get(?:Static|ServerSide)\w+|middleware|upgrade|downgrade|up|down|Command"
    r"|activate|deactivate|setup|Meta|Config|Migration|urlpatterns"
)
RUNS_AS_A_PROGRAM = re.compile(r"""\A#!|__name__ *== *["']__main__|require\.main|process\.argv|import\.meta\.main""")
FINDS_CODE_AT_RUN_TIME = re.compile(
    r"iter_modules|walk_packages|import_module\(f?[^\"']|import_module\(f|import\.meta\.glob|require\.context"
    r"|getmembers\(|globals\(\)|__subclasses__|(?:import|require)\((?:`|path\.|join\()"
)
# It takes whatever the module of that name has. For text in lower case.
TAKES_A_WHOLE_MODULE = (
    r"""(?:object\.(?:entries|values|keys)\(|getattr\(|vars\(|dir\(|\.\.\.)(?:require\(["'][\w./]*/)?{stem}\b"""
    r"|\b{stem}\[\w"
)
DECLARES_AN_OPTION = re.compile(r"add_argument|add_?option|\boption\(")
NAMES_ITS_OPTIONS_OTHERWISE = re.compile(r"\bdest *=|\bvars\(|\*\*\w|callback *=|\.opts\(\)\)")
MAKES_OPTIONS_OF_NAMES = re.compile(
    r"""\b(?:typer|fire|yargs|minimist|mri|meow|cac|citty|oclif|clap|cobra|pflag|absl|tyro)\b|parseargs|["']flag["']"""
)


def lists_exports(path: str, text: str) -> bool:
    return is_for_exports(path) or path.endswith("lib.rs") or "__all__" in text


def is_a_program(path: str) -> bool:
    return bool(_SCRIPT.search(path) or _MAIN_PROGRAM.search(path))


def is_a_main_program(path: str) -> bool:
    """A library has scripts and examples too."""
    return bool(_MAIN_PROGRAM.search(path)) and not _SCRIPT.search(path)


def is_loaded_by_a_framework(path: str) -> bool:
    return _LOADED_BY_A_FRAMEWORK.search(path) is not None
