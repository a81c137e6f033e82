# This text is copied into the project's code, and runs on its Python: 3.8 or later.


class _AuditorBlank:
    """Stands in for any value. Using it does not fail, but an assertion about it does."""

    def _absorb(self, /, *args: object, **kwargs: object) -> "_AuditorBlank":
        return self

    def _ignore(self, *args: object) -> None:
        return None

    def _deny(self, *args: object) -> bool:
        return False

    def _zero(self) -> int:
        return 0

    def _no_text(self, *args: object) -> str:
        return ""

    __call__ = __getitem__ = __enter__ = __aenter__ = __iter__ = __aiter__ = _absorb
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = __matmul__ = _absorb
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = __rmatmul__ = _absorb
    __and__ = __or__ = __xor__ = __lshift__ = __rshift__ = _absorb
    __rand__ = __ror__ = __rxor__ = __rlshift__ = __rrshift__ = _absorb
    __neg__ = __pos__ = __abs__ = __invert__ = __round__ = _absorb
    __setattr__ = __delattr__ = __setitem__ = __delitem__ = __exit__ = _ignore
    __bool__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = _deny
    __len__ = __int__ = __index__ = __hash__ = _zero
    __str__ = __format__ = _no_text

    def __eq__(self, other: object) -> bool:
        """Blanks are all alike, or a test that compares a function with itself would seem to notice it."""
        return type(other).__name__ == type(self).__name__

    def __getattr__(self, name: str) -> "_AuditorBlank":
        if name.startswith("__"):  # libraries probe for these, and would follow `__wrapped__` for ever
            raise AttributeError(name)
        return self

    def __repr__(self) -> str:
        return "<blank>"

    def __next__(self) -> None:
        raise StopIteration

    async def __anext__(self) -> None:
        raise StopAsyncIteration

    async def __aexit__(self, *args: object) -> None:
        return None

    def __await__(self) -> object:
        async def itself() -> "_AuditorBlank":
            return self

        return itself().__await__()
