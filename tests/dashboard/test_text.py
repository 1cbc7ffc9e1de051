import pytest

from core.ui.text import safe


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("Column “a”: 3.5 at 12:30", r"Column “a”: 3.5 at 12\:30"),
        ("1.5 is e.g. a number - or not", "1.5 is e.g. a number - or not"),
        ("”**b** [c](d) :red[e]", r"”\*\*b\*\* \[c\](d) \:red\[e\]"),
        ("see www.example.com now", "see ` www.example.com ` now"),
        ("a@example.com :smile: ->", "` a@example.com ` ` :smile: ` ` -> `"),
        ("`http://example.com`", "`` `http://example.com` ``"),
        ("1. one\n\n# two", r"1\. one \# two"),
        ("- one", r"\- one"),
    ],
)
def test_any_text_is_made_inert(text, markdown):
    assert safe(text) == markdown
