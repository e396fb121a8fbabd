# mypy: allow-untyped-calls
"""Compiles inner loops with Numba on first use, and keeps the machine code for later runs."""

import gc
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import EnumType
from functools import cache
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import is_jitted

Loop = TypeVar("Loop", bound=Callable[..., Any])


def compiled(function: Loop) -> Loop:
    """For a loop that Python calls."""
    dispatcher: Any = njit(function)
    try:
        dispatcher._cache = _Cache(function)
    except RuntimeError:  # A read-only install, and no home folder.
        _warn_of_no_cache()
    return cast(Loop, dispatcher)


def inlined(function: Loop) -> Loop:
    """For a small helper of compiled loops."""
    return cast(Loop, njit(function, inline="always"))


@cache
def _warn_of_no_cache() -> None:
    logging.getLogger(__name__).warning(
        "no folder can keep compiled code, so every start takes seconds longer; set NUMBA_CACHE_DIR"
    )


class _Cache(FunctionCache):
    """Numba's cache, but quicker to load, never stale, and no hindrance on a full disk."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first import its whole compiler and SciPy, which takes longer than mining a page.
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)
        # Compiling leaves cycles by the megabyte, and mining has paused the collector.
        gc.collect(1)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # Numba watches the loop's own file alone, and its cache outlives an upgrade.
        return super()._index_key(sig, codegen), tuple(_built_in(self._py_func))


def _built_in(function: Any) -> Iterator[str]:
    """The constants and helpers that compiling copies into a function."""
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if is_jitted(value) and value.py_func is not function:
            yield repr((value.py_func.__code__.co_code, value.py_func.__code__.co_consts))
            yield from _built_in(value.py_func)
        elif isinstance(value, EnumType | int | float | tuple):
            yield repr(list(value) if isinstance(value, EnumType) else value)
