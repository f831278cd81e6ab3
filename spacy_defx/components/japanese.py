"""Let spaCy's Japanese tokenizer read text of any length."""

import re
from typing import Any

from spacy.lang.ja import JapaneseTokenizer
from spacy.tokens import Doc

# Sudachi refuses more than 49,149 bytes, and fewer where normalising makes the text longer.
_CHUNK = re.compile(r".{1,1900}\Z|.{1,1900}(?:[。．]|\n(?!\s))|.{1,1900}", re.DOTALL)


class LongJapaneseTokenizer(JapaneseTokenizer):
    def __call__(self, text: str) -> Doc:
        tokenize = super().__call__
        docs = [tokenize(chunk) for chunk in _CHUNK.findall(text) or [""]]
        if len(docs) == 1:
            return docs[0]
        sub_tokens = [entry for doc in docs for entry in doc.user_data.pop("sub_tokens", ())]
        whole = Doc.from_docs(docs, ensure_whitespace=False)
        if self.need_subtokens:
            whole.user_data["sub_tokens"] = sub_tokens
        return whole

    def __reduce__(self) -> tuple[Any, ...]:
        return LongJapaneseTokenizer, (self.vocab, self.split_mode)
