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
    corpus: Annotated[str, Argument(help="The name of a corpus that `run` has audited.")],
    model: Annotated[
        str | None,
        Option(
            "--model",
            metavar="MODEL",
            help="The model to run, as for `predict`. With --predictions, only its name.",
        ),
    ] = None,
    name: Annotated[
        str | None, Option(help="What the report calls the model. Default: MODEL as typed.")
    ] = None,
    output: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the edited pairs, for a model that runs elsewhere."),
    ] = None,
    predictions: Annotated[
        Path | None,
        Option(metavar="FILE", help="Read a model's answers to the pairs that --output wrote."),
    ] = None,
    split: Annotated[
        str | None, Option(metavar="NAME", help="The split to edit. Default: test, else dev.")
    ] = None,
    edit: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Make only this edit, such as negation. Repeatable."),
    ] = None,
    limit: Annotated[
        int | None,
        Option(metavar="N", help="How many pairs each edit is applied to. Default: 120."),
    ] = None,
    seed: Annotated[
        int | None,
        Option(metavar="N", help="The seed for choosing pairs and sentences. Default: 0."),
    ] = None,
    prompt: Prompt = None,
    windows: Windows = False,
    vectors: Vectors = None,
    label_names: OutputNames = None,
    prediction_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of predictions.")
    ] = None,
    id_column: options.IdColumn = None,
    extract: Annotated[
        str | None,
        Option(
            metavar="REGEX",
            help="Take the answer from a text: the first group of this pattern's last match.",
        ),
    ] = None,
    map_: Annotated[
        list[str] | None,
        Option(
            "--map", metavar="FROM=TO", help="Read the answer FROM as the label TO. Repeatable."
        ),
    ] = None,
    allow_partial: Annotated[
        bool,
        Option(
            "--allow-partial",
            help="Leave out a pair unless both of its edited versions have an answer.",
        ),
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

    Each pair is edited twice: once to add the cue, and once to add similar text without it (the
    placebo). The model's answers to the two versions are compared.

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
        print("Run your model on them, then read its answers with:")
        print(f"  corpus-stats probe {corpus} --predictions FILE --model NAME")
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
