"""Labelled list sentences, built from the tab-separated files in `assets/templates`.

`quantities_*` holds one topic per block of lines; `shared_*` patterns put a head (%h) beside conjuncts (%l).
`frames_*` is a grammar of `<rule>`, `[one|other]` and `{form group}` slots; a digit tells like groups apart, and
`{pairs group/item/separator/last separator}` repeats an item made of symbol (%s), phrase (%p) and unit (%u).
"""

import re
import unicodedata
from pathlib import Path
from random import Random

KINDS = {"parallel": 5, "shared": 2, "run-on": 2, "used": 1}
SIZES = {"one": [1], "short": [2, 2, 3, 3, 4], "long": [2, 3, 3, 4, 4, 5, 5, 6, 7]}
JOINS = {
    "en": [(", ", " and ")] * 4 + [(", ", ", and ")] * 3 + [(", ", ", ")],
    "ja": [("、", "、")] * 4 + [("、", "および")] * 2 + [("、", "、および")] * 2 + [("、", "及び")],
}
UNITS = {"en": [" ({})", " ({})", " [{}]"], "ja": [" [{}]", "[{}]", "（{}）"]}
GREEK = {unicodedata.name(c).split()[-1].lower().replace("lamda", "lambda"): c for c in map(chr, range(0x3B1, 0x3CA))}
MARK = re.compile(r"⟦([md])(\d+)⟧")  # A pair of equal marks encloses a mention or a definition; pairs may overlap.
Table = list[list[str]]


def _read(path: Path) -> list[Table]:
    body = path.read_text(encoding="utf-8").partition("\n")[2]
    return [[line.split("\t") for line in block.splitlines()] for block in body.split("\n\n")]


def _expand(text: str, rules: Table, rng: Random) -> str:
    while found := re.search(r"<([\w-]+)>|\[([^][]*)]", text):
        options = [row[1] for row in rules if row[0] == found[1]] if found[1] else found[2].split("|")
        text = text[: found.start()] + rng.choice(options) + text[found.end() :]
    return text


def _plain(tex: str) -> str:
    """Spell a symbol in Unicode; a backslash or caret remains where it has no simple form."""
    tex = re.sub(r"\\(?:var)?([a-z]+) ?", lambda m: GREEK.get(m[1], m[0]), tex)
    return re.sub(r"[_{}]", "", tex.replace("\\Delta ", "Δ").replace("\\Gamma", "Γ").replace("^*", "*"))


class _Sentence:
    def __init__(self, lang: str, topic: Table, shared: Table, bare: bool, rng: Random) -> None:
        self.lang, self.shared, self.bare, self.rng = lang, shared, bare, rng
        self.rows = [row for row in rng.sample(topic, len(topic)) if not (bare and re.search(r"[\\^]", _plain(row[0])))]
        self.symbols: list[str] = []
        self.groups: dict[str, tuple[list[str], list[tuple[str, str]]]] = {}
        self.unit, self.unit_rate = rng.choice(UNITS[lang]), rng.choice([0, 0, 0, 0.5, 1])
        self.pad = rng.choice(["", " "]) if lang == "ja" else ""

    def symbol(self, tex: str) -> tuple[str, str]:
        """Return the marked symbol and the mark for its definition."""
        n, dollar = len(self.symbols), "" if self.bare else "$"
        self.symbols.append(_plain(tex))
        return f"{self.pad}{dollar}⟦m{n}⟧{_plain(tex) if self.bare else tex}⟦m{n}⟧{dollar}{self.pad}", f"⟦d{n}⟧"

    def join(self, items: list[str], closed: bool = False) -> str:
        comma, last = self.rng.choice([j for j in JOINS[self.lang] if not closed or j[1] != ", "])
        if len(items) == 2:
            last = {", and ": " and ", "、および": "および" if "と" in "".join(items) else "と"}.get(last, last)
        return comma.join(items[:-1]) + last + items[-1] if len(items) > 1 else items[0]

    def draw(self, size: str) -> tuple[list[str], list[tuple[str, str]]]:
        if size == "shared":
            pattern, heads, options = self.rng.choice(self.shared)
            base, head = self.rng.choice(heads.split(";")).split("=")
            parts = [part.split("=") for part in options.split(";")]
            parts = [parts[i] for i in sorted(self.rng.sample(range(len(parts)), self.rng.randint(2, len(parts))))]
            before, after = _expand(pattern, [], self.rng).replace("%h", head).split("%l")
            made = [self.symbol(f"{base}_{sub if len(sub) == 1 else '{' + sub + '}'}") for sub, _ in parts]
            marks = [mark for _, mark in made]
            own = [m * (not before) + part[1] + m * (not after) for m, part in zip(marks, parts, strict=True)]
            start, end = ("".join(marks) if words else "" for words in (before, after))
            return [shown for shown, _ in made], [(start + before + self.join(own, True) + after + end, "")]
        symbols, phrases = [], []
        for tex, phrase, unit in (self.rows.pop() for _ in range(self.rng.choice(SIZES[size]))):
            shown, mark = self.symbol(tex)
            unit = unit if self.bare else re.sub("[²³⁴]", lambda m: f"$^{unicodedata.digit(m[0])}$", unit)
            symbols.append(shown)
            shows_unit = unit and self.rng.random() < self.unit_rate
            phrases.append((mark + phrase + mark, self.unit.format(unit) if shows_unit else ""))
        return symbols, phrases

    def fill(self, slot: re.Match[str]) -> str:
        form = slot[1]
        names, *layout = slot[2].split("/")
        symbols, phrases = [], []
        for name in names.split("+"):
            if name not in self.groups:
                self.groups[name] = self.draw(name.rstrip("0123456789"))
            symbols += self.groups[name][0]
            phrases += self.groups[name][1]
        if form == "symbols":
            return self.join(symbols)
        if form == "pairs":
            pairs = zip(symbols, phrases, strict=True)
            items = [layout[0].replace("%s", s).replace("%p", p).replace("%u", u) for s, (p, u) in pairs]
            return layout[1].join(items[:-1]) + layout[2] + items[-1]
        items = [MARK.sub("", phrase) if form == "others" else phrase + unit for phrase, unit in phrases]
        if self.lang == "en" and form != "phrase":
            articles = self.rng.choice([0, 1, 1, len(items), len(items)]) or int(slot.start() == 0)
            items = [("the " if i < articles else "") + item for i, item in enumerate(items)]
            items[0] = "T" + items[0][1:] if slot.start() == 0 else items[0]
        return self.join(items, closed=True)


def generate(folder: Path, lang: str, count: int, seed: int = 0) -> list[dict]:
    """Return `count` one-sentence records; the same seed gives the same records."""
    rng = Random(seed)
    topics, (shared,), (rules,) = (_read(folder / f"{name}_{lang}.tsv") for name in ("quantities", "shared", "frames"))
    records: list[dict] = []
    while len(records) < count:
        kind, bare = rng.choices(list(KINDS), list(KINDS.values()))[0], rng.random() < 0.1
        while True:
            sentence = _Sentence(lang, rng.choice(topics), shared, bare, rng)
            marked = re.sub(r"\{(\w+) ([^}]+)}", sentence.fill, _expand(f"<{kind}>", rules, rng))
            if len(set(sentence.symbols)) == len(sentence.symbols):
                break
        marked = re.sub(r" *([、。：；・（）]) *", r"\1", re.sub(" +", " ", marked)).strip()
        if rng.random() < 0.5:
            marked = marked.replace("、", "，").replace("。", rng.choice("。．"))
        text, *rest = MARK.split(marked)
        spans: dict[str, dict[str, list[int]]] = {"m": {}, "d": {}}
        for role, n, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            spans[role].setdefault(n, []).append(len(text))
            text += following
        mentions, found = spans["m"], spans["d"]
        symbols = [{"mentions": [m], "definitions": [found[n]] if n in found else []} for n, m in mentions.items()]
        name = f"{lang}_templates-{len(records)}"
        records.append({"id": name, "doc": "templates", "lang": lang, "text": text, "symbols": symbols})
    return records
