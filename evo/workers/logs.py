"""Workers' log records reach the parent's loggers through multiprocessing-logging."""

import logging
import multiprocessing.queues
from logging.handlers import QueueHandler
from multiprocessing.context import BaseContext
from typing import Any

from multiprocessing_logging import MultiProcessingHandler


class LogQueue(multiprocessing.queues.Queue):  # type: ignore[type-arg]
    def qsize(self) -> int:
        # The handler drains until this is zero. The real count is missing on macOS, and stays
        # above zero when a worker was killed while logging.
        return int(not self.empty())


class _Relay(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        logging.getLogger(record.name).handle(record)


def open_log_handler(context: BaseContext) -> Any:
    """A handler that relays whatever workers put on its `queue`."""
    handler = MultiProcessingHandler("evo-worker-logs", _Relay())
    # Its own queue suits only the default start method.
    handler.queue = LogQueue(ctx=context)
    return handler


def forward_logs(queue: LogQueue, level: int) -> None:
    logger = logging.getLogger("evo")
    logger.setLevel(level)
    logger.addHandler(QueueHandler(queue))
