"""The templates that pages are written with."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

from corpus_stats.version import VERSION

if TYPE_CHECKING:
    import jinja2

_TEMPLATES = Path(__file__).parent / "templates"


def fill(template: str, **values: object) -> str:
    """A template's HTML. Every value is escaped."""
    return _environment().get_template(template).render(values)


@functools.cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(
        asset=lambda name: (_TEMPLATES / name).read_text(encoding="utf-8"), version=VERSION
    )
    return environment
