import re
from datetime import datetime
from pathlib import Path

import pytest

from corpus_stats.flows.timetable import timetable


def printed_times(capsys):
    found = re.findall(r"\d{4}-[-\d]+ [:\d]+", capsys.readouterr().out)
    return list(map(datetime.fromisoformat, found))


@pytest.mark.parametrize(("cron", "hour"), [("0 2 * * MON", 2), ("0 0 * * 1", 0)])
def test_the_next_three_runs_are_printed(capsys, caplog, cron, hour):
    timetable(cron, None, "Europe/Oslo")
    times = printed_times(capsys)
    assert [(time.weekday(), time.hour, time.minute) for time in times] == [(0, hour, 0)] * 3
    assert (times[2] - times[0]).days == 14
    assert not caplog.messages


def test_six_fields_get_a_warning_with_the_likely_meaning(capsys, caplog):
    timetable("0 0 2 * * *", None, "UTC")
    assert [(time.day, time.hour, time.minute) for time in printed_times(capsys)] == [(2, 0, 0)] * 3
    assert "'0 2 * * *'" in caplog.text


@pytest.mark.parametrize("cron", ["0 2 30 2 *", "0 2 31 4,6 *", "0 0 1 1 * 0 2020"])
def test_a_schedule_that_never_fires_is_refused(cli, cron):
    Path("study.toml").write_text('[[corpus]]\nname = "c"\nsources = "demo"\n')
    assert "never falls due" in cli("schedule", "study.toml", "--cron", cron, code=2).err
