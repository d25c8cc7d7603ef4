"""Arguments, printing and exit codes. Commands import the heavy libraries only when they run."""

import atexit
import gc
import logging
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from corpus_stats.cli.processor import avoid_slow_sorting
from corpus_stats.errors import CorpusStatsError, front_end
from corpus_stats.messages import log
from corpus_stats.version import VERSION

#: Each is a module of this package with a `command`: a function, or a Typer of subcommands.
COMMANDS = {
    "Audit a corpus": ("run", "compare", "export"),
    "Test a model": ("join", "predict", "probe"),
    "Use the results": ("sql", "figures"),
    "Keep a workspace": ("list", "remove", "schedule"),
    "Repeat the paper's experiments": ("generate", "train", "experiment"),
    "Run the shared task": ("score", "task"),
}


class _ByJob(TyperGroup):
    """Lists the commands under the job that each does."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, names in COMMANDS.items():
            summaries = (
                self.commands[n].get_short_help_str(formatter.width - width - 6) for n in names
            )
            with formatter.section(job):
                formatter.write_dl(
                    [(n.ljust(width), s) for n, s in zip(names, summaries, strict=True)]
                )


def _show_version(asked: bool) -> None:
    if asked:
        print(f"corpus-stats {VERSION}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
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
    for name in (name for names in COMMANDS.values() for name in names):
        command = import_module(f"{__name__}.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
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
        # Imports make many objects and no garbage. Looking for some slows a short command.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        avoid_slow_sorting()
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
