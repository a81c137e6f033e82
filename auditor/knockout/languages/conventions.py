"""What people call languages, their tools and their files, and what some names mean by custom.

The patterns are for a task's words, in lower case unless they match a path.
"""

import re

from auditor.knockout.languages.file_kinds import stem_of

PROGRAM_NAMES = (
    r"ruff|mypy|pyright|flake8|pylint|black|eslint|prettier|biome|tsc|pytest|vitest|jest|playwright|tox|clippy"
    r"|mocha|cypress|golangci-lint|gofmt|shellcheck|pre-commit"
)
LAUNCHERS = "npm|pnpm|yarn|cargo|make|go"
OTHER_LAUNCHERS = r"npx|bunx?|uvx?|poetry|python3?|dotnet|mvn|gradle|\./gradlew|openspec"
REGISTRIES = "npm|pypi"
RUNTIMES = "node|python"
TYPE_SYSTEMS = "typescript"
DOC_COMMENTS = "jsdoc|godoc"
# Words in a check's name or command that show what it runs.
TOOL_WORDS = {
    "tests": ("test", "jest"),
    "end-to-end tests": ("e2e", "end-to-end", "playwright", "cypress"),
    "a check of coverage": ("fail-under", "threshold"),
    "lint": ("lint", "ruff", "flake8", "clippy", "biome"),
    "types": ("type", "mypy", "pyright", "tsc"),
}

SOURCE_PATH = re.compile(
    r"[^/.]\.(?:pyi?|[cm]?[jt]sx?|vue|svelte|astro|go|rs|java|kts?|scala|swift|rb|php|cs|c|h|cc|cpp|hpp|dart|exs?|lua"
    r"|sh|bash|zsh|ps1|sql|s?css|proto|graphql|prisma|tf|nix|ipynb)$"
)
TEST_PATH = re.compile(
    r"(?:^|/)(?:tests?|__tests__|e2e)/|(?:^|/)(?:test_|conftest\.)|[._](?:test|spec)\.\w+$|Tests?\.\w+$"
)
CONFIG_PATH = re.compile(
    r"""(?:^|/)(?:pyproject\.toml|setup\.cfg|(?:tox|pytest|mypy)\.ini|ruff\.toml|requirements[\w-]{0,20}\.txt
    |package(?:-lock)?\.json|[tj]sconfig[\w.]{0,20}\.json|biome\.json|pnpm-\w{1,12}\.yaml|Cargo\.toml|go\.(?:mod|sum)
    |(?:uv|poetry|yarn|Cargo)\.lock|pom\.xml|build\.gradle|Dockerfile|Makefile|(?:docker-)?compose[\w.]{0,20}\.ya?ml
    |(?:vite|vitest|jest|eslint|prettier|babel|webpack|rollup|tailwind|next|playwright|tsup)\.config\.\w{2,4}
    |(?:ci|release|mkdocs|dependabot)\.ya?ml|\.github/workflows/[\w.-]{1,80}
    |\.(?:gitignore|gitattributes|dockerignore|npmignore|editorconfig|nvmrc|python-version|env\.example)
    |\.(?:eslintrc|prettierrc|pre-commit-config|golangci|gitlab-ci)[\w.]{0,8})$""",
    re.VERBOSE,
)
_LITTER = re.compile(
    r"(?:^|/)(?:\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*|\.#[^/]*|#[^/]*#|\.[^/]*\.sw[op]|[^/]*~|[^/]*\.py[co])$",
    re.IGNORECASE,
)
_WRITTEN_BY_A_TOOL = re.compile(r"[.-]lock(?:\.json|\.yaml|b)?$|go\.sum$|\.min\.\w+$|\.(?:map|svg|tsbuildinfo|log)$")
# They have the shape of names in code, and in prose they are none.
PLATFORM_WORDS = re.compile(
    r"(?:Type|Java)Script|[JT]SDoc|Git(?:Hub|Lab)|PyPI|Open(?:API|AI|Spec)|GraphQL|PostgreSQL|MySQL|MongoDB|SQLite"
    r"|OAuth2?|WebSockets?|macOS|iOS|YouTube|ESLint|DevOps"
)
_PRODUCT = re.compile(
    r"(?:node|next|nuxt|vue|react|express|nest|three|d3|chart|angular|ember|alpine|solid|moment|day|p5|fuse|highlight"
    r"|pdf|video|auth|discord|ethers|web3|anime|math|decimal|big|sql|hls|xterm|mermaid|cytoscape|passport)\.js",
    re.IGNORECASE,
)
_NAMED_LIKE_A_PRODUCT = re.compile(r"(?!App\.)[A-Z][a-z0-9]+\.js")


def is_a_products_name(word: str) -> bool:
    """It looks like a file, as Node.js does."""
    return bool(_PRODUCT.fullmatch(word) or _NAMED_LIKE_A_PRODUCT.fullmatch(word))


def makes_a_package(path: str) -> bool:
    """Such a file is work even when it is empty."""
    return path.endswith("__init__.py")


def is_for_exports(path: str) -> bool:
    return stem_of(path) in ("__init__", "index", "mod")


def is_named_by_its_folder(path: str) -> bool:
    return is_for_exports(path) or stem_of(path) in ("page", "route", "layout", "main")


def declares_types(path: str) -> bool:
    return path.endswith((".d.ts", ".pyi", "py.typed"))


def is_called_unasked(method: str) -> bool:
    """Code that uses its class calls it without naming it."""
    return method.startswith("__") or method == "constructor"


def is_constructor(method: str) -> bool:
    return method in ("__init__", "__new__", "__post_init__", "constructor", "new", "default")


def is_litter(path: str) -> bool:
    """A file browser or an editor left it there."""
    return _LITTER.search(path) is not None


def is_written_by_a_tool(path: str) -> bool:
    """It names every package or repeats other files, so its words show nothing of any task."""
    return _WRITTEN_BY_A_TOOL.search(path) is not None
