"""Sections that were written for pairs, in the words of a corpus of items or of single texts."""

import re
from collections.abc import Callable
from dataclasses import replace

from corpus_stats.report.blocks import (
    Block,
    Columns,
    Examples,
    Explorer,
    Figure,
    Findings,
    Grid,
    Section,
    Stack,
    Text,
)
from corpus_stats.report.wording import in_words_of
from corpus_stats.workspace.manifest import Manifest

Say = Callable[[str], str]


def reworded(manifest: Manifest, section: Section) -> Section:
    """Only titles, headings and captions change. Cells and passages are the user's own text."""
    if manifest.kind == "pairs":
        return section
    say = in_words_of(manifest)
    return replace(section, blocks=[_block(block, say) for block in section.blocks])


def _block(block: Block, say: Say) -> Block:
    match block:
        case Columns() | Stack():
            return replace(block, items=[_block(item, say) for item in block.items])
        case Text():
            return replace(block, text=say(block.text))
        case Findings():
            return replace(block, items=[replace(f, sentence=say(f.sentence)) for f in block.items])
        case Explorer():
            return replace(block, sampling=say(block.sampling))
        case Examples():
            items = [replace(item, tags=list(map(say, item.tags))) for item in block.items]
            return replace(block, title=say(block.title), caption=say(block.caption), items=items)
        case Figure():
            return replace(block, title=say(block.title), caption=say(block.caption))
        case Grid():
            names = {name: say(name) for name in block.frame.columns if name != "Pair"}
            return replace(
                block,
                title=say(block.title),
                caption=say(block.caption),
                missing=say(block.missing),
                frame=block.frame.rename(names),
                formats={names.get(name, name): form for name, form in block.formats.items()},
                sql=re.sub(r'(?<=AS )"(?!Pair")[^"]*"', lambda name: say(name[0]), block.sql),
            )
    return block
