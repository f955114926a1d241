"""The renderer that all reports share."""

from covprior import Table
from covprior.plots.style import Picture
from covprior.support.report import Drawing, Folded, Heading, as_html, as_text


def test_text_wraps_at_spaces_and_draws_nothing():
    name = "sd_" + "half-normal" * 8
    parts = [
        Heading("Title"),
        ["one", f"see {name}"],
        [],
        Drawing(lambda: 1 / 0),
        Table(["a"], {"row": [1]}),
        Folded("More", lambda: 1 / 0, instead="Ask for more."),
    ]
    assert as_text(parts) == f"Title\n- one\n- see\n  {name}\n\n     a\nrow  1\n\nAsk for more."


def test_html_keeps_text_as_text():
    name, picture = "<i>&", Picture()
    picture.alt = name
    parts = [name, [name], Heading(name), Table([name], {}), Drawing(lambda: picture)]
    html = as_html([*parts, Folded(name, lambda: parts, instead="Ask for more.")])
    assert html.count("&lt;i&gt;&amp;") == 11 and name not in html
    assert html.count("<img") == 2 and "Ask for more" not in html
