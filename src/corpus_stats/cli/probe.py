"""corpus-stats probe"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli import options
from corpus_stats.cli.predict import OutputNames, Prompt, Windows
from corpus_stats.cli.train import Vectors

_EFFECTS = """
    SELECT split, edit, direction || ' ' || target_label AS points, n, round(effect, 3) AS effect,
        round(effect_low, 3) AS low, round(effect_high, 3) AS high, uses
    FROM probe_effects WHERE model = getvariable('model')
    ORDER BY split, cue IS NULL, effect DESC, edit"""


def command(
    corpus: Annotated[str, Argument(help="A corpus that has been run.")],
    model: Annotated[
        str | None,
        Option("--model", metavar="MODEL", help="As for `predict`. With --predictions, a name."),
    ] = None,
    name: Annotated[
        str | None, Option(help="What the report calls the model. Default: MODEL as typed.")
    ] = None,
    output: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the edited pairs, for a model that runs elsewhere."),
    ] = None,
    predictions: Annotated[
        Path | None, Option(metavar="FILE", help="Read that model's answers, as `join` does.")
    ] = None,
    split: Annotated[
        str | None, Option(metavar="NAME", help="The split to edit. Default: test, else dev.")
    ] = None,
    edit: Annotated[
        list[str] | None, Option(metavar="NAME", help="Make only this edit. Repeatable.")
    ] = None,
    limit: Annotated[
        int | None, Option(metavar="N", help="Source pairs for each edit. Default: 120.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Default: 0.")] = None,
    prompt: Prompt = None,
    windows: Windows = False,
    vectors: Vectors = None,
    label_names: OutputNames = None,
    prediction_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of predictions.")
    ] = None,
    id_column: options.IdColumn = None,
    extract: Annotated[
        str | None, Option(metavar="REGEX", help="The answer is the first group of the last match.")
    ] = None,
    map_: Annotated[
        list[str] | None,
        Option("--map", metavar="FROM=TO", help="The label for an answer. Repeatable."),
    ] = None,
    allow_partial: Annotated[
        bool, Option("--allow-partial", help="Leave out pairs that lack an answer in either arm.")
    ] = False,
    encoding: options.Encoding = None,
    separator: options.Separator = None,
    quoting: options.Quoting = None,
    header: options.Header = None,
    sheet: options.Sheet = None,
    open_: options.Open = False,
    workspace: options.Workspace = None,
    reports: options.Reports = None,
) -> None:
    """Test whether a model uses each cue, by editing pairs.

    Example: corpus-stats probe snli --model cross-encoder/nli-deberta-v3-xsmall
    """
    given = dict(locals(), map=map_, edit=edit or None)

    from dataclasses import replace

    from corpus_stats.cli.printing import show_outcome
    from corpus_stats.cli.results import write_result
    from corpus_stats.errors import CorpusStatsError
    from corpus_stats.pipeline.probe import probe_model, write_edited
    from corpus_stats.settings.base import checked
    from corpus_stats.settings.folders import reports_folder, workspace_folder
    from corpus_stats.settings.probe import Editing, ProbeSettings
    from corpus_stats.workspace.database import connect_to
    from corpus_stats.workspace.runner import Runner

    runner = Runner(workspace_folder(workspace))
    about_a_model = any(
        given[key] for key in ProbeSettings.model_fields.keys() - Editing.model_fields
    )
    if output and not about_a_model:
        editing = checked(Editing, {key: given[key] for key in Editing.model_fields})
        print(f"Wrote {write_edited(corpus, editing, output, runner):,} edited pairs to {output}")
        print(f"Answer each, then: corpus-stats probe {corpus} --predictions FILE --model NAME")
        return
    if output or not (model or predictions):
        raise CorpusStatsError(
            "Give --model MODEL to run a model here. For one that runs elsewhere, give --output "
            "FILE without a model, and later --predictions FILE --model NAME."
        )
    given["model"] = model or (predictions and predictions.stem)
    settings = checked(ProbeSettings, {key: given[key] for key in ProbeSettings.model_fields})
    outcome = probe_model(corpus, settings, runner, reports_folder(reports))
    with connect_to(runner.workspace, {corpus: outcome.manifest}, ["probe_effects"]) as connection:
        connection.execute("SET VARIABLE model = ?", [settings.name])
        write_result(connection, _EFFECTS, "table", None)
    own = [f for f in outcome.findings if (f.kind, f.model) == ("probe", settings.name)]
    show_outcome(replace(outcome, findings=own), open_)
