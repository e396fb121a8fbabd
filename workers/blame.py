"""Tells a failure of one piece of work from a failure of the machine."""

from pipelines.errors import KaimuError

#: The store, the disk or a model file. The work waits, and nothing is set aside.
NO_FAULT_OF_THE_WORK = (KaimuError, OSError)
_LONGEST_REASON = 500


def reason_of(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"[:_LONGEST_REASON]
