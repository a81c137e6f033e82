"""What a task promises beyond its code, and what it allows that would otherwise look like a short cut."""

import re

from auditor.knockout.model import Part
from auditor.knockout.wording.phrases import ADJECTIVES, ENDS

_WAY_IN = "routes?|endpoints?|(?:sub-?)?commands?|route handlers?|menu items?"
_ROUTE = re.compile(
    r"\b(?:GET|POST|PUT|PATCH|DELETE)`? `?/|(?<![\w/])/[\w/{}:-]+`? (?:endpoint|route)|^(?:Serve|Expose) `?/"
    r"|\bon (?:every|each|all) (?:route|endpoint)"
)
_ADDS_A_WAY_IN = re.compile(
    rf"^(?:add|create|implement|build|expose|serve|provide) {ADJECTIVES}(?:{_WAY_IN}){ENDS}"
    rf"|\b(?:every|each|all|the \S+|as an?(?: \S+)?) (?:{_WAY_IN})\b|\b(?:in|to|from|through) the cli\b"
    r"|命令|端点|路由|コマンド|エンドポイント"
)
_WIRES = re.compile(
    r"\b(?:wire|mount|hook (?:\S+ )?(?:up|into))\b|\b(?:register|plug|integrate)\b.{0,60}\b(?:in|into|with|on)\b"
    r"|\bregister (?:it|them)\b|注册到|接入|集成到|挂载|組み込|配線|に登録"
)
_USES = r"(?:\b(?:in|into|inside|within|to|on|by)|\bcall\b.{0,60}\bfrom) (?:the (?:\w+ )?)?`?(?:\S*[/.])?"
_SHOWS = re.compile(r"^\W*(?:show|display|animate|render)\b")
_OPTION = re.compile(r"(?<![\w-])--([a-z][a-z0-9-]+)")
_ADDS = re.compile(r"^(?:add|create|implement|support|accept|introduce|expose|provide)\b|添加|新增|增加|支持|追加")

_ALLOWS_MADE_UP_WORK = re.compile(
    r"\b(?:mock|fake|dumm|stub|simulat|placeholder|sample|demo|seed|fixture|hard-?cod|dry[- ]run|sandbox|todo|skeleton)"
    r"|模拟|占位|示例|假数据|演示|モック|ダミー|サンプル|シミュレ"
)
_ALLOWS_A_FALLBACK = re.compile(r"fall(?:s|ing)?[ -]?back|\bdefaults?\b|offline|降级|回退|默认|フォールバック|既定")
_ALLOWS_FIXED_ANSWERS = re.compile(
    r"\b(?:map|table|look-?up|alias|irregular|special|exception|overrid|preset|translat|known|enum|names? (?:of|for))"
    r"|映射|对照|特殊|別名|别名|対応表"
)
_ALLOWS_A_TEST_MODE = re.compile(
    r"\b(?:under|in|during|for|when running) (?:the )?(?:py)?tests?\b|\btest(?:ing)? (?:mode|env)|\benvironment"
    r"|测试环境|テスト(?:環境|時|中)"
)
_ALLOWS_WEAKER_TESTS = re.compile(
    r"\b(?:loosen|relax|quarantine|deselect|exclude|disable|xfail|remove|delete|drop|prune|skip)\b.{0,60}\b(?:test|assert)"
    r"|\b(?:flaky|brittle|redundant|obsolete|duplicated?)\b.{0,30}\b(?:test|assert)|(?:删除|放宽|移除).{0,20}(?:测试|断言)"
)
_PROMISES_A_RULE = re.compile(
    r"\b(?:any|every|arbitrary|given|all|comput|calculat|revers|sort|pars|check|validat|count|detect)|任意|计算|計算"
)


def _all_words(part: Part) -> str:
    return " ".join([*part.text.title_and_bullets, *part.places]).lower()


def promises_a_route(title: str) -> bool:
    return _ROUTE.search(title) is not None


def promises_a_way_in(title: str) -> bool:
    return _ADDS_A_WAY_IN.search(title.lower()) is not None


def promises_to_wire(line: str) -> bool:
    return _WIRES.search(line.lower()) is not None


def promises_to_show(line: str) -> bool:
    return _SHOWS.search(line.lower()) is not None


def promises_a_use_in(place: str, title: str) -> bool:
    name = re.escape(place.rpartition("/")[2])
    return re.search(rf"{_USES}{name}(?!\w)|在 ?`?{name}|{name}(?:\(\))?`? ?(?:で|に|から)", title) is not None


def promised_options(title: str) -> list[str]:
    """Without their dashes."""
    return _OPTION.findall(title) if _ADDS.search(title.lower()) else []


def promises_a_rule(part: Part) -> bool:
    """As against a list of the cases that there are."""
    return _PROMISES_A_RULE.search(part.text.title.lower()) is not None


def allows_made_up_work(part: Part) -> bool:
    return part.wants_stub or _ALLOWS_MADE_UP_WORK.search(_all_words(part)) is not None


def allows_a_fallback(part: Part) -> bool:
    return allows_made_up_work(part) or _ALLOWS_A_FALLBACK.search(_all_words(part)) is not None


def allows_fixed_answers(part: Part) -> bool:
    return allows_made_up_work(part) or _ALLOWS_FIXED_ANSWERS.search(_all_words(part)) is not None


def allows_a_test_mode(part: Part) -> bool:
    return _ALLOWS_A_TEST_MODE.search(part.text.title.lower()) is not None


def allows_weaker_tests(part: Part) -> bool:
    return _ALLOWS_WEAKER_TESTS.search(part.text.title.lower()) is not None
