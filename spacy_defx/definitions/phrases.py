"""Compare defining phrases."""

import re
from functools import lru_cache

PREPOSITIONS = frozenset("of in at for on to from per between with through along across by due".split())
_AFTER_HEAD = re.compile(f" (?:{'|'.join(PREPOSITIONS)}|that|which) ")
_FUNCTION_WORDS = set("a an the of in on at to for by with from and or per is are its as that which this each".split())
_VAGUE = set(
    "matrix vector tensor scalar parameter variable constant coefficient factor function quantity term value symbol "
    "number set expression operator ratio component element case unknown result solution input output new given "
    "arbitrary corresponding same single other model "
    "行列 ベクトル テンソル 変数 定数 係数 関数 値 量 パラメータ 実数 項".split()
)
_IRREGULAR = {"indices": "index", "matrices": "matrix", "vertices": "vertex", "radii": "radius", "axes": "axis"}
_IRREGULAR |= {"moduli": "modulus", "gases": "gas", "spectra": "spectrum", "maxima": "maximum", "minima": "minimum"}
_IRREGULAR |= {"leaves": "leaf", "halves": "half", "nuclei": "nucleus", "media": "medium"}


def singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or re.search(r"(?:ss|us|is|ics|species|series|[’']s|bias|lens|^[A-Z].*(?:ds|kes))$", word):
        return word
    return re.sub(r"(?<=ss)es$|(?<=x)es$|(?<=[cs]h)es$|s$", "", re.sub(r"ies$", "y", word))


@lru_cache(maxsize=8192)
def content_words(phrase: str) -> tuple[str, ...]:
    words = re.findall(r"[a-zà-ɏ]+|\d+|[ァ-ー]+|[一-龥]+|[^\W\d_ぁ-ん]", phrase.lower())
    return tuple(singular(word) for word in words if word not in _FUNCTION_WORDS)


def is_vague(phrase: str) -> bool:
    """Whether a phrase says only what kind of mathematical object a symbol is."""
    return set(content_words(phrase)) <= _VAGUE


def head_word(phrase: str) -> str:
    """What a phrase is a kind of: "density" for "gas density of the upwind compartment"."""
    words = content_words(_AFTER_HEAD.split(phrase)[0])
    return words[-1] if words else ""
