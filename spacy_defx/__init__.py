"""Symbol definitions and nested technical terms for spaCy."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .extract import read

__all__ = ["read"]


def __getattr__(name: str) -> Any:
    """`read` imports spaCy, which `defx --help` must not wait for."""
    if name == "read":
        from .extract import read

        return read
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
