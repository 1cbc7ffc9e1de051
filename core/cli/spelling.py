"""Text for a stream that lacks some of its characters, as a pipe on Windows does."""

import codecs

_PLAIN = {
    "α": "alpha", "γ": "gamma", "δ": "delta", "ε": "epsilon", "η": "eta", "λ": "lambda",
    "μ": "mu", "ρ": "rho", "σ": "sigma", "Σ": "Sigma",
    "−": "-", "×": "x", "·": "*", "±": "+/-", "≤": "<=", "≥": ">=", "∞": "inf",
    "²": "^2", "³": "^3", "½": "1/2", "–": "-", "—": "-", "…": "...",
    **dict.fromkeys("“”’′", "'"),  # a double quote would end a cell of CSV
    **dict(zip("▁▂▃▄▅▆▇█", "_.:-=+*#", strict=True)),
}  # fmt: skip


def spelled(text: str, encoding: str) -> str:
    """A symbol that the encoding lacks is spelled out, and any other character is escaped."""
    return text.encode(encoding, __name__).decode(encoding)


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    plain = "".join(_PLAIN.get(character, character) for character in lacking)
    return plain.encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error(__name__, _spell)
