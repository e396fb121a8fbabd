"""What every request shares."""

from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from fastapi import Depends, Request

from kaimu.console.guesses import Guesses
from kaimu.console.jobs import Jobs
from kaimu.console.roads import Roads
from kaimu.console.snapshots import Snapshot
from kaimu.console.yields import read_yields
from store.browsing import count_places
from store.database import Store
from workers.settings import Settings


class Console:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.settings = store, settings
        self.jobs, self.guesses = Jobs(store, settings), Guesses()
        self._background = ThreadPoolExecutor(2, "console")
        self.totals = Snapshot(store, count_places, self._background)
        self.yields = Snapshot(store, read_yields, self._background)
        self.roads = self._background.submit(Roads, settings.models)

    def close(self) -> None:
        self.jobs.close()
        self._background.shutdown(cancel_futures=True)


def console_of(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


Shared = Annotated[Console, Depends(console_of)]
