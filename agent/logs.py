"""The one logger. It goes through `logging`, so a program that imports Habitus hears nothing unless it asks."""

import logging

import structlog

log = structlog.wrap_logger(
    logging.getLogger("habitus"),
    [structlog.stdlib.filter_by_level, structlog.stdlib.add_log_level, structlog.dev.ConsoleRenderer(colors=False)],
    structlog.stdlib.BoundLogger,
    cache_logger_on_first_use=True,
)
