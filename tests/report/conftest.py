import json

import pytest

import corpus_stats
from corpus_stats.pipeline.audit import audit_corpus
from corpus_stats.pipeline.compare import compare_corpora
from corpus_stats.report import page
from corpus_stats.settings.base import checked
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.workspace.runner import Runner

HOSTILE = "</script><img src=x onerror=alert(1)><!-- {{7*7}} '\"&"


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def drawn():
    """The site's pages as blocks, once `site` has drawn them."""
    return []


@pytest.fixture(scope="session")
def site(tmp_path_factory, demo_rows, drawn):
    """Reports of a corpus with markup in its texts, labels, metadata and model's name."""
    folder = tmp_path_factory.mktemp("site")
    labels = {"neutral": HOSTILE.replace(" ", "")}
    rows = [
        {
            "premise": f"😀 {p} {HOSTILE} n{i}",
            "hypothesis": h,
            "label": labels.get(x, x) if i % 50 else None,
            "score": len(h) % 5,
            HOSTILE: i % 2,
        }
        for i, (p, h, x) in enumerate(demo_rows * 2)
    ]
    rows[1] |= {"premise": "Rain fell. " * 200 + "It did not stop. " + "Rain fell. " * 200}
    rows[1] |= {"hypothesis": "=It rained."}
    for row in rows[10:120:3]:
        row |= {"hypothesis": f"Never mind, 😀 not so: {row['hypothesis']}"}
    (folder / "train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    places = {"workspace": folder / "w", "reports": folder}
    settings = checked(CorpusSettings, {"name": "odd", "sources": [folder / "train.jsonl"]})
    result = corpus_stats.Audit(
        audit_corpus(settings, Runner(folder / "w"), None), *places.values()
    )
    # A model that calls every negation a contradiction, and is right otherwise.
    guesses = result.sql(
        """SELECT if(cue IS NULL, coalesce(label, 'entailment'), 'contradiction') AS guess
        FROM pairs LEFT JOIN (FROM cue_hits WHERE cue = 'negation') USING (pair) ORDER BY pair"""
    )
    with pytest.MonkeyPatch.context() as patch:
        render = page.render
        patch.setattr(page, "render", lambda blocks: drawn.append(blocks) or render(blocks))
        result.join(guesses["guess"], HOSTILE)
        corpus_stats.audit(name="snli-demo", quick=True, **places)
        compare_corpora(["snli-demo", "odd"], folder / "w", folder, "both")
    return folder
