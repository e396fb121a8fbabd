"""How Celery is set up, for those who send tasks and those who run them."""

from celery import Celery

from pipelines.errors import KaimuError
from workers.queues import QUEUES
from workers.settings import Settings

SOCKET_SECONDS = 10
#: Longer than any task may run, or Redis would deliver it a second time.
VISIBILITY_SECONDS = 1800


def task_name(queue: str) -> str:
    return f"kaimu.{queue}"


def connect_celery(settings: Settings) -> Celery:
    if not settings.broker:
        raise KaimuError("workers need a broker: give --broker redis://HOST or set KAIMU_BROKER")
    app = Celery("kaimu", set_as_current=False)
    app.conf.update(
        broker_url=settings.broker,
        broker_transport_options={
            "visibility_timeout": VISIBILITY_SECONDS,
            "socket_timeout": SOCKET_SECONDS,
            "socket_connect_timeout": SOCKET_SECONDS,
        },
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        accept_content=["json"],
        task_queues={queue: {"exchange": queue, "routing_key": queue} for queue in QUEUES},
        task_default_queue="extract",
        task_routes={task_name(queue): {"queue": queue} for queue in QUEUES},
        task_ignore_result=True,
        # With these two, a worker takes a task only when it has a free process for it.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_prefetch_count_reduction=False,
        worker_soft_shutdown_timeout=10,
        worker_redirect_stdouts=False,
    )
    return app
