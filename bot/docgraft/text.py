"""Split and compare mixed Chinese and English text, whatever the width of its punctuation."""

import re
import unicodedata
from functools import lru_cache

_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(wide): ord(narrow) for wide, narrow in zip("\u3000\xa0\u202f\u2009−・‧【】", "    -··[]", strict=True)
}
_WIDE = re.compile("[\uff01-\uff5e\u3000\xa0\u202f\u2009−・‧【】]")
_CLOSERS = {"(": ")", "[": "]", "“": "”", "「": "」", "『": "』", "《": "》", '"': '"', "`": "`"}
_BRACKET = re.compile('[()\\[\\]“”「」『』《》"`]')
HAN = re.compile("[\u4e00-\u9fff]+")
WORD = re.compile(r"[a-z0-9à-öø-ÿα-ωа-я]+(?:[.,][0-9]+)*")  # v3.3.7, 16,215, vllm
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
LINK = re.compile(r"(!?)\[([^\[\]\n]{0,500})\]\(<?((?:[^()\s<>]|\([^()\s]*\)){0,2000})>?(?: \"[^\"\n]*\")?\)")
_TAG = re.compile(r"</?[A-Za-z][A-Za-z0-9-]*(?:\s[^<>\n]{0,500})?/?>")  # <b>, <a name="x">
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")  # \~
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_NOT_ALNUM = re.compile(r"[\W_]+")
_HAN_DIGITS = "〇一二三四五六七八九"
_FULL_WIDTH = re.compile("[^\0-\u2e7f]")
HIDDEN = "\0"


def narrow(text: str) -> str:
    """`text` with full-width forms made ASCII. Every position stays where it was."""
    return text if text.isascii() else _WIDE.sub(lambda wide: chr(_WIDTH[ord(wide[0])]), text)


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """`narrow`, in lower case: the form that the vocabulary is matched against."""
    # Bytes lower only ASCII letters; str.lower would make some others longer.
    return narrow(text).encode(errors="surrogatepass").lower().decode(errors="surrogatepass")


@lru_cache(maxsize=4096)
def outer(text: str) -> str:
    """`fold`, with whatever stands inside brackets, quotes and code spans hidden."""
    folded = fold(text)
    parts, shown = [], 0
    for start, end in enclosed(text):
        parts += [folded[shown : start + 1], HIDDEN * (end - start - 2)]
        shown = end - 1
    return "".join(parts) + folded[shown:]


@lru_cache(maxsize=4096)
def enclosed(text: str) -> tuple[tuple[int, int], ...]:
    """The spans of the outermost pairs of brackets or quotes, their marks included."""
    spans: list[tuple[int, int]] = []
    waiting: list[tuple[str, int]] = []
    for mark in _BRACKET.finditer(fold(text)):
        char = mark[0]
        depth = next((n for n, (closer, _) in enumerate(reversed(waiting[-4:]), 1) if closer == char), 0)
        if depth:
            start = waiting[-depth][1]
            del waiting[-depth:]
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, mark.end()))
        elif char in _CLOSERS:
            waiting.append((_CLOSERS[char], mark.start()))
    return tuple(spans)


def bracketed(text: str, openers: str = "(") -> list[str]:
    """What stands inside each outermost pair that one of `openers` opens, in either width."""
    return [text[start + 1 : end - 1] for start, end in enclosed(text) if fold(text[start]) in openers]


def split(text: str, separator: re.Pattern[str]) -> list[str]:
    """The non-empty pieces of `text`, never cut inside brackets or quotes."""
    pieces, start = [], 0
    for match in separator.finditer(outer(text)):
        pieces.append(text[start : match.start()].strip())
        start = match.end()
    return [piece for piece in [*pieces, text[start:].strip()] if piece]


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only CR and LF end a line."""
    lines = text.splitlines(keepends=True)
    breaks = text.count("\n") + text.count("\r") - text.count("\r\n")
    return lines if len(lines) == breaks + (text[-1:] not in "\r\n") else LINE.findall(text)


def cells(row: str) -> list[str]:
    """The cells of a table row, with their padding."""
    parts = _CELL_BORDER.split(row.strip())
    return parts[not parts[0] : len(parts) - (len(parts) > 1 and not parts[-1])]


def plain(markdown: str) -> str:
    """What a reader sees of inline Markdown, near enough to compare."""
    if "](" in markdown:
        for _ in range(2):  # a badge is an image inside a link
            markdown = LINK.sub(lambda link: "" if link[1] else link[2], markdown)
    text = _TAG.sub(" ", markdown).replace("**", "").replace("__", "").replace("`", "")
    return squeeze(unescape(text))


def unescape(text: str) -> str:
    text = _ESCAPED.sub(r"\1", text) if "\\" in text else text
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def squeeze(text: str) -> str:
    return " ".join(text.split())


def words(text: str) -> list[str]:
    """The words in an alphabet, and the numbers."""
    return WORD.findall(fold(text))


@lru_cache(maxsize=4096)
def tokens(text: str) -> frozenset[str]:
    """Words, and pairs of Chinese characters."""
    pairs = (run[n : n + 2] for run in HAN.findall(text) for n in range(max(len(run) - 1, 1)))
    return frozenset((*words(text), *pairs))


def coverage(part: str, whole: str) -> float:
    """The share of `part`'s tokens that `whole` has."""
    wanted = tokens(part)
    return len(wanted & tokens(whole)) / len(wanted) if wanted else 0.0


def bare(text: str) -> str:
    """Letters and digits alone, to compare names."""
    return _NOT_ALNUM.sub("", _spelled_out(text))


def _spelled_out(name: str) -> str:
    """C, C++ and C# are three names."""
    name = unicodedata.normalize("NFKC", name).casefold().replace("++", "pp")
    return re.sub(r"(?<=\b[a-z])#", "sharp", name) if "#" in name else name


def mentions(text: str, name: str) -> bool:
    """Whether `name` stands in `text`, and not as part of a longer word or number."""
    text, name = fold(text), fold(name)
    start = text.find(name) if name else -1
    while start >= 0:
        before, after = text[start - 1 : start], text[start + len(name) : start + len(name) + 2]
        joined = (_alnum(before) and _alnum(name[0])) or (_alnum(after[:1]) and _alnum(name[-1]))
        if not joined and not (name[-1].isdigit() and after[:1] == "." and after[1:].isdigit()):
            return True
        start = text.find(name, start + 1)
    return False


def _alnum(char: str) -> bool:
    return char.isascii() and char.isalnum()


def width(text: str) -> int:
    """Terminal columns, which is also a fair measure of reading time across the two languages."""
    return len(text) if text.isascii() else len(text) + len(_FULL_WIDTH.findall(text))


def is_chinese(text: str) -> bool:
    return 8 * sum(map(len, HAN.findall(text))) > len(text)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def slug(name: str) -> str:
    """An id made from a name: `PebbleDB 3.0` gives `pebbledb-3.0`."""
    parts = re.findall(r"[^\W_]+(?:\.\d[^\W_]*)*", _spelled_out(name[:200]))
    while len(parts) > 1 and len("-".join(parts)) > 48:
        parts.pop()
    return "-".join(parts)[:48]


def numeral(text: str) -> int | None:
    """The value of `12`, `⑫` or `十二`."""
    if text.isdecimal():
        return int(text[:9])
    if len(text) == 1:
        return int(unicodedata.numeric(text, 0)) if text.isnumeric() else None
    tens, ten, ones = text.partition("十")
    if ten and len(tens) < 2 and len(ones) < 2 and all(char in _HAN_DIGITS for char in tens + ones):
        return 10 * (_HAN_DIGITS.index(tens) if tens else 1) + _HAN_DIGITS.index(ones)
    return None
