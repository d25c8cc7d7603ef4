"""When a scheduled study runs."""

import asyncio
from datetime import datetime, timedelta
from zoneinfo import available_timezones

from prefect.schedules import Cron, Interval, Schedule
from prefect.server.schemas.schedules import CronSchedule

from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log

_NIGHTLY = "For 02:00 each night, give '0 2 * * *'."


def timetable(cron: str | None, every: float | None, timezone: str) -> Schedule:
    """The schedule that the flags ask for. For `cron`, this prints its next three times."""
    if timezone != "UTC" and timezone not in available_timezones():
        raise CorpusStatsError(f"{timezone!r} is not a time zone. Give one such as Europe/Oslo.")
    if cron is None:
        return Interval(timedelta(seconds=every or 0), timezone=timezone)
    try:
        schedule = Cron(cron, timezone=timezone)
    except ValueError:
        raise CorpusStatsError(f"{cron!r} is not a cron expression. {_NIGHTLY}") from None
    if not (times := _next_times(cron, timezone)):
        raise CorpusStatsError(
            f"{cron!r} never falls due. The fields are minute, hour, day of the month, month and "
            f"day of the week. {_NIGHTLY}"
        )
    if len(fields := cron.split()) > 5:
        log.warning(
            "%r has more than five fields. Prefect takes the sixth for the seconds, where some "
            "schedulers take the first. If you meant the first, give %r.",
            cron,
            " ".join(fields[1:6]),
        )
    print(f"Next runs ({timezone}): {', '.join(f'{time:%a %Y-%m-%d %H:%M:%S}' for time in times)}")
    return schedule


def _next_times(cron: str, timezone: str) -> list[datetime]:
    """By the server's own reckoning, as cron libraries differ on seconds, weekdays and clocks."""
    for n in (3, 2, 1):  # With a year in it, an expression may have fewer times left.
        try:
            return list(asyncio.run(CronSchedule(cron=cron, timezone=timezone).get_dates(n=n)))
        except ValueError:
            continue
    return []
