"""The commands that test a model."""

from pathlib import Path
from typing import Any

from corpus_stats import api
from corpus_stats.cli.printing import show_lines, show_report
from corpus_stats.cli.usage import (
    ANSWER_FORM,
    CORPUS,
    FILE,
    PAGE,
    PROMPT,
    READING,
    VECTORS,
    WORKSPACE,
    usage,
)

_ANSWERS = f"""
    --prediction-column COLUMN  The column of predictions.
    --extract REGEX   Take the answer from a text: the first group of this pattern's last match.
    --map FROM=TO...  Read the answer FROM as the label TO. * matches other answers. Repeatable.
    {FILE}"""
_RUNNING = f"""{VECTORS}{PROMPT}
    --label-names A,B,C  The model's labels in order, if it does not name them.
    --windows            Read a long premise in overlapping windows. Otherwise it is refused.
    --generate           A local language model writes its answers. Default: the likeliest is taken.
    --max-tokens N       The longest reply. Default: 64, or 512 to an open question.
    --endpoint URL       An OpenAI-compatible server, which knows the model by the name MODEL.
    --api-key-env NAME   The environment variable that holds the server's key.
    --concurrency N      How many requests are under way at once. Default: 4.
    --timeout SECONDS    How long to wait for a reply before asking again. Default: 300."""


def _opened(corpus: str, options: dict[str, Any]) -> "api.Audit":
    return api.open(corpus, **{key: options.pop(key, None) for key in ("workspace", "reports")})


@usage(f"""{CORPUS}
    FILE             A model's labels, answers, probabilities, logits, scores or evaluation log.
                     Several files are several models, unless each answers another subtask.
                     A folder stands for its files.
    --wide           Every column of the file but its ids and texts is a model.
    --model NAME     The model's name, or a prefix with several files. Default: the file's name.
    --family NAME    Report the files together, as seeds of one model.
    --split NAME     The split, if more than one would fit.
    --allow-partial  Accept predictions for only some of the examples.
    --as-given       Join rows that look misaligned with the corpus all the same.
    --held-out       The model was not fitted on this split, so it may judge the split's labels.
    --correct-column COLUMN  The file's own verdict on each answer, to check against the corpus.
    --unparsed wrong|skip  Count answers that name no label as wrong, or leave them out.
    {ANSWER_FORM}{_ANSWERS}{PAGE}""")
def join(corpus: str, files: list[Path], open: bool = False, **options: Any) -> None:
    """Add a model's predictions to a corpus's report.

    Rows are matched to examples by id, or failing that by their texts, or by position. Joining
    under a name that is already in use replaces that model.

    Example: corpus-stats join snli seed*.txt --family bert --split dev --label-names e,n,c
    """
    audit = _opened(corpus, options)
    show_lines(audit.join(files, **options).summary)
    show_report(audit.report, open)


@usage(f"""
    MODEL          A folder that `train` saved, a Hugging Face name or folder, module:function,
                   or a served model's name.
    CORPUS         Files or a folder, or a name in the workspace.
    --output FILE  Its suffix sets the format. With --input, it is a folder.
    --split NAME   The split to predict. Default: test, or the only one.
    --input DIR    A folder of shared-task files, in place of CORPUS.
    --allow-partial  Leave out the examples whose request to a server failed.
    {READING}{_RUNNING}{WORKSPACE}""")
def predict(model: str, corpus: list[str] | None = None, *, output: Path, **options: Any) -> None:
    """Write a model's predictions, ready for `join`.

    Example: corpus-stats predict cross-encoder/nli-deberta-v3-xsmall test.jsonl --output p.jsonl
    """
    count = len(api.predict(model, corpus, output, **options))
    print(f"Wrote {count:,} predictions to {output if corpus else output / 'predictions.txt'}")


@usage(f"""{CORPUS}
    --model MODEL       The model to run, as for `predict`. With --predictions, only its name.
    --name NAME         What the report calls the model. Default: MODEL as typed.
    --output FILE       Write the edited examples, for a model that runs elsewhere.
    --predictions FILE  Read a model's answers to the examples that --output wrote.
    --split NAME        The split to edit. Default: test, else dev.
    --edit NAME...      Make only this edit, such as negation, without_question or delete:WORD.
                        Repeatable.
    --limit N           How many examples each edit is applied to. Default: 120.
    --seed N            The seed for choosing examples and sentences. Default: 0.
    --as-given          Read answers that look misaligned with the edited examples all the same.
    --allow-partial     Leave out an example unless all its edited versions have an answer.
    {_ANSWERS}{_RUNNING}{PAGE}""")
def probe(corpus: str, open: bool = False, **options: Any) -> None:
    """Test whether a model uses each cue, by editing examples.

    Each example is edited twice: once to add the cue, and once to add similar text without it (the
    placebo). The model's answers to the two versions are compared. An item is also asked in every
    rotation of its options, and without its question.

    Example: corpus-stats probe snli --model cross-encoder/nli-deberta-v3-xsmall
    """
    audit = _opened(corpus, options)
    show_lines(audit.probe(**options).summary)
    if options.get("output"):
        print("Run your model on them, then read its answers with:")
        print(f"  corpus-stats probe {corpus} --predictions FILE --model NAME")
    else:
        show_report(audit.report, open)
