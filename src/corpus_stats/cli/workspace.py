"""The commands that keep a workspace."""

from contextlib import suppress
from typing import Any

from corpus_stats import api
from corpus_stats.cli.printing import show_lines
from corpus_stats.cli.usage import FOLDERS, WORKSPACE, usage
from corpus_stats.settings.folders import workspace_folder


@usage(WORKSPACE)
def list(workspace: str | None = None) -> None:
    """Show the workspace's corpora and models."""
    if not (corpora := api.list(folder := workspace_folder(workspace))):
        print(f"There are no corpora in {folder}. Add one with `corpus-stats run`.")
    for corpus in corpora:
        earlier = f"; {corpus.earlier} earlier kept" if corpus.earlier else ""
        show_lines([f"{corpus.name} ({corpus.created[:16].replace('T', ' ')} UTC{earlier})"])
        for split, size in corpus.splits.items():
            models = ", ".join(corpus.models[split])
            show_lines([f"  {split}: {size}" + (f"; models: {models}" if models else "")])


@usage(f"""
    CORPUS        The corpus to remove, or to remove a model or old results from.
    --model NAME  Remove only this model.
    --split NAME  Remove the model from this split only.
    --old         Remove only earlier results, and cached work that no corpus uses.{FOLDERS}""")
def remove(corpus: str | None = None, **options: Any) -> None:
    """Remove a corpus, a model, or old results.

    Your source files are never touched.

    Example: corpus-stats remove snli --model bert
    """
    print(api.remove(corpus, **options))


@usage(f"""
    STUDY            A study.toml. It is read afresh at each run.
    --cron EXPR      When to run, as a cron expression.
    --every SECONDS  Run at this interval instead.
    --timezone ZONE  The time zone of --cron. Default: UTC.{FOLDERS}""")
def schedule(study: str, **options: Any) -> None:
    """Run a study on a schedule, until stopped.

    It uses the Prefect server at $PREFECT_API_URL, or else starts one on this machine only.

    Example: corpus-stats schedule study.toml --cron "0 2 * * *"
    """
    with suppress(KeyboardInterrupt):
        api.schedule(study, **options)
