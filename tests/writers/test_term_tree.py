import random

import pytest

from spacy_defx.glossary.term_tree import TermTree, walk


def heads(*results):
    return {node["text"]: head and head["text"] for node, head in walk(TermTree(results).roots())}


def test_a_compound_stands_under_its_head_and_links_to_its_modifier(japanese):
    speed = next(node for node in TermTree([japanese]).roots() if node["text"] == "速度")
    assert [(node["text"], node["count"], node["links"]) for node in speed["children"]] == [("切削速度", 2, ["切削"])]


def test_heads_and_counts_span_documents(make):
    results = [
        make("Cutting speeds", terms=["Cutting speeds"]),
        make("cutting speed", terms=["cutting speed", "speed"]),
    ]
    [root] = TermTree(results).roots()
    [child] = root["children"]
    assert (root["text"], child["text"], child["count"], child["documents"]) == ("speed", "cutting speed", 2, 2)


@pytest.mark.parametrize(
    "pair", ["gas gases", "stress stresses", "axis axes", "matrix matrices", "body bodies", "radius radii", "PDE PDEs"]
)
def test_plurals_are_folded(make, pair):
    assert heads(*(make(word, terms=[word]) for word in pair.split())) == {pair.split()[0]: None}


@pytest.mark.parametrize(
    ("term", "others", "head"),
    [
        ("coefficient of friction", ["coefficient", "friction"], "coefficient"),
        ("high cutting speed", ["speed", "cutting speed"], "cutting speed"),
        ("airspeed", ["speed"], None),
        ("フライス", ["ライス"], None),
        ("送り速度", ["速度"], "速度"),
    ],
)
def test_the_head_is_the_longest_known_ending(make, term, others, head):
    assert heads(*(make(text, terms=[text]) for text in [term, *others]))[term] == head


def test_katakana_splits_where_a_term_is_nested(make):
    assert heads(make("ボールエンドミル", terms=["ボールエンドミル", "エンドミル"]))["ボールエンドミル"] == "エンドミル"


def test_every_mention_is_counted_once_in_any_order(jumbled):
    roots = TermTree(jumbled).roots()
    assert sum(node["count"] for node, _ in walk(roots)) == sum(len(result.terms) for result in jumbled)
    random.Random(1).shuffle(jumbled)
    assert TermTree(jumbled).roots() == roots
