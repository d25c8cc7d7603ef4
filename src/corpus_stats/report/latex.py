"""Any text as LaTeX that pdflatex sets with no package but amssymb, as far as that can be done."""

import re
import unicodedata

import regex

_MATHS = {
    "≥": r"\geq", "≤": r"\leq", "≠": r"\neq", "≈": r"\approx", "±": r"\pm", "×": r"\times",
    "÷": r"\div", "−": "-", "·": r"\cdot", "→": r"\rightarrow", "←": r"\leftarrow",
    "↔": r"\leftrightarrow", "↑": r"\uparrow", "↓": r"\downarrow", "⇒": r"\Rightarrow",
    "∞": r"\infty", "∈": r"\in", "∅": r"\emptyset", "∩": r"\cap", "∪": r"\cup", "∧": r"\wedge",
    "∨": r"\vee", "¬": r"\neg", "∀": r"\forall", "∃": r"\exists", "≡": r"\equiv", "√": r"\surd",
    "∑": r"\Sigma", "✓": r"\checkmark", "•": r"\bullet", "°": r"^\circ", "′": "'", "µ": r"\mu",
    "¹": "^1", "²": "^2", "³": "^3", "½": r"\frac12", "¼": r"\frac14", "¾": r"\frac34",
    "«": r"\scriptstyle\ll", "»": r"\scriptstyle\gg", "‹": r"\scriptstyle<", "›": r"\scriptstyle>",
    "®": r"\circledR", "¥": r"\yen", "ς": r"\varsigma", "ο": "o",
    **{char: "\\" + name for char, name in zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "
        "tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi "
        "Omega".split(),
        strict=True,
    )},
}  # fmt: skip
_TEXT = {
    **{char: "\\" + char for char in "&%$#_{}"},
    # Brackets and stars are braced: after a row's \\ they would be read as its arguments.
    **{char: "{" + char + "}" for char in "[]*"},
    **{char: f"${maths}$" for char, maths in _MATHS.items()},
    **{char: f"\\{name}{{}}" for char, name in zip(
        "\\~^<>|…†‡§¶©£¡¿ßæÆœŒøØłŁı",
        "textbackslash textasciitilde textasciicircum textless textgreater textbar dots dag ddag "
        "S P copyright pounds textexclamdown textquestiondown ss ae AE oe OE o O l L i".split(),
        strict=True,
    )},
    "–": "--", "—": "---", "‐": "-", "‑": "-", "“": "``", "”": "''", '"': "''", "„": ",,",
    "‘": "`", "’": "'", "‚": ",", "`": r"\`{}", "\u00a0": "~", "€": "EUR",
}  # fmt: skip
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc", strict=True)
)  # fmt: skip
#: A Greek word is text, which the letters of mathematics would spoil. A lone letter is a symbol.
_PIECES = regex.compile(r"\p{Greek}{3,}|\X")
_SAFE = regex.compile(r"[A-Za-z0-9 ,.:%_]*")
_UNSEEN = regex.compile(r"[\p{Cc}\u00ad\u200b\u2060\ufeff]")


def escaped(text: str) -> str:
    """One line of LaTeX. Letters that pdflatex has no font for stay as they are."""
    if _SAFE.fullmatch(text):
        return text.replace("%", r"\%").replace("_", r"\_")
    line = _UNSEEN.sub("", regex.sub(r"[^\S\u00a0]", " ", unicodedata.normalize("NFC", text)))
    pieces = _PIECES.findall(line)
    return "".join(
        "-{}" if piece == after == "-" else _piece(piece)
        for piece, after in zip(pieces, [*pieces[1:], ""], strict=False)
    )


def _piece(piece: str) -> str:
    if piece.isascii() or piece in _TEXT:
        return _TEXT.get(piece, piece)
    letter, *marks = list(unicodedata.normalize("NFD", piece))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        dotless = letter in "ij" and _ACCENTS[marks[0]] not in "cd"
        return "\\" + _ACCENTS[marks[0]] + "{" + "\\" * dotless + letter + "}"
    return "".join(_TEXT.get(char, char) if char.isascii() else char for char in piece)


def breakable(latex: str) -> str:
    """Escaped text with places to break a line in a hash, and after each bar of a signature."""
    return re.sub(r"[0-9a-f]{16}|\\textbar\{\}", r"\g<0>\\allowbreak{}", latex)


def needs_xelatex(latex: str) -> str | None:
    """A sentence for the user, if some LaTeX holds letters that pdflatex cannot set."""
    without_comments = regex.sub(r"(?m)^%.*", "", latex)
    left = list(dict.fromkeys(regex.findall(r"[^\x00-\x7f]", without_comments)))
    if not left:
        return None
    return f"needs XeLaTeX or LuaLaTeX, with a font that has {' '.join(left[:6])}"
