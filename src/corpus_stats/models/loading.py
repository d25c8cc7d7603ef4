"""The one way to open a model, whatever it is."""

from collections.abc import Sequence
from pathlib import Path

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.models import function, kinds, saved
from corpus_stats.models.interface import Model
from corpus_stats.models.prompt import read_prompt
from corpus_stats.models.scoring import Scorer
from corpus_stats.version import VERSION
from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.files import sha256

#: Pairs at a time, for a function, a transformer, and a model that answers thousands a second.
_FEW, _SOME, _MANY = 32, 512, 20_000


def load_model(
    source: str | Path | function.Function,
    vectors: str | None = None,
    label_names: Sequence[str] | None = None,
    *,
    prompt: Path | None = None,
    labels: Sequence[str] = (),
    windows: bool = False,
    workspace: Path | None = None,
    name: str | None = None,
) -> Scorer:
    """A function, `module:function`, a saved model's folder, or a Hugging Face name or folder.

    `vectors` says where a saved model's word vectors are, if they have moved since it was trained.
    `label_names` names a model's numbered outputs. With a `prompt`, the model is a language model,
    which chooses among those names or else the corpus's `labels`. With a `workspace`, the answers
    of any but a function are kept there under the model's content, so that a job resumes.
    """
    name = name or (
        getattr(source, "__name__", "The function") if callable(source) else str(source)
    )
    is_function = callable(source) or function.is_reference(str(source))
    folder = Path(str(source)).expanduser()
    is_saved = not is_function and (folder / saved.RECORD).exists()
    if (prompt or windows) and (is_function or is_saved):
        given = option("prompt") if prompt else option("windows", True)
        raise CorpusStatsError(f"{given} is for Hugging Face models, and {name} is not one.")
    model: Model
    if is_function:
        called = source if callable(source) else function.imported(str(source), Path.cwd())
        # Nothing that can be seen of a function says whether it still gives the same answers.
        return Scorer(name, function.FunctionModel(name, called, label_names), _FEW)
    if is_saved:
        if label_names:
            raise CorpusStatsError(f"{source} knows its labels. Drop {option('label_names')}.")
        model, batch, content = _saved(folder, vectors)
    else:
        kinds.require_extra("A Hugging Face model")
        from corpus_stats.models.classifier import Classifier
        from corpus_stats.models.huggingface import revision
        from corpus_stats.models.prompted import Prompted

        asked = read_prompt(prompt, label_names or labels) if prompt else None
        model = (
            Prompted(str(source), asked, windows)
            if asked
            else Classifier(str(source), label_names, windows)
        )
        batch, content = _SOME, [revision(str(source)) if workspace else None, asked, windows]
    key = content_key(VERSION, content, label_names)
    kept = workspace / "cache" / f"answers-{key}" if workspace else None
    return Scorer(name, model, batch, kept, limited=not is_saved or batch == _SOME)


def _saved(folder: Path, vectors: str | None) -> tuple[Model, int, list[object]]:
    kind, settings = saved.read_record(folder)
    if vectors and "vectors" in settings:
        settings["vectors"] = vectors
    model: Model = kinds.module_of(kind).load(folder, settings)
    content: list[object] = [sha256(folder / saved.RECORD)]
    if kind != "neural":
        return model, _MANY, content
    from corpus_stats.models.huggingface import revision

    # It holds its two networks by name only.
    return model, _SOME, [*content, revision(settings["classifier"]), revision(settings["encoder"])]
