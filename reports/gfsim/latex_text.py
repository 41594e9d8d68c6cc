"""Any text in the commands and fonts that pdfLaTeX has without a package, and how wide it is."""

import functools
import re
import unicodedata

from gfsim import fields

_COMMANDS = {
    **{special: "\\" + special for special in "&%$#_{}"},
    # A row that starts with [ or * would be read as an argument of the \\ before it, and ` joins
    # with what is before it.
    **{special: "{" + special + "}" for special in "[]*`"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
    **{"\N{EN DASH}": "--", "—": "---", "“": "``", "”": "''", "…": r"\dots{}", "§": r"\S{}"},
    **dict(zip("\u2018\u2019\u2010\u2011", "`'--", strict=True)),
    **{
        letter: f"\\{name}{{}}"
        for letter, name in re.findall(r"(\S)(\w+)", "ßss øo ØO łl ŁL æae ÆAE œoe ŒOE \u0131i")
    },
    **{
        symbol: f"$\\{name}$"
        for symbol, name in re.findall(
            r"(\S)(\w+)",
            "×times ·cdot ≤leq ≥geq ≠neq ≈approx ±pm ÷div →to ←gets ∞infty ∈in ⊕oplus ⊗otimes "
            "√surd ⌈lceil ⌉rceil ⌊lfloor ⌋rfloor •bullet ★star "
            "\u03b1alpha βbeta \u03b3gamma δdelta εepsilon ζzeta ηeta θtheta κkappa λlambda μmu "
            "µmu \u03bdnu ξxi πpi \u03c1rho \u03c3sigma τtau φphi χchi ψpsi ωomega "
            "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega",
        )
    },
    **{"\N{MINUS SIGN}": "$-$", "†": r"$^\dagger$", "‡": r"$^\ddagger$", "°": r"$^\circ$"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_SCRIPTS = {"<super>": "textsuperscript", "<sub>": "textsubscript"}
#: In ems of Computer Modern, rounded up. Any other character is taken to be 1.05 wide.
_WIDTHS = {
    character: width
    for characters, width in [
        (",.:;!'|[]il", 0.28),
        (" -fj", 0.34),
        ("()Irst", 0.40),
        ('0123456789*/"$_acegoz?', 0.50),
        ("bdhknpquvxyJS", 0.56),
        ("w=+<>&ABCDEFGHKLNOPQRTUVXYZ", 0.79),
        ("m%#", 0.84),
    ]
    for character in characters
}
BOLD_WIDENING = 1.17


@functools.cache
def _character(character: str) -> tuple[str, float]:
    """What has no command stands as its plain form, or else as its code point."""
    if character in _COMMANDS or character.isascii():
        return _COMMANDS.get(character, character), _WIDTHS.get(character, 1.05)
    base, *marks = list(unicodedata.normalize("NFKD", character))
    if unicodedata.combining(base):
        return "", 0
    letters = base + "".join(mark for mark in marks if not unicodedata.combining(mark))
    if letters == character:
        letters = f"[U+{ord(character):04X}]"
    text = "".join(_character(letter)[0] for letter in letters)
    if base.isascii() and marks and marks[0] in _ACCENTS:
        text = f"\\{_ACCENTS[marks[0]]}{{{text}}}"
    if script := _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0]):
        text = f"\\{script}{{{text}}}"
    return text, sum(_character(letter)[1] for letter in letters)


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", fields.one_line(text))


def escaped(text: str) -> str:
    latex = "".join(_character(character)[0] for character in _normal(text))
    latex = re.sub(r"(?<=\w)\\textasciicircum\{\}(\d+)", r"\\textsuperscript{\1}", latex)
    joined = 1
    while joined:
        latex, joined = re.subn(r"(\\textsu\w+script\{)([^{}]*)\}\1", r"\1\2", latex)
    return latex


def width_em(text: str, *, is_bold: bool = False) -> float:
    plain = sum(_character(character)[1] for character in _normal(text))
    return plain * (BOLD_WIDENING if is_bold else 1)


def _pieces(word: str, room_em: float) -> list[str]:
    """A word that is too wide may be broken after punctuation, and failing that anywhere."""
    if width_em(word) <= room_em:
        return [word]
    parts = re.findall(r"[^-,=_./*+]*[-,=_./*+]|[^-,=_./*+]+", word)
    return [p for part in parts for p in ([part] if width_em(part) < room_em / 2 else list(part))]


def breakable(text: str, room_em: float) -> str:
    """Escaped, so that it can be set in lines of that width."""
    words = (_pieces(word, room_em) for word in _normal(text).split())
    return " ".join(r"\allowbreak{}".join(map(escaped, pieces)) for pieces in words)


def lines(text: str, room_em: float) -> list[str]:
    """Not escaped. TeX needs no more lines than these."""
    filled = [""]
    for word in _normal(text).split():
        for number, piece in enumerate(_pieces(word, room_em)):
            longer = filled[-1] + (" " if number == 0 and filled[-1] else "") + piece
            if filled[-1] and width_em(longer) > room_em:
                filled.append(piece)
            else:
                filled[-1] = longer
    return filled
