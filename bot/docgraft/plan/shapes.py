"""Learn how a section's entries are written, and write one more like them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from docgraft.blocks import Block
from docgraft.citations import URL, Citation
from docgraft.document.model import Document
from docgraft.escape import inline, is_punctuation, line_start
from docgraft.plan.wording import Wording
from docgraft.text import LINK, fold, is_chinese

_ADDRESS = r"\((?:[^()\s]|\([^()\s]*\))*(?: \"[^\"]*\")?\)"
_NAMES = {
    "[**{name}**]({link})": re.compile(rf"\[\*\*(.{{1,400}}?)\*\*\]{_ADDRESS}"),
    "**[{name}]({link})**": re.compile(rf"\*\*\[(.{{1,400}}?)\]{_ADDRESS}\*\*"),
    "[{name}]({link})": re.compile(rf"\[([^\[\]]{{1,400}})\]{_ADDRESS}"),
    "**{name}**": re.compile(r"\*\*(.{1,400}?)\*\*"),
    "__{name}__": re.compile(r"__(.{1,400}?)__"),
    "*{name}*": re.compile(r"\*([^*]{1,400})\*(?!\*)"),
    "{name}": re.compile(r"([^:：(（\n]{1,200}?)(?= ?[(（]|[:：](?!/)| [—–·-] | <br)"),
}
_ASIDE = re.compile(r"( ?[(（])(?:[^()（）]|[(（][^()（）]*[)）]){1,200}([)）])")
_SEPARATOR = re.compile(r" *\n *(?:[-*+] )?| ?<br ?/?> ?| ?(?:[:：·.。,，]|[—–-]{1,2})? ?")
_SLOT = re.compile(r"\{(name|link|id)\}")
_WIDE = str.maketrans(":;,()", "：；，（）")
_NARROW_BESIDE_HAN = re.compile(r"(?<=[^\x00-\x7f])[:;,] ?|[:;,](?=[^\x00-\x7f])")


def fill(template: str, **values: str) -> str:
    return _SLOT.sub(lambda slot: values.get(slot[1], ""), template)


def commonest(values: Iterable[str], default: str) -> str:
    return next((value for value, _ in Counter(values).most_common(1)), default)


def address(link: str) -> str:
    """A link as the target of `[text](…)`."""
    return link.replace("(", "%28").replace(")", "%29") if link.count("(") != link.count(")") else link


def spelling(text: str, start: int, end: int, citation: Citation) -> tuple[int, int, str]:
    """The span that cites an id at `start`, with its prefix or link, and that span as a template."""
    for link in LINK.finditer(text):
        if link.start() <= start < link.end():
            start, end = link.span()
            break
    else:
        # [[Paper]](…) has brackets in its text
        doubled = re.search(r"\[\[[^\[\]]{1,40}\]\]\([^()\s]*$", text[:start])
        prefix = doubled or re.search(
            r"(?i)<?https?://[!-'*-~]*$|(?:arxiv|doi)(?:: ?| )$|[`<]$", text[max(start - 200, 0) : start]
        )
        suffix = re.match(r"[^()\s]*\)" if doubled else r"(?:\.pdf)?[`>]?", text[end:])
        start, end = start - (len(prefix[0]) if prefix else 0), end + (len(suffix[0]) if suffix else 0)
    if text[start - 1 : start] == "[" and text[end : end + 1] == "]":
        start, end = start - 1, end + 1
    value = re.escape(citation.value) + ("(?:v\\d+)?" if citation.kind == "arxiv" else "")
    return start, end, re.sub(value, "{id}", text[start:end], flags=re.I)


class Voice:
    """The language and the width of punctuation in which to join a brief's words."""

    def __init__(self, document: Document, language: str) -> None:
        sample = document.text[:30_000]
        self.language = language or ("zh" if is_chinese(sample) else "en")
        wide = sum(map(sample.count, "：；，（"))
        self.wide = self.language == "zh" and wide >= len(re.findall(r"[:;,(](?<=[^\0-~].)", sample))
        phrases = document.rules.phrases(self.language)
        self.phrases = {key: value.translate(_WIDE) if self.wide else value for key, value in phrases.items()}

    def say(self, phrase: str, value: str = "") -> str:
        return self.phrases[phrase].replace("{}", value)

    def join(self, claims: Iterable[str]) -> str:
        text = ""
        for claim in claims:
            sentence = self.language == "en" and claim[:1].isupper()
            text += (". " if sentence else self.say("clause")) * bool(text) + claim
        return (
            _NARROW_BESIDE_HAN.sub(lambda mark: mark[0].strip().translate(_WIDE), text)
            if self.wide and "`" not in text
            else text
        )

    def warning(self, wording: Wording) -> str:
        """The caveats, the deadline and the cross-references, as plain text."""
        asides = self.say("aside", self.join(wording.asides)) if wording.asides else ""
        return f"⚠ {self.join(wording.caveats)}{asides}" if wording.caveats else ""

    def statement(self, wording: Wording) -> str:
        """The claims, and the cross-references if no caveat carries them."""
        claims = self.join(wording.claims)
        if wording.asides and not wording.caveats:
            if not claims or claims.endswith((")", "）")):
                return self.join([*wording.claims, *wording.asides])
            return claims + self.say("aside", self.join(wording.asides))
        return claims


@dataclass
class _Sample:
    text: str
    name: str = ""  # a key of _NAMES
    name_end: str = ""
    name_stop: int = 0
    aside: tuple[str, str] | None = None
    aside_stop: int = 0
    separator: str = ""

    @classmethod
    def of(cls, text: str) -> "_Sample":
        sample = cls(text)
        for style, pattern in _NAMES.items():
            if name := pattern.match(text):
                sample.name, sample.name_stop = style, name.end()
                sample.name_end = name[1][-1] if name[1][-1] in ".:：。" else ""
                aside = _ASIDE.match(text, name.end())
                sample.aside, sample.aside_stop = (
                    (aside and (aside[1], aside[2])) or None,
                    (aside or name).end(),
                )
                separator = _SEPARATOR.match(text, sample.aside_stop)
                sample.separator = separator[0] if separator and text[separator.end() :] else ""
                break
        return sample


class Shape:
    """The style that most of some entries share. `wider` settles what they leave open."""

    def __init__(
        self, document: Document, blocks: Sequence[Block], wider: Callable[[], list[Block]], voice: Voice
    ) -> None:
        self.voice, self.citations = voice, document.rules.citations
        self.rules = document.rules
        self.own = [_Sample.of(document.body(block)[:3000]) for block in blocks]
        self._cites: dict[str, tuple[str, bool]] = {}
        self._document, self._wider = document, wider
        self.name = commonest((sample.name or "{name}" for sample in self.own), "**{name}**")
        self.alike = [sample for sample in self.own if sample.name == self.name]
        self.name_end = commonest((sample.name_end for sample in self.alike), "")
        self.separators = {aside: self._separator(aside) for aside in (False, True)}
        openings = [sample.text[sample.aside_stop + len(sample.separator) :][:1] for sample in self.alike]
        self.capitals = 2 * sum(map(str.isupper, openings)) > len(openings)
        ends = [
            re.sub(r"\s\S{0,8} ?<?https?://\S+$|\s\[!\[.*", "", s.text.partition("\n")[0]).rstrip()
            for s in self.own
        ]
        stops = 2 * sum(end.endswith(("。", ".")) for end in ends) >= len(ends)
        self.stop = voice.say("stop") if stops else ""

    def _separator(self, aside: bool) -> str:
        """What stands between the name and the text. A full-width bracket takes no space after it."""
        if self.name == "{name}" and 2 * len(self.alike) <= len(self.own):
            return self.voice.say("colon")
        shown = [sample for sample in self.alike if sample.separator]
        same = [sample.separator for sample in shown if bool(sample.aside) == aside]
        found = commonest(
            same or (sample.separator for sample in shown), " " if self.name_end else self.voice.say("colon")
        )
        # After a bare space the neighbours go on with a verb, which a key point may not.
        if found == " " and not self.name_end and "{link}" not in self.name:
            return self.voice.say("colon")
        return f" {found}" if not aside and found[0] in "—–-·" else found

    @cached_property
    def _all(self) -> list[_Sample]:
        return self.own + [_Sample.of(self._document.body(block)[:3000]) for block in self._wider()]

    def _cite(self, kind: str) -> tuple[str, bool]:
        """How the neighbours cite that kind, and whether in brackets after the name."""
        if kind not in self._cites:
            self._cites[kind] = (
                self._seen_cite(kind, self.own)
                or self._seen_cite(kind, self._all)
                or (("<{id}>", False) if kind == URL else (self.rules.kinds[kind].cite, True))
            )
        return self._cites[kind]

    def _seen_cite(self, kind: str, samples: list[_Sample]) -> tuple[str, bool] | None:
        seen = []
        for sample in samples:
            found = (
                m
                for m in self.citations.find(sample.text)
                if m.citation.kind == kind and m.start >= sample.name_stop
            )
            if mention := next(found, None):
                start, end, template = spelling(sample.text, mention.start, mention.end, mention.citation)
                beside_name = mention.start < sample.aside_stop
                lead = self.rules.pattern(r"(?:<<field_source>>|<<field_link>>|见|see):? ?$|\( ?$").search(
                    fold(sample.text[:start])
                )
                if (
                    lead
                    and not beside_name
                    and (lead[0].strip() != "(" or fold(sample.text[end:]).lstrip()[:1] == ")")
                ):
                    template = (
                        sample.text[lead.start() : start]
                        + template
                        + ({"(": ")", "（": "）"}.get(sample.text[lead.start()], ""))
                    )
                seen += [(template, beside_name)] if "{id}" in template else []
        (template, beside_name), count = next(iter(Counter(seen).most_common(1)), (("", False), 0))
        # A link text that differs from entry to entry is that entry's own.
        if count and (
            count > 1 or "](" not in template or re.match(r"\[+(?:\w{1,8}|[^\]]*\{id\})\]", template)
        ):
            return template, beside_name
        return None

    def write(self, wording: Wording, indent: int) -> list[str]:
        voice = self.voice
        tildes = "".join([wording.name, *wording.details, *wording.claims, *wording.caveats]).count("~") > 1
        cited = [*wording.ids, *([Citation(URL, wording.link)] if wording.link else [])]
        cited = [one for one in cited if one not in self.citations.of(" ".join(wording.claims))]
        linked = (
            next((one for one in cited if self.citations.link(one)), None) if "{link}" in self.name else None
        )
        style = self.name if linked else re.sub(r"\[(.*)\]\(\{link\}\)", r"\1", self.name)
        name = inline(wording.name, tildes)
        name = name.replace("[", r"\[").replace("]", r"\]").replace("\\\\]", r"\]") if linked else name
        name += self.name_end if not is_punctuation(name[-1]) or self.name_end in ":：" else ""
        head = fill(style, name=name, link=address(self.citations.link(linked)) if linked else "")
        beside, trailing = list[str](), list[str]()
        for citation in cited:
            if citation != linked:
                template, beside_name = self._cite(citation.kind)
                text = fill(template, id=address(citation.value) if "](" in template else citation.value)
                (beside if beside_name else trailing).append(text)
        beside = [
            _closed(text) if len(beside) + len(wording.details) > 1 or voice.wide else text for text in beside
        ]
        beside += [inline(detail, tildes) for detail in wording.details]
        if beside:
            default = voice.say("aside", "\0").split("\0")
            opener, closer = next((s.aside for s in self.alike if s.aside), None) or next(
                (s.aside for s in self._all if s.aside), default
            )
            head += opener + " · ".join(beside) + closer
        body = self._body(wording, trailing, tildes)
        if not body:
            return [line_start(head)]
        separator = self.separators[bool(beside)]
        if (
            not separator.strip(" ")
            and not (linked or self.name_end)
            and wording.claims
            and style == "{name}"
        ):
            separator = voice.say("colon")
        if "\n" not in separator:
            alone = not wording.claims and not wording.asides and "<" not in separator
            return [
                line_start(head + (" " if alone and body[0] != "（" else "" if alone else separator) + body)
            ]
        end, _, start = separator.partition("\n")
        return [line_start(head + end), " " * indent + start.lstrip(" ") + line_start(body)]

    def _body(self, wording: Wording, trailing: list[str], tildes: bool) -> str:
        space = "" if self.voice.language == "zh" else " "
        text = inline(self.voice.statement(wording), tildes)
        stop = self.stop and ("." if text.isascii() and not wording.caveats else self.stop)
        if self.capitals and re.match(r"[a-z]+ ", text):
            text = text[0].upper() + text[1:]
        for bracketed in (one for one in trailing if one[0] in "(（"):
            text += (" " if bracketed[0] == "(" and text and space else "") + (
                _closed(bracketed) if not space else bracketed
            )
        text += (
            stop
            if text
            and not text.endswith(("?", "？", "!", "！", "。", "."))
            and (wording.claims or wording.asides)
            else ""
        )
        if warning := self.voice.warning(wording):
            text += (space if text.endswith("。") or not text else " ") + inline(warning, tildes) + self.stop
        for rest in (one for one in trailing if one[0] not in "(（"):
            text += ("" if text.endswith("。") and not rest[0].isascii() else " ") + rest
        return text.strip()


def _closed(text: str) -> str:
    """A bare link in angle brackets, so that it does not swallow the Chinese after it."""
    return re.sub(
        r"(?<![<\[])(?<!\]\()https?://[!-'*-;=?-~]+(?:\([!-'*-~]*\)[!-'*-;=?-~]*)*", r"<\g<0>>", text
    )
