"""The one list of the kinds of evidence that a tag can ask for. A new kind is one module here and one line below."""

from auditor.judge.evidence import check, file, receipt, repro, test
from auditor.judge.evidence.kind import Kind
from auditor.model.task import TagKind

KINDS: dict[TagKind, Kind] = {
    "check": check.CheckKind(),
    "test": test.TestKind(),
    "file": file.FileKind(),
    "repro": repro.ReproKind(),
    "receipt": receipt.ReceiptKind(),
}
