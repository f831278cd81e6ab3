import random
import re

import pytest

from spacy_defx.notation.spelling import to_unicode
from spacy_defx.result import Result


def build(text, symbols=None, terms=(), name="paper", lang="en", label="TERM"):
    """`symbols` maps a spelling to its (phrase, unit) pairs. Its mentions are the places where it fills a formula."""
    spans = sorted(
        {m.span() for term in terms for m in re.finditer(re.escape(term), text)}, key=lambda s: (s[0], -s[1])
    )
    found = []
    for index, (start, end) in enumerate(spans):
        parent = max((i for i in range(index) if spans[i][1] >= end), default=None)
        found.append({"text": text[start:end], "label": label, "score": 0.9, "start": start, "end": end})
        found[-1]["parent"] = parent
    entries = []
    for spelling, phrases in (symbols or {}).items():
        places = [m.span(1) for m in re.finditer(rf"\$({re.escape(spelling)})\$", text)]
        definitions = []
        for phrase, unit in phrases:
            start, end = re.search(re.escape(phrase), text).span()
            given = min(range(len(places)), key=lambda i: abs(places[i][0] - start))
            inside = [i for i, (a, b) in enumerate(spans) if start <= a and b <= end]
            definitions.append({"text": phrase, "unit": unit, "score": 0.9, "start": start, "end": end})
            definitions[-1] |= {"terms": inside, "mention": given}
        mentions = []
        for index, (start, end) in enumerate(places):
            in_force = max((i for i, d in enumerate(definitions) if d["mention"] <= index), default=None)
            mentions.append({"start": start, "end": end, "definition": in_force})
        entry = {"symbol": spelling, "display": to_unicode(spelling), "mentions": mentions, "definitions": definitions}
        entries.append(entry)
    return Result(name, lang, text, entries, found)


@pytest.fixture
def make():
    return build


@pytest.fixture
def english():
    text = (
        r"Here $q$ is the heat flux, and $v_c$ is the cutting speed. Raising $q$ warms the tool, whatever $\xi$ is."
        "\n\n"
        r"$$P = \frac{v_c F_{\mathrm{max}}}{\sqrt{\xi^2}}$$"
        "\n\n"
        r"From now on, $q$ is the electric charge. Cutting speeds do not change $q$."
    )
    symbols = {"q": [("heat flux", "W/m²"), ("electric charge", "C")], "v_c": [("cutting speed", None)], r"\xi": []}
    return build(text, symbols, ["heat flux", "flux", "cutting speed", "Cutting speeds", "cutting", "tool"])


@pytest.fixture
def japanese():
    text = "ここで $V$ は切削速度である。切削速度を上げると工具摩耗が進む。"
    terms = ["切削速度", "切削", "速度", "工具摩耗", "摩耗"]
    return build(text, {"V": [("切削速度", "m/min")]}, terms, "旋削", "ja")


@pytest.fixture
def jumbled():
    """Results whose texts are awkward, and whose spans fall anywhere."""
    pieces = [
        *"${}^_%&#~\\'\"<>=,;[]* \t\n\r\0\x1b\x85\u2028\u202e\ud800",
        "\n\n",
        "$$",
        "切削",
        "ρ",
        "²",
        "😀",
        "é",
        "x",
    ]
    pieces += [r"\frac", r"\sqrt{", r"\hat", r"\input{x}", r"\mathrm{", "^^5c", "<b>", "\u0307", "word ", "′", "°"]
    rng = random.Random(0)

    def span(text):
        start = rng.randrange(len(text))
        end = min(len(text), start + rng.randint(1, 25))
        return {"start": start, "end": end, "text": text[start:end], "score": 0.5}

    results = []
    for _ in range(60):
        text = "".join(rng.choices(pieces, k=40))
        symbols = []
        for mention in (span(text) for _ in range(3)):
            definition = span(text) | {"unit": span(text)["text"], "terms": [0], "mention": 0}
            symbols.append({"symbol": mention["text"], "display": mention["text"], "definitions": [definition]})
            symbols[-1]["mentions"] = [mention | {"definition": 0}]
        terms = [span(text) | {"label": span(text)["text"], "parent": parent} for parent in (None, 0, 1)]
        results.append(Result(span(text)["text"], "en", text, symbols, terms))
    return results
