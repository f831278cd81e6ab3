"""From the model's phrases to definitions: symbol tables, units, coordination, and the definition in force."""

from bisect import bisect_right
from collections import defaultdict

from ..notation.formulas import paragraphs
from ..notation.spelling import clean_prose
from .coordination import with_readings
from .findings import Definition, Findings
from .phrases import is_vague
from .tables import with_tables
from .units import find_unit

__all__ = ["Definition", "Findings", "in_force", "settle"]


def _paragraph_starts(text: str) -> list[int]:
    return [start for start, _ in paragraphs(text)]


def _without_uncertain(found: Findings) -> Findings:
    """An expression is a symbol only if it is defined. So is an equation's left side, unless the prose has it too."""
    starts = _paragraph_starts(found.text)
    in_prose = {(mention.key, bisect_right(starts, mention.start)) for mention in found.mentions if mention.certain}
    definitions = [
        definition
        for definition in found.definitions
        if definition.mention.certain
        or (definition.mention.key, bisect_right(starts, definition.mention.start)) not in in_prose
    ]
    defined = {definition.mention for definition in definitions}
    keys = {mention.key for mention in defined}

    def is_inline(offset: int) -> bool:
        formula = found.formula_at(offset)
        return not (formula and formula.display)

    mentions = [m for m in found.mentions if m.certain or m in defined or (m.key in keys and is_inline(m.start))]
    return found._replace(mentions=mentions, definitions=definitions)


def settle(found: Findings) -> Findings:
    phrases = (d for d in found.definitions if clean_prose(found.text[d.start : d.end]))
    distinct = {(d.start, d.end, d.mention.key): d for d in sorted(phrases, key=lambda d: d.score)}
    with_units = [d._replace(unit=find_unit(found, d)) for d in distinct.values()]
    found = _without_uncertain(with_tables(found._replace(definitions=with_units)))
    return found._replace(definitions=sorted(with_readings(found), key=lambda d: (d.start, d.mention)))


def in_force(found: Findings) -> list[int | None]:
    """For each mention, the index of its definition: the last one given so far in its paragraph, else the next one
    there, else the last one before, else the first. A vague phrase, as in "the matrix $A$", displaces no other."""
    starts = _paragraph_starts(found.text)
    given = defaultdict(list)
    for index, definition in enumerate(found.definitions):
        given[definition.mention.key].append((definition.mention.start, index))
    for key, entries in given.items():
        given[key] = sorted([e for e in entries if not is_vague(found.definitions[e[1]].reading)] or entries)
    result: list[int | None] = []
    for mention in found.mentions:
        entries = given[mention.key]
        later = bisect_right(entries, mention.start, key=lambda entry: entry[0])
        near = entries[max(0, later - 1) : later + 1]
        here = [entry for entry in near if bisect_right(starts, entry[0]) == bisect_right(starts, mention.start)]
        result.append((here or near)[0][1] if near else None)
    return result
