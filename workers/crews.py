"""Who does the work: this process, or the workers behind a broker. Nothing above here tells them apart."""

from contextlib import AbstractContextManager, closing
from typing import Protocol

from store.database import Store
from store.runs import Run
from workers.settings import Settings


class Crew(Protocol):
    @property
    def rest_seconds(self) -> float:
        """How long to wait after a step that left nothing urgent."""

    def advance(self, run: Run | None) -> bool:
        """Do or hand out a little of the waiting work, crawling only for a run. True if more may wait."""


def open_crew(store: Store, settings: Settings) -> AbstractContextManager[Crew]:
    if settings.broker:
        from workers.dispatch import Dispatcher

        return closing(Dispatcher(store, settings))
    from workers.embedded import embedded_crew

    return embedded_crew(store, settings)
