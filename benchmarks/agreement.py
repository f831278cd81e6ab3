"""How well two independent labellings of the same paragraphs agree."""

from common import ASSETS, table

from spacy_defx.training import datasets


def main() -> None:
    first = {r["id"]: r for name in ("symbols_en", "manuals_en") for r in datasets.labelled(ASSETS, name)}
    listed = shared = full = partial = 0
    for second in datasets.labelled(ASSETS, "second_opinion"):
        a, b = (
            {tuple(s["mentions"][0]): s["definitions"] for s in r["symbols"]}
            for r in (first.get(second["id"], second | {"symbols": []}), second)
        )
        listed += len(a | b)
        for mention in a.keys() & b.keys():
            pairs = [(x, y) for x in a[mention] for y in b[mention]]
            undefined = not a[mention] and not b[mention]
            shared += 1
            full += undefined or any(x == y for x, y in pairs)
            partial += undefined or any(x[0] < y[1] and y[0] < x[1] for x, y in pairs)
    header = ["Symbols listed by either", "By both", "Same definition, %", "Overlapping definition, %"]
    table(header, [[listed, shared, 100 * full / shared, 100 * partial / shared]])


if __name__ == "__main__":
    main()
