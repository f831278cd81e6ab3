"""The account of what a conversion cannot keep."""

from collections import Counter
from dataclasses import dataclass, field

from .records import Report


@dataclass
class Losses:
    """`unused` counts annotations of kinds that no component learns. They are not faults, and get no line each."""

    report: Report
    lost: Counter[str] = field(default_factory=Counter)
    unused: Counter[str] = field(default_factory=Counter)

    def add(self, kind: str, message: str) -> None:
        """`kind` is a plural for the summary. `message` names the place and the cause."""
        self.lost[kind] += 1
        self.report(message)
