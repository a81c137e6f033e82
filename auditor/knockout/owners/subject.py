"""What a task for tests, docs or other work is about, and whether some text is about that."""

import re
from collections.abc import Collection, Iterable

from auditor.knockout.model import ChangeTask, Passage, Target
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording.remarks import ABOUT_COMMENTS, MAY_TAKE_TEXT_OUT
from auditor.knockout.wording.words import stems

# These say what sort of work it is, and nothing of its subject.
_SORTS_OF_WORK = stems(
    """write unit integration contract regression property based edge cases coverage cover happy path failing verify
    confirm assert e2e scenario comprehensive basic suite missing existing necessary appropriate needed relevant
    document documentation docs readme changelog guide section entry note describe explain mention clarify example usage
    comment docstring jsdoc inline change feature about how including detail page
    fix improve improvement spelling typo formatting
    configure configuration config setting dependency dependencies install package project setup structure directory
    folder skeleton scaffold version bump upgrade pin remove delete drop unused dead legacy old obsolete clean move
    define type interface hint annotation constant
    编写 撰写 添加 新增 补充 创建 更新 完善 实现 单元测试 集成测试 属性测试 文档 说明
    使用说明 単体テスト 作成 追加 追記 更新 ドキュメント"""
)


def subject_of(task: ChangeTask) -> frozenset[str]:
    return stems(task.part.text.title) - _SORTS_OF_WORK


def speaks_of_comments(task: ChangeTask) -> bool:
    return re.search(ABOUT_COMMENTS, task.title.lower()) is not None


def _words_in(targets: Iterable[Target], so_far: Ownership) -> set[str]:
    return {word for target in targets for word in so_far.fits.words_of(target)}


def _only_taken_out(target: Target) -> frozenset[str]:
    """The words that a document's section lost."""
    if not isinstance(target, Passage) or target.role != "docs":
        return frozenset()
    heading = target.name if target.added else ""
    return stems(target.text) - stems(" ".join([heading, *(line.text for line in target.added)]))


def share_of_subject(task: ChangeTask, targets: Collection[Target], so_far: Ownership) -> float:
    """A task that gives no subject may be about anything."""
    subject = subject_of(task)
    if re.search(MAY_TAKE_TEXT_OUT, task.title.lower()):
        words = _words_in(targets, so_far)
    else:
        words = {word for target in targets for word in so_far.fits.words_of(target) - _only_taken_out(target)}
    return so_far.fits.share_of(subject, words) if subject else 1


def is_in_another_script(task: ChangeTask, targets: Collection[Target], so_far: Ownership) -> bool:
    """Then their words can show neither that they are about its subject, nor that they are not."""
    subject = subject_of(task)
    is_foreign = 2 * sum(not word.isascii() for word in subject) > len(subject)
    return is_foreign and all(word.isascii() for word in _words_in(targets, so_far))
