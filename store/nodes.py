"""The processes that work on a store. They report in, so that status needs no broker to name them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, select, update

from store.database import upsert
from store.schema.work import nodes

HEARTBEAT = timedelta(seconds=5)
SILENCE_OF_THE_DEAD = 6 * HEARTBEAT


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    roles: list[str]
    processes: int
    started_at: datetime
    seen_at: datetime
    crawled_run_id: int | None


def report_in(connection: Connection, name: str, roles: Sequence[str], processes: int, now: datetime) -> None:
    latest = {"roles": list(roles), "processes": processes, "seen_at": now}
    insert = upsert(connection, nodes).values(name=name, started_at=now, **latest)
    connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_=latest))


def mark_node_crawled(connection: Connection, name: str, run_id: int) -> None:
    connection.execute(update(nodes).where(nodes.c.name == name).values(crawled_run_id=run_id))


def sign_off(connection: Connection, name: str) -> None:
    connection.execute(delete(nodes).where(nodes.c.name == name))


def live_nodes(connection: Connection, now: datetime) -> list[Node]:
    query = select(nodes).where(nodes.c.seen_at >= now - SILENCE_OF_THE_DEAD).order_by(nodes.c.name)
    return [Node(*row) for row in connection.execute(query)]


def forget_dead_nodes(connection: Connection, now: datetime) -> None:
    connection.execute(delete(nodes).where(nodes.c.seen_at < now - SILENCE_OF_THE_DEAD))
