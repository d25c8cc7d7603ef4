"""Arguments, printing and exit codes. A command loads its part of the API only when it runs."""

import logging
import os
import sys
from contextlib import suppress
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from corpus_stats.cli import corpora, models, paper, results, shared_task, workspace
from corpus_stats.cli.processor import tune
from corpus_stats.cli.usage import Command
from corpus_stats.errors import CorpusStatsError, front_end
from corpus_stats.messages import log
from corpus_stats.version import VERSION

COMMANDS: dict[str, tuple[Command | typer.Typer, ...]] = {
    "Audit a corpus": (corpora.run, corpora.compare, corpora.export),
    "Test a model": (models.join, models.predict, models.probe),
    "Use the results": (results.sql, results.figures),
    "Keep a workspace": (workspace.list, workspace.remove, workspace.schedule),
    "Repeat the paper's experiments": (paper.generate, paper.train, paper.experiment),
    "Run the shared task": (shared_task.score, shared_task.task),
}


class _ByJob(TyperGroup):
    """Lists the commands under the job that each does."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        room = formatter.width - width - 6
        for job, commands in COMMANDS.items():
            names = (
                str(c.info.name) if isinstance(c, typer.Typer) else c.__name__ for c in commands
            )
            rows = [(n.ljust(width), self.commands[n].get_short_help_str(room)) for n in names]
            with formatter.section(job):
                formatter.write_dl(rows)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"corpus-stats {VERSION}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_show_version, help="Print the version.")


def _root(version: Annotated[bool, _VERSION] = False) -> None:
    """Which shortcuts does a corpus teach, and which models learned them?

    Start with `corpus-stats run --open` for a demo, or `corpus-stats run FILE` for your corpus.
    """


def application() -> typer.Typer:
    app = typer.Typer(
        name="corpus-stats",
        cls=_ByJob,
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for command in (command for commands in COMMANDS.values() for command in commands):
        if isinstance(command, typer.Typer):
            app.add_typer(command)
        else:
            app.command()(command)
    return app


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        # Looked up each time: a progress bar swaps sys.stderr to print above itself.
        with suppress(OSError):  # A closed pipe is no reason to abandon the work.
            print(prefix + record.getMessage(), file=sys.stderr, flush=True)


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 on success, 1 when a gate is crossed, 2 on a user's mistake and 3 on our own."""
    if arguments is None:
        tune()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    handler, level = _ToStderr(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate, front_end.command_line = False, True
    try:
        application()(arguments, prog_name="corpus-stats")
    except CorpusStatsError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)  # As after SIGPIPE. Never 0: a gate may not have had its say.
    except Exception:
        sys.excepthook(*sys.exc_info())
        sys.exit(3)
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        log.propagate, front_end.command_line = True, False
