"""What a probe of one split will edit: its cues as the audit has them, and each one's edits."""

from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from corpus_stats.cues.catalogue import NAMED
from corpus_stats.cues.cue import Cue
from corpus_stats.cues.discovery import ngram_cue
from corpus_stats.cues.edits import rewrites
from corpus_stats.cues.edits.catalogue import edits_of
from corpus_stats.cues.edits.edit import Edit
from corpus_stats.cues.edits.rewrites import DELETE, Rewrite
from corpus_stats.cues.surface import surface_cue
from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.kinds import Kind, Trait
from corpus_stats.messages import log
from corpus_stats.schema import CONTRADICTION, CORRECT, ENTAILMENT, SIDES
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.cues import CueFile
from corpus_stats.settings.probe import Editing
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.tables import with_labels
from corpus_stats.workspace.views import opened

_USUAL_SPLITS = ("test", "dev", "validation", "dev_matched", "validation_matched")
_TELLING = """
    SELECT DISTINCT ngram FROM discovered_cues
    WHERE $here AND significant AND NOT contains(ngram, ' ') ORDER BY ngram"""


@dataclass(frozen=True)
class Claim:
    """A row of the `cues` view, with the cue's code if that can be had again."""

    name: str
    definition: str
    target_label: str | None
    direction: str
    unavailable_because: str | None
    cue: Cue | None
    sentences: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Plan:
    split: str
    language: str
    comparable: bool
    #: Whether the labels are those of inference, which an edit of one side can keep.
    inference: bool
    kind: Kind
    claims: list[Claim]
    #: Words that give a label away, and so make no placebo.
    telling: list[str]
    #: The edits that were asked for, or none for all.
    chosen: tuple[str, ...] = ()
    #: Each word to delete, with the label that it goes with.
    deletions: tuple[tuple[str, str], ...] = ()

    @property
    def single(self) -> bool:
        return not self.kind.sides.premise

    def edits(self, claim: Claim) -> list[Edit] | str:
        """A cue's edits, or the reason that it has none."""
        if claim.unavailable_because:
            return claim.unavailable_because
        if claim.cue is None:
            return "its code is not kept in the workspace"
        found = edits_of(claim.cue, self.language, claim.sentences, self.telling, self.inference)
        if isinstance(found, str):
            return found
        if claim.target_label is None:
            return "it never fires in the training split, and so points to no label"
        if self.inference or claim.sentences:
            return found
        alike = [edit for edit in found if edit.place == "both"]
        return (
            alike or "its edit treats the sides unequally, which is safe for inference labels only"
        )

    @property
    def rewrites(self) -> list[Rewrite]:
        if Trait.OPEN in self.kind.traits:
            return [rewrites.UNRELATED, rewrites.SHUFFLED]
        return [rewrites.SHUFFLED] if self.single else [rewrites.SHUFFLED, rewrites.OTHER_PREMISE]

    def wants(self, name: str) -> bool:
        return not self.chosen or name in self.chosen


def plan(audit: AuditBuilder, editing: Editing) -> Plan:
    split, name = chosen_split(audit, editing.split), audit.settings.name
    with opened(audit.runner.workspace, {name: audit.manifest()}) as views:
        telling = views.frame(_TELLING)["ngram"].to_list()
        rows = views.on(split).rows("FROM cues WHERE $here ORDER BY cue")
        language = views.on(split).language
        languages = views.on(split).info.language_pairs
    comparable = all(one == other for one, other in languages)
    kind = audit.kind
    inference = bool({ENTAILMENT, CONTRADICTION} & {*audit.labels} and kind.sides.premise)
    claims = _claims(audit, rows) if Trait.CLASSES in kind.traits else []
    whole = Plan(split, language, comparable, inference, kind, claims, telling)
    edits = {claim.name: whole.edits(claim) for claim in whole.claims}
    made = [edit for own in edits.values() if not isinstance(own, str) for edit in own]
    known = [*(edit.name for edit in made), *(own.name for own in whole.rewrites), f"{DELETE}WORD"]
    chosen, deletions = set(editing.edit), {}
    for asked in editing.edit:
        if asked.startswith(DELETE) and (word := asked.removeprefix(DELETE).strip().lower()):
            deletions[word] = _label_of(word, audit)
        elif isinstance(reason := edits.get(asked), str):
            raise CorpusStatsError(f"The cue {asked!r} has no edit: {reason}.")
        elif asked not in known:
            raise CorpusStatsError(f"No edit is named {asked!r}. Choose from {listing(known, 60)}.")
    if not inference and (unequal := [edit.name for edit in made if edit.place != "both"]):
        log.warning(
            "Your sentences for %s treat the sides unequally, and these are not inference labels. "
            "Check that the edited pairs keep their labels.",
            listing(unequal),
        )
    reasons = {name: why for name, why in edits.items() if isinstance(why, str)}
    for reason in dict.fromkeys(reasons.values()) if not editing.edit else ():
        log.info("No edit for %s: %s.", listing(n for n in reasons if reasons[n] == reason), reason)
    return replace(whole, chosen=tuple(sorted(chosen)), deletions=tuple(sorted(deletions.items())))


def _label_of(word: str, audit: AuditBuilder) -> str:
    """The label of highest lift among the training examples that have a word."""
    if Trait.OPEN in audit.kind.traits:
        return CORRECT
    tables, split = audit.tables, str(audit.training)
    pairs = with_labels(tables.files("pairs", split), tables.file("label_map", split))
    has = pl.any_horizontal(pl.col(*SIDES).str.contains(rewrites.pattern_of(word)))
    shares = pairs.drop_nulls("label").group_by("label").agg(share=has.mean()).collect()
    label, share = shares.sort("share", "label", descending=[True, False]).row(0)
    if not share:
        raise CorpusStatsError(
            f"No labelled {audit.kind.example} of {split!r} has “{word}”, so it points to no label."
        )
    return str(label)


def chosen_split(audit: AuditBuilder, asked: str | None) -> str:
    """The split that was asked for, else one that a model is unlikely to have been trained on."""
    labelled = audit.labelled
    if not labelled:
        raise CorpusStatsError(f"A probe needs labels, and {audit.settings.name!r} has none.")
    if asked and asked not in labelled:
        raise CorpusStatsError(
            f"The corpus has no labelled split {asked!r}. Choose one of {listing(labelled)}."
        )
    usual = [split for split in _USUAL_SPLITS if split in labelled]
    held_out = [split for split in labelled if split != audit.training]
    return asked or [*usual, *held_out, *labelled][0]


def _claims(audit: AuditBuilder, rows: list[dict[str, Any]]) -> list[Claim]:
    """The cues are made again from the recorded settings, as a finished audit holds no code."""
    said: dict[str, Any] = {k: v for k, v in audit.recorded.items() if k in CueFile.model_fields}
    # A Polars expression is not recorded.
    kinds = {"words", "regex", "pairs", "sql"}
    said["cue"] = [cue for cue in said.get("cue", ()) if kinds & cue.keys()]
    file = CueFile(**said)
    groups = audit.kind.cue_groups(CorpusSettings.model_construct(**dict(file)), audit.labels)
    named = {(c.name, c.origin): c for group in (NAMED.values(), *groups) for c in group}
    supplied, claims = file.edits or {}, []
    for row in rows:
        name, target = row["cue"], row["target_label"]
        cue = named.get((name, row["origin"]))
        if row["origin"] == "discovered":
            side, _, ngram = name.partition(":")
            cue = ngram_cue(side, ngram, target, audit.kind.sides)
        elif row["origin"] == "surface":
            cue = surface_cue(name, audit.kind.sides)
        stated = row["definition"], target, row["direction"], row["unavailable_because"]
        claims.append(Claim(name, *stated, cue, supplied.get(name, ())))
    if unknown := sorted(supplied.keys() - {claim.name for claim in claims}):
        log.warning("[edits] has sentences for %s, but no cue has that name.", listing(unknown))
    return claims
