"""A method's folder: writing its outline, reading what it declares, and checking it."""

import re
from dataclasses import dataclass
from pathlib import Path

from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log
from corpus_stats.shared_task.predictions import FILE_NAME, read_predictions
from corpus_stats.workspace.files import write_text

README = "README.md"
DOCKERFILE = "Dockerfile"

_README = """\
# {name}

- Author: <!-- Your name. Anonymous entries are not accepted. -->
- Affiliation: <!-- Your organisation, or "Independent". -->

## Method

<!-- How does it reach its scores? Say enough for someone else to build on it. -->

## Links

<!-- One or more addresses: code, logs, a paper or a post. -->

## Auxiliary data

<!-- Write "None", or one list item for each data set or pretrained model, with its link.
     If not every entrant can get it, add the word "proprietary" to its item. -->
"""

_DOCKERFILE = """\
# docker build -t {image} .
# docker run -v "$PWD/data:/input" -v "$PWD/out:/out" {image}
#
# Any image will do that reads the data file in /input and writes /out/predictions.txt.
# This one runs a model that `corpus-stats train` saved in ./model. It needs a wheel beside it:
#   pip wheel --no-deps --wheel-dir . PATH/TO/corpus-stats
FROM python:3.11-slim

COPY corpus_stats-*.whl /wheels/
# For a neural model, set EXTRAS to [models].
ARG EXTRAS=""
RUN pip install --no-cache-dir "$(ls /wheels/*.whl)$EXTRAS"

COPY model /model
ENTRYPOINT ["corpus-stats", "predict", "/model", "--input", "/input", "--output", "/out"]
"""

_ITEM = r"(?:[-*+]|\d+[.)])[ \t]+"
_HEADING = r"^#{1,6}[ \t]+(.*?)[ \t#]*$"
_ADDRESS = r"https?://[^\s<>)]+"
_LINK = r"\[([^\]]*)\]\(<?([^)\s>]+)[^)]*\)"
_UNFILLED = r"(?i)\W*(todo|tbd|tba|n/?a|none|unknown|anon|anonymous( .*)?)?\W*"


@dataclass(frozen=True)
class Declaration:
    """What a method's README says. A part that it leaves out is empty."""

    author: str
    affiliation: str
    method: str
    links: str
    #: None if the README is silent, and empty if it says that there is none.
    auxiliary: tuple[str, ...] | None

    @property
    def proprietary(self) -> bool:
        return any(map(_proprietary, self.auxiliary or ()))


def _proprietary(item: str) -> bool:
    claims = re.sub(
        rf"(?i){_ADDRESS}|\b(not|non|no)[ -]?proprietary|proprietary\W+(no|false)\W*$", "", item
    )
    return "proprietary" in claims.lower()


def scaffold(folder: Path) -> list[Path]:
    """Outline a method in `folder` and list it in the README above. Returns the files written."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", folder.name):
        raise CorpusStatsError(
            f"{folder.name!r} cannot name a method. Use letters, digits and . _ -, as in my-method."
        )
    index = folder.parent / README
    listed = _read(index) if index.exists() else "# Similarity\n"
    outline = {
        folder / README: _README.format(name=folder.name),
        folder / DOCKERFILE: _DOCKERFILE.format(image=folder.name.lower()),
    }
    files = {path: text for path, text in outline.items() if not path.exists()}
    if not _lists(listed, folder.name):
        windows = index.exists() and b"\r\n" in index.read_bytes()
        files[index] = _with_method(listed, folder.name).replace("\n", "\r\n" if windows else "\n")
    for path, text in files.items():
        write_text(path, text)
    return list(files)


def _lists(readme: str, name: str) -> bool:
    targets = (target for _, target in re.findall(_LINK, readme))
    return any(name in re.split(r"[/#]", target) for target in targets)


def _with_method(readme: str, name: str) -> str:
    """The README with a link after the last list item under its heading for methods."""
    entry = f"- [{name}]({name}/{README})\n"
    readme = readme.rstrip("\n") + "\n"
    headings = list(re.finditer(_HEADING, readme, re.MULTILINE))
    ends = [*(heading.start() for heading in headings[1:]), len(readme)]
    for heading, end in zip(headings, ends, strict=False):
        if re.search(r"(?i)\b(methods|submissions)\W*$", heading[1]):
            body = readme[heading.end() : end]
            items = list(re.finditer(rf"(?m)^{_ITEM}.*\n(?:[ \t]+\S.*\n)*", body))
            if items:
                place = heading.end() + items[-1].end()
                return readme[:place] + entry + readme[place:]
            rest = readme[end:]
            return readme[:end].rstrip("\n") + "\n\n" + entry + (rest and "\n" + rest)
    return f"{readme}\n## Methods\n\n{entry}"


def read_declaration(folder: Path) -> Declaration:
    text = re.sub(r"(?s)<!--.*?-->", "", _read(folder / README))
    return Declaration(
        author=_field(text, "authors?"),
        affiliation=_field(text, "affiliations?|organi[sz]ation"),
        method=_section(text, "method|description|approach"),
        links=_section(text, "(?:relevant )?links|references"),
        auxiliary=_auxiliary(_section(text, "auxiliary data")),
    )


def _field(text: str, name: str) -> str:
    """The value of a line like "- **Author:** ...", or else the section of that name."""
    line = re.search(rf"(?im)^[ \t*_+-]*(?:{name})[*_]*:[ \t*_]*(.*)$", text)
    return " ".join((line[1] if line else _section(text, name)).split())


def _section(text: str, name: str) -> str:
    """The text under a heading, with its subsections. The title, at level one, is not a section."""
    found = re.search(rf"(?ims)^(##+)[ \t]+(?:{name})\b[^\n]*$(.*?)(?=^(?!\1#)#+[ \t]|\Z)", text)
    return found[2].strip() if found else ""


def _auxiliary(section: str) -> tuple[str, ...] | None:
    if re.fullmatch(r"(?i)\W*(none|no auxiliary data)( (was |were )?used)?\W*", section):
        return ()
    items = (" ".join(item.split()) for item in re.split(rf"(?m)^{_ITEM}|\n\s*\n", section))
    # A line that ends in a colon introduces the list.
    kept = (item for item in items if item and (not item.endswith(":") or _proprietary(item)))
    return tuple(re.sub(_LINK, r"\1 (\2)", item) for item in kept) or None


def check(folder: Path, rows: int | None) -> Declaration:
    """Raise with every fault of a submission. `rows` is the size of the evaluation data."""
    if not folder.is_dir():
        raise CorpusStatsError(f"{folder} is not a folder. Give the method's folder.")
    faults = [
        f"{name} is missing."
        for name in (README, DOCKERFILE, FILE_NAME)
        if not (folder / name).is_file()
    ]
    index = folder.resolve().parent / README
    if not (index.is_file() and _lists(_read(index), folder.resolve().name)):
        faults.append(f"{index} does not link to this method. Run `task scaffold` to add it.")
    if (folder / README).is_file():
        faults += _readme_faults(read_declaration(folder))
    if (folder / DOCKERFILE).is_file():
        faults += _dockerfile_faults(folder)
    if (folder / FILE_NAME).is_file():
        try:
            read_predictions(folder / FILE_NAME, rows)
        except CorpusStatsError as error:
            faults.append(str(error))
    if faults:
        raise CorpusStatsError("\n- ".join([f"{folder} is not ready to submit:", *faults]))
    return read_declaration(folder)


def _readme_faults(declared: Declaration) -> list[str]:
    faults = []
    if re.fullmatch(_UNFILLED, declared.author):
        faults.append('names no author. Fill in "Author:"; entries cannot be anonymous.')
    if re.fullmatch(_UNFILLED, declared.affiliation):
        faults.append('names no affiliation. Fill in "Affiliation:", if only with "Independent".')
    if re.fullmatch(_UNFILLED, declared.method):
        faults.append('does not describe the method. Do so under "## Method".')
    if not re.search(f"{_ADDRESS}|{_LINK}", declared.links + " " + declared.method):
        faults.append('has no link to code, logs or a paper. Add one under "## Links".')
    if declared.auxiliary is None:
        faults.append('declares no auxiliary data. List it under "## Auxiliary data", or "None".')
    faults += [
        f'gives no link for the auxiliary data {item!r}. Add one, or the word "proprietary".'
        for item in declared.auxiliary or ()
        if not re.search(_ADDRESS, item) and not _proprietary(item)
    ]
    return [f"{README} {fault}" for fault in faults]


def _dockerfile_faults(folder: Path) -> list[str]:
    text = _read(folder / DOCKERFILE)
    # Wheels and weights are often kept out of version control, so their absence is no fault.
    for source in re.findall(r"(?im)^\s*COPY[ \t]+(\w[\w./*-]*)[ \t]+\S+[ \t]*$", text):
        if not any(folder.glob(re.sub(r"\*+", "*", source))):
            log.warning("%s copies %s: put it in %s before building.", DOCKERFILE, source, folder)
    needed = {"FROM": "base image", "ENTRYPOINT|CMD": "command to run"}
    return [
        f"{DOCKERFILE} names no {what}. Add a line with {words.replace('|', ' or ')}."
        for words, what in needed.items()
        if not re.search(rf"(?im)^\s*({words})[ \t]+\S", text)
    ]


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CorpusStatsError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise CorpusStatsError(f"{path} is not UTF-8. Save it again in that encoding.") from None
