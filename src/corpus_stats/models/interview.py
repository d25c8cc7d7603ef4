"""Asking a model that writes: each distinct prompt once, with each reply kept as it comes."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.messages import log, progress
from corpus_stats.models import replies
from corpus_stats.models.interface import CUT, FINISH, REPLY, SCORES
from corpus_stats.models.prompt import Asked, Prompt, asked_in
from corpus_stats.models.replies import Reply, Writer
from corpus_stats.schema import PROBABILITY_PREFIX


@dataclass
class Interview:
    name: str
    writer: Writer
    prompt: Prompt
    #: Where its replies are kept, a file for each, if anywhere.
    folder: Path | None
    #: Whether they outlast the job. Nothing says when a server's name comes to mean another model.
    lasting: bool
    #: Whether an example whose request failed is left out. Otherwise the job stops.
    allow_partial: bool = False
    takes_items: bool = field(init=False)
    _files: list[Path] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.takes_items = self.prompt.has_options

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        return self.answers(pairs).drop(CUT)

    def answers(
        self, pairs: pl.DataFrame, vet: Callable[[pl.DataFrame], object] = len
    ) -> pl.DataFrame:
        asked, plain = asked_in(pairs), self.writer.as_text
        prompts = [
            self.prompt.filled(Asked(plain(a), plain(b), [*map(plain, options)]))
            for a, b, options in asked
        ]
        distinct = list(dict.fromkeys(prompts))
        found = {prompt: reply for prompt in distinct if (reply := self._kept(prompt))}
        if found:
            said = f"{len(found):,} of the {len(distinct):,} prompts"
            log.info("%s has already replied to %s.", self.name, said)
        if new := [prompt for prompt in distinct if prompt not in found]:
            self._ask(new, found)
        self._files += filter(None, map(self._file, found))
        answers = replies.read(self.prompt, asked, [found.get(prompt) for prompt in prompts])
        self._report(answers)
        given = any(reply.first_tokens for reply in found.values())
        if given and not any(
            name == SCORES or name.startswith(PROBABILITY_PREFIX) for name in answers.columns
        ):
            log.info(
                "There are no probabilities, since some replies do not start with their answer."
            )
        return answers.with_columns(pl.lit(False).alias(CUT))

    def finished(self) -> None:
        """The job's result is safely stored."""
        if self.folder and not self.lasting:
            for path in self._files:
                path.unlink(missing_ok=True)
            with suppress(OSError):  # Another job's replies are still there.
                self.folder.rmdir()

    def _ask(self, prompts: list[str], found: dict[str, Reply]) -> None:
        def keep(prompt: str, reply: Reply) -> None:
            found[prompt] = reply
            self._keep(prompt, reply)
            advance(1)

        def kept() -> str:
            again = f" Its {len(found):,} replies so far are kept: run this again to go on."
            return again if found and self.folder else ""

        try:
            with progress(f"Asking {self.name}", len(prompts)) as advance:
                failures = self.writer.write(prompts, keep, resumed=bool(found))
        except CorpusStatsError as error:
            raise CorpusStatsError(f"{error}{kept()}") from None
        if not failures:
            return
        ((reason, _),) = Counter(failures).most_common(1)
        what = f"{len(failures):,} of {len(prompts):,} requests to {self.name} failed: {reason}."
        if not (found and self.allow_partial):
            otherwise = f" {option('allow_partial', True)} leaves those examples out."
            raise CorpusStatsError(what + kept() + (otherwise if found else ""))
        log.warning("%s Those examples are left out.", what)

    def _report(self, answers: pl.DataFrame) -> None:
        given = answers.drop_nulls(FINISH)
        cut = given.filter(pl.col(FINISH) == "length")
        if "predicted" in given.columns:
            cut = cut.filter(pl.col("predicted").is_null())
            if len(lost := given.filter(pl.col("predicted").is_null())):
                counted = f"{len(lost):,} of {len(given):,}"
                log.warning(
                    "Replies that name no answer: %s, such as %.80r.", counted, lost[0, REPLY]
                )
        if len(cut):
            counted, more = f"{len(cut):,} of {len(given):,}", option("max_tokens")
            log.warning("Replies that the token limit cut short: %s. Raise %s.", counted, more)

    def _file(self, prompt: str) -> Path | None:
        name = hashlib.blake2b(prompt.encode(), digest_size=16).hexdigest()
        return self.folder and self.folder / f"{name}.json"

    def _kept(self, prompt: str) -> Reply | None:
        with suppress(OSError, ValueError, TypeError):  # A torn file's prompt is asked again.
            if path := self._file(prompt):
                return Reply(**json.loads(path.read_bytes()))
        return None

    def _keep(self, prompt: str, reply: Reply) -> None:
        try:
            if path := self._file(prompt):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(json.dumps(reply._asdict()), encoding="utf-8")
        except OSError as error:
            log.warning("This run cannot resume, as its replies cannot be kept: %s.", error)
            self.folder = None
