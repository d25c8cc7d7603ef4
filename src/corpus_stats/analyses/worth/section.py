"""The scores where no shortcut helps, and a statement for a release."""

from corpus_stats import kinds
from corpus_stats.analyses.defects.findings import BROKEN, counted
from corpus_stats.analyses.leakage import findings as leakage
from corpus_stats.analyses.worth import findings
from corpus_stats.report.blocks import Grid, Section
from corpus_stats.report.grids import grid
from corpus_stats.report.wording import count, joined
from corpus_stats.workspace.views import Views

_SCORES = """
    SELECT split AS "Split", model AS "Model", n_all AS "All {Examples}",
        accuracy_all AS "Accuracy on all %", n AS "With no shortcut",
        accuracy AS "Accuracy on those %"
    FROM model_no_shortcut_scores WHERE corpus = $corpus
    ORDER BY split, accuracy_all DESC, model"""
_VALID = """
    SELECT cue FROM (
        SELECT corpus, cue, abs(productivity - chance) * sqrt(n_applicable) AS size, verdict
        FROM option_cues
        UNION ALL
        SELECT corpus, cue, abs(validity) * sqrt(n_cue), verdict FROM cue_claims
        WHERE subset = 'all' AND $classes
        UNION ALL
        SELECT corpus, cue, abs(rate - chance) * sqrt(n), verdict FROM part_cues
    )
    WHERE corpus = $corpus AND verdict IN ('valid', 'reversed')
    GROUP BY cue ORDER BY round(max(size), 9) DESC, cue"""
_CHECKED = """
    SELECT
        (SELECT count(*) FROM cues WHERE corpus = $corpus AND origin = 'surface') AS marks,
        (SELECT count(*) FROM leakage
            WHERE corpus = $corpus AND kind NOT IN ('premise', 'hypothesis')) AS leaks,
        (SELECT count(*) FROM part_overlaps WHERE corpus = $corpus) AS overlaps"""
#: What a split may have by design, and so have no defect for, and yet is not clean of.
_UNLISTED = {
    "empty_text": "SELECT sum(empty) FROM ledger WHERE corpus = $corpus",
    "no_key": "SELECT count(*) - count(gold) FROM stored.examples WHERE corpus = $corpus",
    "several_keys": "SELECT count(*) FROM items WHERE corpus = $corpus AND n_right > 1",
    "one_option": "SELECT count(*) FROM items WHERE corpus = $corpus AND n_options = 1",
}


def sections(views: Views) -> list[Section]:
    return [Section("Without the shortcuts", [*card(views)])]


def card(views: Views) -> list[Grid]:
    kind, users = kinds.of(views), any(m.origin != "baseline" for m in views.manifest.models)
    # Of our own baselines, only a guesser's score on items is worth the query.
    if kinds.Trait.CLOSED not in kind.traits or (kind.one_pair and not users):
        return []
    caption = (
        f"No valid cue points to the answer of these {kind.example}s, so a model that follows such "
        "cues gains nothing on them. `export --subset no_shortcut` writes them."
    )
    sql = _SCORES.format(Examples=f"{kind.example}s")
    return [grid(views, "Scores where no shortcut helps", sql, caption=caption)]


def methods(views: Views) -> list[str]:
    """The defects, the shortcuts, the guesser's score, and what was checked and found clean."""
    kind, manifest = kinds.of(views), views.manifest
    (checked,) = views.rows(_CHECKED)
    said, absent = _defects(views)
    said += leakage.in_all(views) if manifest.has("leakage") else []
    absent += ["a copy in another part"] * (manifest.has("parts") and not checked["overlaps"])
    absent += ["a copy in another split"] * (manifest.has("leakage") and not checked["leaks"])
    clean = [f"No {kind.example} was found to have any of these: {'; '.join(absent)}."]
    if kinds.Trait.CLOSED not in kind.traits or not manifest.training_split:
        return said + clean * bool(absent)
    if valid := views.frame(_VALID, classes=kind.one_pair)["cue"].to_list():
        said.append(
            "The cues that predict the answer, in some split or part, are "
            f"{joined([*map(kind.shown, valid)], 8)}."
        )
    said += [finding.sentence for finding in findings.findings(views)] + clean * bool(absent)
    if manifest.has("mark_counts") and not checked["marks"]:
        said.append("No space, capital, punctuation mark or number was found to give answers away.")
    return said


def _defects(views: Views) -> tuple[list[str], list[str]]:
    """Any sentence on those that there are, and what no example has."""
    kind, by_split = kinds.of(views), counted(views).values()
    possible = ["empty_text", "garbled_text", *["no_key"] * (kinds.Trait.OPEN in kind.traits)]
    described = {
        "duplicate": "an earlier copy in the same split",
        "conflicting_duplicate": f"a copy with another {kind.answer} in the same split",
        **{name: BROKEN[name] for name in (possible if kind.one_pair else BROKEN)},
    }
    found, absent = [], []
    for name, what in described.items():
        if k := sum(counts[name]["k"] for counts in by_split if name in counts):
            found.append(f"{k:,} {'has' if k == 1 else 'have'} {what}")
        elif not (name in _UNLISTED and views.frame(_UNLISTED[name]).item()):
            absent.append(what)
    total = count(sum(split.examples for split in views.manifest.splits), kind.example)
    return [f"Of the {total}, {joined(found)}."] * bool(found), absent
