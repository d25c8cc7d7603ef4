"""The scores where no shortcut helps, and a statement for a release."""

from corpus_stats import kinds
from corpus_stats.analyses.defects.findings import BROKEN, counted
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
        (SELECT count(*) FROM internal.leak_shares WHERE corpus = $corpus) AS leaks,
        (SELECT count(*) FROM part_overlaps WHERE corpus = $corpus) AS overlaps"""
_OF_ANY_KIND = ("empty_text", "garbled_text")


def sections(views: Views) -> list[Section]:
    return [Section("Without the shortcuts", [*card(views)])]


def card(views: Views) -> list[Grid]:
    if kinds.Trait.CLOSED not in (kind := kinds.of(views)).traits:
        return []
    caption = (
        f"No valid cue points to the answer of these {kind.example}s, so a model that follows such "
        "cues gains nothing on them. `export --subset no_shortcut` writes them."
    )
    sql = _SCORES.format(Examples=f"{kind.example}s")
    return [grid(views, "Scores where no shortcut helps", sql, caption=caption)]


def methods(views: Views) -> list[str]:
    """The defects, the shortcuts, the guesser's score, and what was checked and found clean."""
    kind, manifest, by_split = kinds.of(views), views.manifest, counted(views).values()
    kinds_of = {
        "duplicate": "an earlier copy in the same split",
        "conflicting_duplicate": f"a copy with another {kind.answer}",
        **{
            name: what for name, what in BROKEN.items() if name in _OF_ANY_KIND or not kind.one_pair
        },
    }
    sizes = {
        what: sum(c[name]["k"] for c in by_split if name in c) for name, what in kinds_of.items()
    }
    total = count(sum(split.examples for split in manifest.splits), kind.example)
    found = [f"{k:,} {'has' if k == 1 else 'have'} {what}" for what, k in sizes.items() if k]
    said = [f"Of the {total}, {joined(found)}."] if found else []
    if valid := views.frame(_VALID, classes=kind.one_pair)["cue"].to_list():
        said.append(
            f"The cues that predict the answer, in some split or part, are {joined(valid, 8)}."
        )
    said += [finding.sentence for finding in findings.findings(views)]
    (checked,), full = views.rows(_CHECKED), not manifest.settings.get("quick")
    labelled = kinds.Trait.CLOSED in kind.traits and any(s.labelled for s in manifest.splits)
    clean = {
        **{
            what: not k and not _by_design(views, name)
            for (what, k), name in zip(sizes.items(), kinds_of, strict=True)
        },
        "a copy in another part": manifest.has("parts") and not checked["overlaps"],
        "a copy in another split": manifest.has("leakage") and not checked["leaks"],
    }
    if absent := [what for what, is_clean in clean.items() if is_clean]:
        said.append(f"No {kind.example} was found to have any of these: {'; '.join(absent)}.")
    if labelled and not valid:
        said.append("No cue was found to predict the answer.")
    elif labelled and full and not checked["marks"]:
        said.append("No white space, capital, punctuation mark or number was found to predict it.")
    return said


def _by_design(views: Views, defect: str) -> bool:
    """Whether examples have it that are not listed, since most of their split does."""
    of_items = {
        "no_key": "coalesce(n_right, 0) = 0",
        "several_keys": "n_right > 1",
        "one_option": "n_options = 1",
    }
    if defect == "empty_text":
        return bool(views.frame("SELECT sum(empty) FROM ledger WHERE corpus = $corpus").item())
    sql = f"SELECT count(*) FROM items WHERE corpus = $corpus AND {of_items.get(defect, 'false')}"
    return bool(views.frame(sql).item())
