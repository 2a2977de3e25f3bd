"""Read what a note, a card or a candidate file mentions."""

import re
from dataclasses import dataclass, field

from docgraft.brief.jargon import PIECES, Cleaner, point_label, trim
from docgraft.brief.labels import field_of, split_label
from docgraft.brief.names import read_head, split_head, without_citations
from docgraft.brief.nodes import Node, read_nodes
from docgraft.brief.points import Group, group_points, sentences
from docgraft.citations import URL, Citation
from docgraft.compose.remarks import read_remark
from docgraft.encoding import check_prose, parse_json, printable
from docgraft.rules import Rules
from docgraft.text import coverage, fold, outer, shorten, split, squeeze, tokens, width

_NUMBERING = re.compile(r"^(?:[一二三四五六七八九十]{1,3}、|\d{1,2}[.、)](?!\d) ?)")
_SPECIFIC = re.compile(r"[A-Za-z]*[a-z][A-Z]|[A-Z]{2}|[A-Za-z] ?v?\d")  # vLLM, TGI, H100
_LONGEST_NAME, _LONGEST_POINT = 180, 4000
_RATED = r"<<rating>>[: ]*(\d{1,2}(?:\.\d)?) ?/ ?(5|10)\W*"  # 评分 4/5
_LINKED_TITLE = re.compile(r"([^()。]{1,160} \(https?://[^()\s]+\)) [—–·-] ")  # [Title: more](link) — text
_ENDS_ASIDE = re.compile(r"\)|\W*$")
_LISTED = re.compile(r"[;、]| \+ | · |(?<=\)), ?")
_SEPARATORS = re.compile(r" ?· | \+ | \| |、")


@dataclass
class Mention:
    """What one file says about one thing."""

    path: str
    line: int
    title: str
    summary: str = ""
    details: list[str] = field(default_factory=list)
    ids: list[Citation] = field(default_factory=list)
    link: str = ""
    points: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    rating: int = 0  # stars
    topic: str = ""  # as a card or the queue files it
    elsewhere: str = ""  # the other topic whose brief it stands in, or that it was handed on to
    tags: list[str] = field(default_factory=list)  # of a note that is about this alone
    discarded: bool = False
    titled: bool = True  # false for a bare remark, which has no name of its own

    @property
    def text(self) -> str:
        return " ; ".join([self.title, self.summary, *self.points])


@dataclass
class _Stretch:
    """A heading, or a bold line, with the nodes below it."""

    head: Node | None
    rank: int
    parent: "_Stretch | None"
    nodes: list[Node] = field(default_factory=list)
    mention: Mention | None = None

    def says(self, words: str, rules: Rules) -> bool:
        """Whether its heading, or one above it, is a short one with such a word."""
        head = self.head
        own = head is not None and head.level != 1 and width(head.text) < 30 and rules.has(words, head.text)
        return (own and not _SPECIFIC.search(head.text if head else "")) or bool(
            self.parent and self.parent.says(words, rules)
        )


def _untracked(link: str) -> str:
    return re.sub(r"(?<=[?&])utm_\w+=[^&#]*&?", "", link).rstrip("?&")


def read_note(text: str, path: str, rules: Rules) -> list[Mention]:
    if path.endswith(".json"):
        return _read_candidates(text, path, rules)
    check_prose(text, path)
    return _NoteReader(path, rules).read(read_nodes(text))


class _NoteReader:
    def __init__(self, path: str, rules: Rules) -> None:
        self.path, self.rules, self.cleaner = path, rules, Cleaner(rules)

    def read(self, nodes: list[Node]) -> list[Mention]:
        stretches = self._stretches(nodes)
        front = {
            fold(split_label(node)[0]): split_label(node)[1].strip("\"'")
            for node in nodes
            if node.kind == "front"
        }
        found = []
        # A review of one paper has only headings such as "Method" and "Results".
        parts = [one.head.text for one in stretches[2:] if one.head]
        alone = len(stretches) < 6 or (bool(stretches[1].nodes) and not any(map(_SPECIFIC.search, parts)))
        for stretch in stretches:
            discarded = stretch.says("note_discard", self.rules)
            if discarded or not (
                stretch.says("note_process", self.rules) or stretch.says("note_old", self.rules)
            ):
                for mention in self._mentions(stretch, alone):
                    mention.discarded |= discarded
                    found.append(mention)
        cited = self.rules.citations.ids(
            " ".join(value for key, value in front.items() if self.rules.has("note_link", key))
        )
        if cited and not any(cited[0] in mention.ids for mention in found):
            body = [node for node in nodes if node.kind not in ("front", "heading")]
            title = front.get("title") or next((node.text for node in nodes if node.kind == "heading"), "")
            found = [self._mention(Node(1, "heading", title), body)]
            found[0].ids = cited[:1]
        for mention in found if cited else ():
            mention.topic = mention.topic or next(
                (v for k, v in front.items() if self.rules.is_word(k, "note_topic")), ""
            )
        tagged = [split_label(node) for node in nodes[:20]] if len(found) == 1 else []
        for label, value in tagged:
            found[0].tags += re.findall(r"[\w-]+", value) if self.rules.is_word(label, "note_tags") else []
        for mention in found:
            mention.points = list(filter(None, (self._uncited(point, mention) for point in mention.points)))
        return [mention for mention in found if mention.title or mention.ids]

    def _uncited(self, point: str, mention: Mention) -> str:
        """A point without the item's own id or link, which its entry gives anyway."""
        for one in reversed(self.rules.citations.find(point)):
            own = one.citation in mention.ids or _untracked(one.citation.value) == mention.link
            if not own or not _ENDS_ASIDE.match(fold(point), one.end):
                return point
        rest = without_citations(point, self.rules).rstrip(".")
        # "Release notes" was only the link's text.
        labels = self.rules.citations.find(point) and width(rest) < 20 and not re.search(r"\d", rest)
        return "" if labels else rest

    def _stretches(self, nodes: list[Node]) -> list[_Stretch]:
        stretches = [_Stretch(None, 0, None)]
        aside: _Stretch | None = None  # under a label 丢弃, until its bullets end
        for node in nodes:
            if aside and aside.head and node.listed and node.depth > aside.head.depth:
                aside.nodes.append(node)
            elif aside := self._discards(node):
                stretches.insert(-1, aside)
            elif tagged := self._tagged(node):
                parent = next(one for one in reversed(stretches) if one.rank < 7)
                stretches.append(_Stretch(tagged, 7, parent))
            elif node.kind == "heading" or (
                node.kind == "text" and node.depth < 0 and node.all_bold and not field_of(node, self.rules)
            ):
                rank, parent = node.level or 7, stretches[-1]
                while parent.parent and parent.rank >= rank:
                    parent = parent.parent
                stretches.append(_Stretch(node, rank, parent))
            elif node.kind != "front":
                stretches[-1].nodes.append(node)
        return stretches

    def _tagged(self, node: Node) -> Node | None:
        """A line such as `【Kernel】Weir` is a heading."""
        tag = re.match(r"【[^】]{1,12}】 ?(?=[^。]{2,100}$)", node.text) if node.kind == "text" else None
        return (
            node.with_text(node.text[tag.end() :])
            if tag and not field_of(node.with_text(tag[0].strip("【】 ")), self.rules)
            else None
        )

    def _discards(self, node: Node) -> _Stretch | None:
        """A line that lists what was discarded. With no source on it, it is the verdict on an item."""
        label, value = split_label(node)
        opens = node.kind in ("text", "bullet") and node.depth <= 0 and not (node.all_bold and not value)
        if not (opens and self.rules.is_word(label, "note_discard")):
            return None
        pieces = [one for one in split(value, _LISTED) if self.rules.citations.find(one)]
        if value and not pieces:
            return None
        head = Node(node.line, "heading", label, 99 if value else node.depth)
        return _Stretch(head, 8, None, [Node(node.line, "bullet", piece, 0) for piece in pieces])

    def _mentions(self, stretch: _Stretch, alone: bool) -> list[Mention]:
        rules, head = self.rules, stretch.head
        rows = [node for node in stretch.nodes if node.columns and rules.citations.find(node.text)]
        groups = [
            g
            for g in group_points([n for n in stretch.nodes if n.kind != "row"])
            if (g.head.listed or self._is_run_in(g.head)) and not self._is_field(g.head)
        ]
        own = [
            g
            for g in groups
            if rules.citations.find(g.text)
            and tokens(without_citations(split_head(g.head)[0], rules))
            and not g.head.text.lower().startswith(("arxiv", "http", "doi"))
        ]
        title = _NUMBERING.sub("", head.text) if head else ""
        marked = rules.pattern("<<note_marker>>").match(fold(head.text if head else ""))
        above = stretch.parent.mention if stretch.parent else None
        if (
            above
            and not marked
            and (
                rules.has("note_body", title)
                or not point_label(title, rules)[1]
                or not _SPECIFIC.search(title)
            )
            and len(own) + len(rows) < 2
        ):
            if rules.is_word(title, "note_verdict"):
                above.rating = max([above.rating, *(min(node.text.count("⭐"), 5) for node in stretch.nodes)])
            else:
                self._absorb(above, stretch.nodes)
            stretch.mention = above
            return []
        listed = {id(node) for group in own for node in (group.head, *group.children)} | set(map(id, rows))
        sourced = any(rules.citations.find(node.text) for node in stretch.nodes if id(node) not in listed)
        is_item = bool(
            marked
            or rules.citations.find(title)
            or sourced
            or (_SPECIFIC.search(title) and head and head.level != 1 and len(own) < 1)
        ) and not rules.is_word(title, "note_body")
        remarks = [node for node in stretch.nodes if id(node) not in listed and self._is_remark(node)]
        if (
            remarks
            and not (marked or _SPECIFIC.search(title) or rules.citations.find(title))
            and not self._is_named(title, remarks)
        ):
            return [*map(self._row, rows), *map(self._bullet, groups), *map(self._remark, remarks)]
        is_list = len(own) + len(rows) > 1 and not rules.citations.ids(title) and not (sourced and marked)
        is_list = is_list or (bool(groups) and rules.is_word(title, "note_discard"))
        if head and is_item and stretch.nodes and not is_list and (head.level != 1 or alone):
            stretch.mention = self._mention(head, stretch.nodes)
            # A subsection that names no source of its own is from the one above it.
            stretch.mention.link = stretch.mention.link or (
                above.link if above and not stretch.mention.ids else ""
            )
            return [stretch.mention]
        return [*map(self._row, rows), *map(self._bullet, groups)]

    def _is_remark(self, node: Node) -> bool:
        """A paragraph that cites a paper in mid-sentence."""
        ids = [one for one in self.rules.citations.find(node.text) if one.citation.kind != URL]
        prose = node.kind == "text" and not node.bold and not self._is_field(node)
        return bool(ids) and prose and len(tokens(without_citations(node.text, self.rules))) > 6

    def _is_named(self, title: str, remarks: list[Node]) -> bool:
        return coverage(title, " ".join(node.text for node in remarks)) >= 0.6

    def _remark(self, node: Node) -> Mention:
        words, said = read_remark(node.text, self.rules)
        mention = self.named(node.line, words)
        self.say(mention, said)
        return mention

    def _is_run_in(self, node: Node) -> bool:
        """A paragraph that starts with a name in bold."""
        return bool(node.bold) and not point_label(node.text, self.rules)[0]

    def _is_field(self, node: Node) -> bool:
        about = self.rules.pattern("<<note_topic>>|<<note_time>>|<<note_about>>|<<note_process>>")
        label, value = split_label(node)
        cites = self.rules.is_word(label, "note_link") and not tokens(without_citations(value, self.rules))
        return bool(field_of(node, self.rules) or about.fullmatch(label) or (cites and value))

    def named(self, line: int, words: str) -> Mention:
        marker = self.rules.pattern(r"\W{0,3}<<note_marker>>").match(fold(words))
        marker = marker or self.rules.pattern(r"\W{0,3}<<note_kind>> ?[:·|] ?(?=.)").match(fold(words))
        words = _NUMBERING.sub("", words[marker.end() if marker else 0 :])
        head = read_head(
            " ".join(split(words, _SEPARATORS)) if not self.rules.citations.find(words) else words,
            self.cleaner,
        )
        name = shorten(squeeze(" ".join(split(head.name, _SEPARATORS))).replace("*", ""), _LONGEST_NAME)
        mention = Mention(
            self.path,
            line,
            name,
            shorten(head.summary, _LONGEST_NAME),
            head.details,
            head.ids[:1],
            _untracked(next(iter(head.links), "")),
            caveats=head.caveats,
        )
        mention.rating = min(words.count("⭐") + words.count("★"), 5)
        return mention

    def _mention(self, head: Node, nodes: list[Node]) -> Mention:
        mention = self.named(head.line, head.text)
        self._absorb(mention, nodes)
        return mention

    def _bullet(self, group: Group) -> Mention:
        words, body = split_head(group.head)
        if linked := _LINKED_TITLE.match(group.head.text):
            words, body = linked[1], group.head.text[linked.end() :]
        elif (
            not body
            and (cited := self.rules.citations.find(words))
            and (dot := re.compile(" · | — ").search(outer(words), cited[0].end))
        ):
            words, body = words[: dot.start()], words[dot.end() :]
        mention = self.named(group.head.line, words)
        self._absorb(mention, [group.head.with_text(body), *group.children])
        if not mention.ids and not mention.link:
            self.cite(mention, group.head.text)
        verdict = self.rules.pattern(r"(?:^|[ ·(—])<<note_discard>>(?:$|[:)])").search(fold(group.text))
        mention.discarded = group.head.struck or bool(verdict)
        mention.titled = (
            bool(body or group.children or mention.ids or mention.link or group.head.bold)
            and width(mention.title) < 120
        )
        return mention

    def _row(self, row: Node) -> Mention:
        rules = self.rules
        pairs = [(fold(title), cell) for title, cell in zip(row.columns, row.cells, strict=False)]
        words = [
            (title, cell)
            for title, cell in pairs
            if tokens(without_citations(cell, rules)) and not cell.isdigit()
        ]
        name = next(
            (cell for title, cell in words if rules.has("column_name", title)), words[0][1] if words else ""
        )
        mention = self.named(row.line, name)
        self.cite(mention, row.text)
        for title, cell in words:
            if rules.is_word(title, "note_topic"):
                mention.topic = cell
            elif rules.pattern(r"\W*(?:<<note_discard>>(?:\W.*)?|<<note_verdict_no>>\W*)").fullmatch(
                fold(cell)
            ):
                mention.discarded = True
            elif cell is not name and (
                width(cell) > 16 or (rules.has("column_text", title) and not mention.points)
            ):
                self.say(mention, cell)
        mention.discarded |= row.struck
        mention.rating = max(
            mention.rating, min(row.text.count("⭐"), 5), 4 * rules.has("note_valued", row.text)
        )
        return mention

    def cite(self, mention: Mention, text: str) -> None:
        for citation in self.rules.citations.of(text):
            if citation.kind != URL:
                mention.ids = mention.ids or [citation]
            elif not self.rules.citations.ids(citation.value):
                mention.link = mention.link or _untracked(citation.value)

    def _absorb(self, mention: Mention, nodes: list[Node]) -> None:
        rules, body = self.rules, []
        for node in nodes:
            label, value = split_label(node)
            name = field_of(node, rules)
            opening = rules.citations.find(node.text[:200])
            if rules.is_word(label, "note_topic"):
                mention.topic = value
            elif name == "points":
                body.append(node.with_text(value))
            elif name in ("source", "link", "ids") or (opening and rules.is_word(label, "note_link")):
                self.cite(mention, value)
                said = (
                    ""
                    if rules.citations.find(value)
                    or self.cleaner.is_process(value)
                    or re.search(r"\d\d:\d\d", value)
                    else value
                )
                mention.details += [said] * bool(said)
            elif rules.is_word(label, "rating") and "/" not in value:
                pass  # its stars are counted below
            elif name == "caveat":
                mention.caveats.append(value)
            elif opening and not tokens(
                re.sub(r"(?i)arxiv|doi|https?://\S*", "", node.text[: opening[0].start])
            ):
                # A line that starts with an id or a link gives the item's own.
                self.cite(mention, node.text[: opening[0].end])
                rest = trim(without_citations(node.text, rules))
                rest = (
                    rest[1:-1]
                    if outer(rest).strip("\0") != outer(rest) or re.fullmatch(r"\(\0*\)", outer(rest))
                    else rest
                )
                (
                    mention.details.append(rest)
                    if rest and width(rest) < 32 and not fold(rest).endswith("。")
                    else body.append(node.with_text(rest))
                )
            elif not self._is_field(node):
                body.append(node)
            mention.rating = max(mention.rating, min(node.text.count("⭐"), 5))
        for point in sentences([node for node in body if node.text][:60], rules):
            self.say(mention, point)

    def say(self, mention: Mention, point: str) -> None:
        if not mention.link and not mention.ids:
            self.cite(mention, " ".join(c.value for c in self.rules.citations.of(point) if c.kind != "arxiv"))
        point = " · ".join(
            piece for piece in split(point, PIECES) if not re.fullmatch(r"\W{1,3} ?\d+", piece)
        )  # 👍 41
        claims, caveats = self.cleaner.claims(point) if len(point) < _LONGEST_POINT else ([], [])
        for claim in claims:
            if rated := self.rules.pattern(_RATED).fullmatch(fold(claim)):
                mention.rating = max(mention.rating, min(round(5 * float(rated[1]) / int(rated[2])), 5))
            else:
                mention.points.append(claim)
        mention.caveats += caveats
        if self.rules.has("note_handed_on", point):
            mention.elsewhere = mention.elsewhere or "another topic"


def _read_candidates(text: str, path: str, rules: Rules) -> list[Mention]:
    start = min((at for at in (text.find("{"), text.find("[")) if at >= 0), default=0)
    values = parse_json("\n" * text.count("\n", 0, start) + text[start:], path)
    lists = [
        one for one in (values.values() if isinstance(values, dict) else [values]) if isinstance(one, list)
    ]
    reader, found = _NoteReader(path, rules), []
    for entry in (entry for one in lists for entry in one if isinstance(entry, dict)):
        said = {
            fold(key): printable(squeeze(str(value)))
            for key, value in entry.items()
            if isinstance(value, str | float)
        }
        mention = reader.named(1, said.get("title") or said.get("name", ""))
        reader.cite(mention, " ".join(value for key, value in said.items() if rules.has("note_link", key)))
        for key, value in said.items():
            if rules.is_word(key, "note_body"):
                reader.say(mention, value)
        found += [mention] if mention.title or mention.ids else []
    return found
