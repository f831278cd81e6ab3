import random
import re
import subprocess
import sys

import pytest

from spacy_defx.check import find_problems
from spacy_defx.notation.formulas import find_formulas
from spacy_defx.notation.mentions import find_mentions
from spacy_defx.notation.spelling import to_unicode
from spacy_defx.readers import read_source
from spacy_defx.result import Result

PROSE = "The rig ran for a week. " * 70
FILLER = f"\n\n{PROSE}\n\nNothing broke.\n\n"
FLUX = "Here $q$ is the heat flux. "


def build(text, phrases=(), score=0.9, source=None):
    """A Result in which each phrase defines the mention nearest to it."""
    mentions = find_mentions(text, list(find_formulas(text)))
    symbols = {}
    for start, end, key, _ in mentions:
        symbol = {"symbol": text[start:end], "display": to_unicode(text[start:end]), "mentions": [], "definitions": []}
        symbols.setdefault(key, symbol)["mentions"].append({"start": start, "end": end, "definition": None})
    for phrase in phrases:
        start, end = re.search(re.escape(phrase), text).span()
        nearest = min(mentions, key=lambda m: min(abs(m.end - start), abs(m.start - end)))
        symbol = symbols[nearest.key]
        index = [mention["start"] for mention in symbol["mentions"]].index(nearest.start)
        definition = {"text": phrase, "unit": None, "score": score, "start": start, "end": end, "terms": []}
        symbol["definitions"].append(definition | {"mention": index})
    return Result("note", "en", text, list(symbols.values()), [], source)


def found(text, *phrases, **options):
    return [(problem.kind, problem.symbol) for problem in find_problems(build(text, phrases, **options))]


def printed(path, *phrases):
    source = read_source(path)
    return list(map(str, find_problems(build(source.text, phrases, source=source))))


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        (r"The loss depends strongly on $\beta$. Raising $\beta$ helps.", "β"),
        (r"In practice, $\gamma$ is small.", "γ"),
        (r"We keep $\gamma > 0.3$ throughout.", "γ"),
        (r"We plot $w$ against time.", "w"),
        ("The loss depends strongly on β.", "β"),
        (r"この結果は $\beta$ に依存する。", "β"),
        (r"Then $$q = \frac{k A}{\sqrt{L}}$$ holds.", "k A L"),
        ("Then $$q = 2 z$$ holds.", "z"),
        ("Then $$q = e^{-E/RT}$$ holds.", "E R T"),
        (r"It follows that $q = h \Delta T$.", "h T"),
        (r"Then $$q = \sum_{m=1}^{9} m w_m + w_0^2$$ holds.", "w_m"),
        (r"Then $$q = h \theta$$ where $h$ is the film coefficient.", "θ"),
        (r"With the fluid conductivity $k_f$, $$q = k_f / k_B$$ holds.", "k_B"),
        (r"The term $a b / c$ vanishes.", "a b c"),
    ],
)
def test_undefined_symbols_are_reported_once(text, symbols):
    assert found(FLUX + "\n\n" + text, "heat flux") == [("undefined", symbol) for symbol in symbols.split()]


@pytest.mark.parametrize(
    "tex",
    [
        r"q = 2 \pi e^{i \pi} \sin q",
        r"\frac{dq}{dt} + \frac{\partial q}{\partial x} = \Delta q + \frac{Dq}{Dt}",
        r"q = \sum_{k=1}^{N} k q_k + \int_0^1 q(\tau) \, d\tau",
        r"q_n = n q, \quad n = 1, \dots, 5",
        r"q = x^2 + y^2 + f(q) + O(q^2) + \delta_{ij}",
        r"q \in \mathbb{R}^3",
        r"q = \mystery{w}{\alpha} + \enigma",
        r"q' + q_0 + q_{j+1}^2 + \bar{q} + \mathbf{q} + q_\text{max} = 0",
        r"KE = q Re",
        r"w = \begin{cases} 0 & q < 1 \\ 1 & q > 1 \end{cases}",
        r"q = a_1 \kappa, \quad a_1 = 0.3, \quad \kappa = 0.4",
        r"q &= 2 w & w &= 3 v & v &= 4",
        r"q = \begin{array}{*{20}c} 1 \\ 2 \end{array}",
        r"q \sim \mathcal{N}(0, 1)",
        r"q = 5\,W/m^2",
        r"q = 290~J\,kg^{-1}\,K^{-1}",
        r"q = 0.02~W\,m / K",
        r"q = 3 \text{ if it rains, and else } erf(q)",
        r"CH_4 + 2 O_2 \rightarrow CO_2 + 2 H_2O",
        r"w = 2 q \\ q + 1 = v = 3 q \\ 4 q \equiv u",
    ],
)
def test_conventional_notation_needs_no_definition(tex):
    assert found(f"{FLUX}Then $${tex}$$ holds.", "heat flux") == []


@pytest.mark.parametrize(
    "text",
    [
        r"It grows with the porosity $\epsilon$, so we lower $\varepsilon$.",
        r"It grows with porosity ($w$).",
        r"Thus $a$, $b$ and $c$ are fitted constants, or $a$, $b$ and $c$ denote lengths.",
        r"The gap is denoted by $w$.",
        r"We get $$2 a = b c$$ where $a$ is length, $b$ width, and $c$ height.",
        r"It is split into $N$ cells along the $\xi$ axis of the $m$th block.",
        r"The drag of the plate was set to $\mu = 0.2$.",
        r"It is 5 $\mu$m thick, in $m^2$ of CO$_2$, with $p < 0.05$, so $R^2 = 0.9$.",
        "We get $$2 a = 1$$\n\n$a$ plate length",
        r"We get $$1 = 2 \varepsilon$$ for a small parameter ɛ.",
        "It is cured by α or β irradiation.",
        "It has a $3L_w$ recovery zone.",
        "Let $z=h$ denote the top.",
        "Levels are represented by ‘$W$’.",
        r"We add twice the standard deviation to the mean: $$\mu + 2 \sigma < 1$$",
        "We get $$1 = a + 2 b$$ and all the terms are fitted.",
        r"With the weights $A_n$, $$1 = 2 \mathbf{A}_{\mathbf{j}}$$ holds.",
        r"板の厚さを $w$ とする。",
    ],
)
def test_wording_makes_up_for_a_missed_definition(text):
    assert found(text) == []


def test_use_before_definition():
    text = f"The loss grows with $k$.{FILLER}Here $k$ is the conductivity."
    assert list(map(str, find_problems(build(text, ["conductivity"])))) == [
        'note:1: k is used before it is defined as "conductivity" on line 7'
    ]


@pytest.mark.parametrize(
    "text",
    [
        "The loss grows with $k$. Here $k$ is the conductivity.",
        "The loss grows with $k$.\n\nA heading\n\nHere $k$ is the conductivity.",
        "We get $$2 = k a$$\n\nwhere\n\n$a$ is the area.\n\n$b$ is the width.\n\n$k$ is the conductivity.",
        f"The loss grows with $k$.{FILLER}$k$\tconductivity",
        f"The loss grows with $k$.{FILLER}Nomenclature\n\n$k$ is the conductivity.",
        f"The loss grows with $k$, as defined below.{FILLER}Here $k$ is the conductivity.",
        f"Abstract\n\nThe loss grows with $k$.{FILLER}Here $k$ is the conductivity.",
        f"Figure 2: The loss against $k$.{FILLER}Here $k$ is the conductivity.",
    ],
)
def test_definitions_that_come_in_time(text):
    assert found(text, "conductivity") == []


def test_a_late_definition_is_far_sure_and_about_the_same_thing():
    use = "The loss grows with $k$."
    assert found(f"{use}\n\nNothing broke.\n\nHere $k$ is the conductivity.", "conductivity") == []
    assert found(f"{use}{FILLER}Here $k$ is the conductivity.", "conductivity", score=0.6) == []
    assert found(f"{use}{FILLER}The conductivity rises, and so does $k$.", "conductivity") == []
    late = f"{use}{FILLER}Here $k$ is the roughness of the pipe."
    assert found(late, "roughness of the pipe") == []
    assert found(f"Take a pipe. {late}", "roughness of the pipe") == [("early", "k")]


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("We log the plant readings ($w$, $w_1$).", "plant readings"),
        ("Here $w$ is the sink strength, approximated by the leak rate.", "sink strength"),
    ],
)
def test_shared_roles_and_approximations_do_not_conflict(text, phrase):
    assert found(f"Here $w$ is the leak rate.{FILLER}{text}", "leak rate", phrase) == []


def test_conflict():
    text = f"Here $k$ is the thermal conductivity.{FILLER}The rate constant $k$ is fitted."
    phrases = ["thermal conductivity", "rate constant"]
    assert list(map(str, find_problems(build(text, phrases)))) == [
        'note:7: k is defined as "rate constant" here, but as "thermal conductivity" on line 1'
    ]
    assert found(text, *phrases, score=0.4) == []


@pytest.mark.parametrize(
    "phrases",
    [
        ("density", "densities of the solids"),
        ("flow velocity", "speed"),
        ("wavenumber", "wave number"),
        ("stiffness", "unknown parameter"),
        ("conductivity", "initial value"),
        ("conductivity", "control signal"),
        ("damping factor", "attenuation factor"),
        ("gas load", "liquid holdup", "holdup under load"),
    ],
)
def test_paraphrases_do_not_conflict(phrases):
    assert found(FILLER.join(f"Here $w$ is the {phrase}." for phrase in phrases), *phrases) == []


def test_a_condition_is_no_second_meaning():
    text = f"Here $w$ is the flow rate.{FILLER}Here $w$ is required to be positive."
    assert found(text, "flow rate", "required to be positive") == []


def test_places_in_a_latex_project(tmp_path):
    (tmp_path / "late.tex").write_text("\nHere $k$ is the conductivity.\n")
    main = tmp_path / "main.tex"
    main.write_text(
        "\\documentclass{article}\n\\begin{document}\n\\begin{abstract}We vary $u$.\\end{abstract}\n"
        "\\begin{figure}\\caption{Loss against $v$.}\\end{figure}\n"
        f"It grows with $k$:\n\\begin{{equation}}\n1 = k\n+ w\n\\end{{equation}}{FILLER}\\input{{late}}"
        "\\end{document}"
    )
    assert printed(main, "conductivity") == [
        f'{main}:5: k is used before it is defined as "conductivity" at {tmp_path / "late.tex"}:2',
        f"{main}:8: w is used but never defined",
    ]


@pytest.mark.parametrize(
    ("name", "aside"),
    [
        ("a.html", "<figure><figcaption>Loss against $v$.</figcaption></figure><p>{}</p>"),
        ("a.rst", ".. figure:: a.png\n\n   Loss against :math:`v`.\n\n{}"),
        ("a.md", "```{{figure}} a.png\nLoss against $v$.\n```\n\n{}"),
    ],
)
def test_captions_are_passed_over(tmp_path, name, aside):
    (tmp_path / name).write_text(aside.format("It depends on β."), encoding="utf-8")
    assert [line.partition(": ")[2] for line in printed(tmp_path / name)] == ["β is used but never defined"]


def test_any_text_gives_distinct_symbols_on_its_own_lines():
    rng = random.Random(0)
    parts = [
        *"$${}^_=,;()[]kxβe2 \n\t",
        "$$",
        "\n\n",
        r"\frac",
        r"\sum",
        r"\odd",
        r"\text{",
        " is the ",
        " on ",
        "ⁿ",
        "\\",
    ]
    for _ in range(300):
        text = "".join(rng.choices(parts, k=rng.randrange(60)))
        problems = find_problems(build(text))
        assert len({problem.symbol for problem in problems}) == len(problems)
        assert all(1 <= problem.line <= text.count("\n") + 1 for problem in problems)


def test_needs_no_model_library():
    code = "import sys, spacy_defx.check; sys.exit(bool({'spacy', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_with_the_bundled_model():
    from spacy_defx.extract import extract_records, load_pipeline

    paragraphs = [
        r"The flux is $$q = k \Delta T / L$$ where $q$ is the heat flux, $k$ is the thermal conductivity and $T$ is "
        "the temperature.",
        r"The result depends strongly on $\beta$. It also rises with $\rho$.",
        PROSE,
        r"The reaction is of first order, where $k$ is the rate constant. Here $\rho$ is the density.",
    ]
    [result] = extract_records(load_pipeline(only="symbols"), [{"id": "note", "text": "\n\n".join(paragraphs)}])
    assert [(problem.line, problem.kind, problem.symbol) for problem in find_problems(result)] == [
        (1, "undefined", "L"),
        (3, "undefined", "β"),
        (3, "early", "ρ"),
        (7, "conflict", "k"),
    ]
