from auditor.model.globs import PathTest, anchored, as_typed, compile_glob, matcher, plain_start

__all__ = ["PathTest", "anchored", "as_typed", "compile_glob", "matcher", "plain_start"]
