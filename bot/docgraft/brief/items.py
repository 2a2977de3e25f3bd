"""Find the items in an increment, and give each its own points, targets, links and caveats."""

import re
from os.path import commonprefix
from dataclasses import dataclass, field

from docgraft.brief.jargon import PIECES, Cleaner, point_label
from docgraft.brief.model import Item, Placement
from docgraft.brief.names import Head, first_named, position, read_head, split_head, without_citations
from docgraft.brief.nodes import Node
from docgraft.brief.outline import Chunk
from docgraft.brief.placements import Target, read_targets, section_references
from docgraft.brief.points import Group, group_points, sentences
from docgraft.citations import URL
from docgraft.figures import find_figures
from docgraft.text import coverage, enclosed, fold, outer, split, tokens, width

_JOINED = re.compile(r" \+ |(?<=\))\+ ?|、|;")
_CONJOINED = re.compile(r" \+ |(?<=\))\+ ?|、|;|,| and | & | ?[与和及] ?")
_NOTE_FILE = re.compile(r"[\w./-]{1,200}\.(?:md|json|txt)(?![a-z])")


@dataclass(eq=False)
class _Draft:
    item: Item
    groups: list[Group] = field(default_factory=list)
    headed: bool = False  # its first group's head is its name

    @property
    def text(self) -> str:
        return " ".join(group.text for group in self.groups)


class ItemReader:
    """Reads one increment."""

    def __init__(self, chunk: Chunk, cleaner: Cleaner, documents: set[str]) -> None:
        self.chunk, self.cleaner, self.rules, self.documents = chunk, cleaner, cleaner.rules, documents
        self.groups = group_points(chunk.under("points"))
        self.drafts = self._by_heads() or self._by_title()
        self.elsewhere: list[Target] = []  # targets in another document

    def read(self) -> list[Item]:
        if not self.drafts:
            return []
        self._identify()
        for one in self.chunk.fields:
            owner = self._owner(one.owner)
            if one.name == "placement":
                self._place(read_targets(one.nodes, self.cleaner), owner)
        for draft in self.drafts:
            self._fall_back(draft)
            self._take_points(draft)
        self._take_links()
        self._take_caveats()
        return [draft.item for draft in self.drafts]

    def _draft(self, head: Head, line: int) -> _Draft:
        ids = [self.rules.citations.cite(citation) for citation in head.ids]
        url = head.links[0] if head.links else None
        return _Draft(Item(title=head.name, summary=head.summary, details=head.details, ids=ids, url=url, caveats=head.caveats, line=line))

    def _title_parts(self, separator: re.Pattern[str]) -> list[Head]:
        segments = [one for one in split(self.chunk.title, PIECES) if not fold(one).startswith("§")]
        heads = [read_head(part, self.cleaner) for segment in segments for part in split(segment, separator)]
        return [head for head in heads if head.name]

    def _by_heads(self) -> list[_Draft]:
        """Items whose key points each start with the item's name."""
        parts = self._title_parts(_CONJOINED)
        several = len(parts) > len(split(self.chunk.title, PIECES)) or len(self._title_parts(_JOINED)) > 1
        known = self.rules.citations.ids(" ".join([self.chunk.title, *(n.text for n in self.chunk.under("ids", "link", "source"))]))
        titled = self.rules.citations.ids(self.chunk.title)
        drafts: list[_Draft] = []
        early: list[Group] = []
        claimed: set[int] = set()
        for group in self.groups:
            words, body = split_head(group.head)
            head = read_head(words, self.cleaner) if len(words) < 400 else Head()
            generic = point_label(group.head.text, self.rules)[0] or self.rules.pattern("<<comparison>>").match(fold(words))
            short = width(head.name) < 130 and (body or group.children or group.head.bold)
            fresh = head.ids and all(self.rules.citations.cite(head.ids[0]) not in d.item.ids for d in drafts)
            by_id = fresh and (head.ids[0] in known or not titled)
            matches = [n for n, part in enumerate(parts) if n not in claimed and _same_name(part.name, head.name, words)]
            if head.name and not generic and short and (by_id or (several and matches)):
                claimed.update(matches[:1])
                head.ids = head.ids or next((parts[n].ids for n in matches), [])
                drafts.append(self._draft(head, group.head.line))
                drafts[-1].headed = True
            named = first_named([draft.item for draft in drafts], group.head.text[:60]) if drafts else None
            fresh_head = drafts and not drafts[-1].groups
            owner = drafts[-1] if fresh_head else next((d for d in drafts if d.item is named), drafts[-1] if drafts else None)
            (owner.groups if owner else early).append(group)
        if len(drafts) == 1 and not (drafts[0].item.ids and len(titled) < 2 and not early):
            return []
        if drafts:
            drafts[0].groups += early
        return drafts

    def _by_title(self) -> list[_Draft]:
        parts = self._title_parts(_JOINED)
        whole = read_head(self.chunk.title, self.cleaner)
        own = [part for part in parts if part.ids or self._starts_a_point(part.name)]
        several = len(own) > 1 and len(own) == len(split(whole_name := self._name_segment(), _JOINED)) and whole_name
        if not several and len([part for part in parts if part.ids]) > 1:
            own, several = [part for part in parts if part.ids], True
        if several:
            drafts = [self._draft(part, self.chunk.head.line) for part in own]
            current = drafts[0]
            for group in self.groups:
                named = first_named([draft.item for draft in drafts], group.text)
                current = next((draft for draft in drafts if draft.item is named), current)
                current.groups.append(group)
            return drafts
        first, *more = split(whole.name, _JOINED) or [""]
        if more and " " in first:
            whole.name, whole.summary = first, " + ".join(more)
        if not whole.name and self.groups:
            whole = read_head(split_head(self.groups[0].head)[0], self.cleaner)
        if not whole.name or width(whole.name) > 400:
            return []
        draft = self._draft(whole, self.chunk.head.line)
        draft.groups = list(self.groups)
        return [draft]

    def _name_segment(self) -> str:
        return next((one for one in split(self.chunk.title, PIECES) if read_head(one, self.cleaner).name), "")

    def _starts_a_point(self, name: str) -> bool:
        first = re.match(r"[!-~]{3,}|[^\x00-\x7f]{2,4}", name)
        starts = (fold(point_label(group.head.text, self.rules)[1]) for group in self.groups)
        return bool(first) and any(start.startswith(fold(first[0] if first else "")) for start in starts)

    def _owner(self, point: Node | None) -> _Draft | None:
        return next((draft for draft in self.drafts for group in draft.groups if group.head is point), None)

    def _mentions(self, *names: str) -> list[tuple[str, str, _Draft | None]]:
        """Each piece of those fields that holds a citation: the field, the piece, and its item if nested."""
        return [
            (one.name, piece, self._owner(one.owner))
            for name in names
            for one in self.chunk.fields
            if one.name == name
            for node in one.nodes
            for piece in split(node.text, _JOINED)
            if self.rules.citations.find(piece)
        ]

    def _identify(self) -> None:
        citations = self.rules.citations
        for name, piece, owner in self._mentions("ids", "link", "source"):
            for citation in citations.ids(piece):
                draft = owner or self._named(without_citations(piece, self.rules))
                taken = any(citations.cite(citation) in other.item.ids for other in self.drafts)
                has_kind = draft and any(c.kind == citation.kind for c in citations.ids(" ".join(draft.item.ids)))
                if draft and not taken and not (has_kind and (name != "ids" or citation.kind == "arxiv")):
                    draft.item.ids.append(citations.cite(citation))

    def _named(self, text: str) -> _Draft | None:
        """The item that `text` is about, judged by the words that only its name has."""
        if len(self.drafts) == 1:
            return self.drafts[0]
        scores = [self._name_score(draft, text) for draft in self.drafts]
        return self.drafts[scores.index(max(scores))] if max(scores) > 0 else None

    def _name_score(self, draft: _Draft, text: str) -> float:
        others = set().union(*(tokens(other.item.title) for other in self.drafts if other is not draft))
        own = (tokens(draft.item.title) - others) & tokens(text)
        at = position(draft.item, text)
        return min(len(own), 3) + (0 if at is None else 8 if at < 12 else 3)

    def _place(self, targets: list[Target], owner: _Draft | None) -> None:
        self.elsewhere += [target for target in targets if target.file and self.documents and fold(target.file) not in self.documents]
        targets = [target for target in targets if not any(target is other for other in self.elsewhere)]
        silent = [t for t in targets if t.placement and not (t.quotes or t.placement.note or self._named(t.subject))]
        for target in sorted(targets, key=lambda target: not target.primary):
            if target.register:
                (owner or self._best(target.register.text)).item.registers.append(target.register)
            elif not owner and len(self.drafts) > 1 and any(target is one for one in silent):
                paired = len(silent) == len(self.drafts) and not any(one.primary for one in silent)
                index = next(n for n, one in enumerate(silent) if one is target)
                for draft in [self.drafts[index]] if paired else self.drafts:
                    self._add(draft, target, [])
            else:
                for draft, texts in self._shares(target, owner):
                    self._add(draft, target, texts)

    def _best(self, text: str) -> _Draft:
        return max(self.drafts, key=lambda draft: self._name_score(draft, text) + 4 * coverage(text, draft.text))

    def _shares(self, target: Target, owner: _Draft | None) -> list[tuple[_Draft, list[str]]]:
        """The target's wording, divided among the items that it names."""
        assert target.placement
        texts = target.quotes or split(target.placement.note, _JOINED)
        first = owner or (self._named(target.subject) if len(self.drafts) > 1 else None)
        first = first or self._best(" ".join([*texts[:1], *texts]))
        shares: list[tuple[_Draft, list[str]]] = []
        for text in texts:
            starts = [d for d in self.drafts if position(d.item, without_prefix(text)) == 0]
            if starts and not owner and (not shares or starts[0] is not shares[-1][0]):
                shares.append((starts[0], []))
            shares = shares or [(first, [])]
            shares[-1][1].append(text)
        return shares or [(first, [])]

    def _add(self, draft: _Draft, target: Target, texts: list[str]) -> None:
        assert target.placement
        wording = {"text": " · ".join(texts), "note": ""} if target.quotes else {"note": " + ".join(texts)}
        placement = target.placement.model_copy(update=wording)
        twin = next((one for one in draft.item.placements if one.section == placement.section), None)
        if twin and placement.text and position(draft.item, placement.text) is None:
            draft = self._split_off(draft, placement)
        elif twin:
            twin.note = " + ".join(filter(None, [twin.note, placement.note, placement.text]))
            return
        draft.item.placements.append(placement)
        draft.item.caveats += target.caveats
        draft.item.deadline = draft.item.deadline or target.deadline

    def _split_off(self, draft: _Draft, placement: Placement) -> _Draft:
        """A second entry for the same section, about something else, is an item that the title left out."""
        head = read_head(placement.text, self.cleaner)
        results = [figure for figure in find_figures(head.name, self.rules) if figure.measured]
        if results and results[0].start > 8:
            head.name = head.name[: results[0].start].rstrip(" +-~")
        head.name, head.summary, head.details = head.name or placement.text, "", []
        new = self._draft(head, placement.line)
        before = " ".join([draft.item.title, *(one.text for one in draft.item.placements)])
        for group in draft.groups[1:]:
            ours = max(coverage(piece, group.text) for piece in split(placement.text, PIECES))
            if ours >= 0.5 and ours > coverage(before, group.text):
                draft.groups.remove(group)
                new.groups.append(group)
        new.groups.sort(key=lambda group: -coverage(head.name, group.text))
        self.drafts.append(new)
        return new

    def _fall_back(self, draft: _Draft) -> None:
        """With no 建议归入 for it, an item goes where its own key points or the title point."""
        if draft.item.placements or draft.item.registers or self.elsewhere:
            return
        tails = [(group.head, group.head.text.rpartition(" — ")[2]) for group in draft.groups]
        titled = [(self.chunk.head, piece) for piece in split(self.chunk.title, PIECES)]
        for node, text in [*tails, *titled]:
            references = section_references(text, self.rules)
            if references and references[0][0] == 0 and not draft.item.placements:
                draft.item.placements = [Placement(section=key, line=node.line) for _, _, key in references]

    def _take_points(self, draft: _Draft) -> None:
        item = draft.item
        for index, group in enumerate(draft.groups):
            head = [group.head.with_text(split_head(group.head)[1])] if draft.headed and not index else [group.head]
            item.points += sentences([*head, *group.children], self.rules)
        if len(self.drafts) == 1 and draft.headed and not item.summary:
            item.summary = read_head(self.chunk.title, self.cleaner).summary
        for one in self.chunk.fields:
            owner = self._owner(one.owner)
            text = " ".join(node.text for node in one.nodes)
            if one.name == "source" and owner in (None, draft):
                item.sources += [name for name in _NOTE_FILE.findall(re.sub(r"https?://\S+", "", text)) if name not in item.sources]
            if one.name == "routing" and owner in (None, draft) and item.placements:
                keys = [key for _, _, key in section_references(text, self.rules)]
                quoted = [text[a + 1 : b - 1] for a, b in enclosed(text) if text[a] == "`"]
                item.placements[0].candidates = quoted or keys

    def _take_links(self) -> None:
        unclaimed = []
        for name, piece, owner in self._mentions("link", "source"):
            for citation in self.rules.citations.of(piece):
                draft = owner or self._named(piece)
                # A blog post about a paper is where it was heard of, not what the entry cites.
                paper = draft and any(one.lower().startswith(("arxiv", "doi")) for one in draft.item.ids)
                if citation.kind != URL or (paper and name == "source"):
                    continue
                if draft:
                    draft.item.url = draft.item.url or citation.value
                else:
                    unclaimed.append(citation.value)
        lacking = [draft for draft in self.drafts if not draft.item.url and not draft.item.ids]
        if len(unclaimed) in (1, len(lacking)):
            for draft, link in zip(lacking, unclaimed * len(lacking) if len(lacking) == len(self.drafts) else unclaimed, strict=False):
                draft.item.url = link

    def _take_caveats(self) -> None:
        flagged = {draft for draft in self.drafts if draft.item.caveats}
        for one in self.chunk.fields:
            for node in one.nodes if one.name in ("confidence", "caveat") else ():
                inner = [node.text[a + 1 : b - 1] for a, b in enclosed(node.text) if fold(node.text[a]) == "("]
                texts = inner if one.name == "confidence" and "⚠" not in outer(node.text) else [node.text]
                for piece in (piece for text in texts for piece in split(text, PIECES)):
                    warned = self.cleaner.caveats_in(piece)[1]
                    said = one.name == "caveat" or self.rules.has("caveat", piece)
                    for caveat in warned or ([self.cleaner.clean(piece)] if said else []):
                        named = self._owner(one.owner) or self._named(caveat)
                        about = [d for d in self.drafts if tokens(caveat) & _coined(d.text)]
                        for draft in [named] if named else about or set(self.drafts) - flagged:
                            draft.item.caveats.append(caveat)


def without_prefix(text: str) -> str:
    return re.sub(r"(?i)^(?:arxiv|doi): ?", "", text)


def _coined(text: str) -> frozenset[str]:
    return tokens(" ".join(re.findall(r"\b[A-Z][a-z]+[A-Z]\w+", text, re.A)))


def _same_name(part: str, name: str, head: str) -> bool:
    """Whether a key point's head, which holds `name`, is the thing that one part of the title names."""
    if not name or not part:
        return False
    shared = len(tokens(commonprefix([fold(part), fold(name)]).rpartition(" ")[0]))
    starts_alike = fold(part)[:3] == fold(name)[:3] and coverage(name, part) >= 0.75
    return coverage(part, name) >= 0.6 or starts_alike or (shared > 1 and coverage(part, head) >= 0.5)
