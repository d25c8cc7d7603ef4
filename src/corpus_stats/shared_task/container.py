"""What a method's container does: read the data in one folder, and predict into another."""

from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats.containers import files_of
from corpus_stats.models.interface import Model
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.shared_task.passages import read_passages
from corpus_stats.shared_task.predictions import FILE_NAME, write_predictions


def predict_folder(
    model: Model, input_folder: Path, output_folder: Path, workspace: Path, prompt: Path | None
) -> pl.DataFrame:
    """Write predictions.txt for the one data file in `input_folder`."""
    if output_folder.is_file():
        raise CorpusStatsError(
            f"{output_folder} is a file. With {option('input')}, {option('output')} is a folder."
        )
    # An earlier run's output is not data, should the two folders be the same.
    files = sorted({file.path for file in files_of(input_folder) if file.name != FILE_NAME})
    if len(files) != 1:
        raise CorpusStatsError(
            f"{input_folder} must hold one data file, and it holds "
            f"{listing(file.name for file in files)}. Leave only the evaluation data in it."
        )
    with guarded(output := output_folder / FILE_NAME, workspace, [files[0], prompt]):
        pairs = read_passages(files[0]).select("premise", "hypothesis")
        write_predictions(predictions := model.predict(pairs), output)
    return pairs.hstack(predictions)
