"""Examples and counterexamples of the leading cues."""

from corpus_stats import kinds
from corpus_stats.analyses.cues.selection import PAPER_CUES, leading_cues
from corpus_stats.report.blocks import Block, Columns, Examples, Section
from corpus_stats.report.examples import examples
from corpus_stats.workspace.views import Views

_FIRST = """
    SELECT cue, claim_holds(label, target_label, direction) AS holds, unnest(min(pair, 3)) AS pair
    FROM cue_hits
    JOIN cues USING (corpus, split, cue)
    JOIN overlap_ranking USING (corpus, split, pair)
    WHERE $here AND cue IN $cues AND target_label IS NOT NULL
    GROUP BY 1, 2"""
_TEXTS = """
    SELECT pair, cue, premise, hypothesis, evidence, [label] AS tags
    FROM cue_hits
    JOIN pairs USING (corpus, split, pair)
    WHERE $here AND cue IN $cues AND pair IN (SELECT unnest($pairs)) AND pair <= $last"""


def section(views: Views) -> Section:
    cues = leading_cues(views, others=4)
    first = views.frame(_FIRST, cues=cues)
    if first.is_empty():
        return Section("Examples of the cues", [])
    pairs = first["pair"]
    texts = views.frame(_TEXTS, cues=cues, pairs=pairs.to_list(), last=pairs.max())
    found = first.join(texts, on=["cue", "pair"]).sort("pair")
    drawn = list(zip(found.select("cue", "holds").rows(), examples(found, views), strict=True))
    blocks: list[Block] = []
    for cue in sorted(cues, key=lambda name: name not in PAPER_CUES):
        lists = [
            Examples(
                f"{kinds.of(views).subject(cue)}: {title}",
                [example for key, example in drawn if key == (cue, holds)],
                folded=cue not in PAPER_CUES,
            )
            for holds, title in ((True, "where its claim holds"), (False, "counterexamples"))
        ]
        blocks.append(Columns(lists))
    return Section("Examples of the cues", blocks)
