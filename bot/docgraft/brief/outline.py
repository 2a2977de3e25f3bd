"""Find a brief's parts, its increments, and each increment's labelled fields."""

import re
from dataclasses import dataclass, field, replace

from docgraft.brief.nodes import Node
from docgraft.rules import Rules
from docgraft.text import fold, numeral, outer

PARTS = ("holds", "sources", "doubts", "ids", "increments", "priorities", "other")
FIELDS = ("source", "link", "points", "placement", "ids", "confidence", "caveat", "routing", "relation")
_INCREMENT = (
    r"[^\w]{0,6}(?:\d{1,2}(?:\.\d{1,2})?[.、]? )?<<increment>> ?#?(?P<number><<ordinal>>)(?! "
    r"?<<counter>>[^目])"
)
_PLAIN_PART = re.compile(
    r"(?P<major>[〇零一二三四五六七八九十]{1,3}、|[ivx]{1,4}\. )|\d{1,2}\.\d{1,2} (?=\D)"
)
_FIELD = "[^\\w]{0,4}(?:" + "|".join(f"(?P<{name}><<field_{name}>>)" for name in FIELDS) + ")"


@dataclass
class Part:
    kind: str  # one of PARTS, or "header"
    head: Node | None
    rank: int
    parent: "Part | None" = None
    nodes: list[Node] = field(default_factory=list)


@dataclass
class Field:
    name: str  # one of FIELDS
    label: Node
    nodes: list[Node] = field(default_factory=list)
    owner: Node | None = None  # the key point that it is nested in


@dataclass
class Chunk:
    """The lines of one increment."""

    number: int
    head: Node
    title: str
    nodes: list[Node] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)

    def under(self, *names: str) -> list[Node]:
        return [node for one in self.fields if one.name in names for node in one.nodes]


@dataclass
class Outline:
    nodes: list[Node]
    parts: list[Part]
    chunks: list[Chunk]

    def under(self, *kinds: str) -> list[Node]:
        return [node for part in self.parts if part.kind in kinds for node in part.nodes]


def split_label(node: Node) -> tuple[str, str]:
    """The folded label that a node starts with, less any bracket after it, and the text that follows."""
    masked = outer(node.text[:200])
    colon = re.search(r":(?!//)|(?<= )=|(?<= )[—–](?= )", masked)
    end, start = (colon.start(), colon.end()) if colon else (len(masked), len(node.text))
    if (
        node.bold
        and (bold := node.text.find(node.bold) + len(node.bold)) < end
        and masked[bold:].lstrip()[:1] != "("
    ):
        end = start = bold
    if masked[:end].endswith(("arxiv", "doi")) and node.text[start : start + 1].isdigit():
        return "", node.text  # arXiv:2609.12551 is an id, not a label
    return re.sub(r" ?\(\0*\)? ?$", "", masked[:end]).strip(), node.text[start:].strip()


def field_of(node: Node, rules: Rules) -> str | None:
    label = (
        split_label(node)[0] if node.kind != "row" else fold(node.cells[0]) if len(node.cells) == 2 else ""
    )
    if not label or len(label) > 100:
        return None
    if match := rules.pattern(_FIELD).fullmatch(label):
        return match.lastgroup
    if rules.is_word(label, "role_primary", "role_secondary"):
        return "role"
    return "relation" if rules.pattern("<<relation_label>>").fullmatch(label) else None


def read_outline(nodes: list[Node], rules: Rules) -> Outline:
    parts = [Part("header", None, 0)]
    chunks: list[Chunk] = []
    chunk: Chunk | None = None
    plain_text = sum(node.kind == "heading" for node in nodes) < 2
    for index, node in enumerate(nodes):
        if started := _increment(nodes, index, parts[-1], chunk, len(chunks), rules):
            chunks.append(chunk := started)
            if parts[-1].kind != "increments":
                parts.append(Part("increments", None, node.level or 9, parts[-1] if parts[-1].head else None))
        elif (index or node.level > 1) and (part := _part(node, parts, chunk, plain_text, rules)):
            parts.append(part)
            chunk = None
            continue
        elif chunk:
            chunk.nodes += _unglued(node, rules)
        parts[-1].nodes.append(node)
    for chunk in chunks:
        chunk.fields = _fields(chunk.nodes, rules)
    return Outline(nodes, parts, chunks)


def _increment(
    nodes: list[Node], index: int, part: Part, current: Chunk | None, seen: int, rules: Rules
) -> Chunk | None:
    node = nodes[index]
    if node.kind == "row":
        return None
    match = rules.pattern(_INCREMENT).match(fold(node.text[:40]))
    inside = part.kind == "increments"
    if match:
        if (
            (inside and not node.listed)
            or (node.kind == "heading" and not seen)
            or _has_fields(nodes, index, rules)
        ):
            title = node.text[match.end() :].lstrip(" ·:：.、—–-|)）】]")
            return Chunk(numeral(match["number"]) or seen + 1, node, title)
        return None
    # Under the increments' own heading, a title needs no word "increment" if fields follow it.
    titled = node.kind == "heading" and node.level > part.rank
    titled = titled or (node.all_bold and node.depth <= 0) or (node.kind == "number" and node.depth == 0)
    peer = current is None or (current.head.kind, current.head.depth) == (node.kind, node.depth)
    if current and (rules.has("increment", current.head.text[:20]) or node.kind == "heading"):
        peer = peer and node.kind == "heading" and node.level == current.head.level
    if inside and titled and peer and not field_of(node, rules) and _has_fields(nodes, index, rules):
        return Chunk(seen + 1, node, re.sub(r"^(?:\d{1,2}[.、)]\d{0,2} |[①-⑳] ?)", "", node.text))
    return None


def _has_fields(nodes: list[Node], index: int, rules: Rules) -> bool:
    for node in nodes[index + 1 : index + 3]:
        if field_of(node, rules):
            return True
        if node.kind == "heading" or rules.pattern(_INCREMENT).match(fold(node.text[:40])):
            break
    return False


def _part(node: Node, parts: list[Part], chunk: Chunk | None, plain_text: bool, rules: Rules) -> Part | None:
    folded = outer(node.text[:200])
    numbered = _PLAIN_PART.match(folded) if node.kind == "text" and node.depth < 0 else None
    words = "|".join(f"(?P<{name}><<part_{name}>>)" for name in PARTS)
    if node.kind == "heading":
        rank = node.level
    elif numbered and len(node.text) < 150:
        rank = 2 if numbered["major"] else 3
    elif (
        node.depth <= 0
        and len(node.text) < 70
        and (node.all_bold or plain_text)
        and node.kind in ("text", "number")
    ):
        # A short line on its own is a title only if it starts or ends with a part's name.
        named = rules.pattern(rf"\W*(?:{words})[^:。.]{{0,40}}:?|[^:。.]{{0,8}}<<part_holds>>\W*").fullmatch(
            folded
        )
        if not named or (node.kind == "number" and chunk and not node.all_bold and not named["doubts"]):
            return None
        rank = 4
    else:
        return None
    found = {match.lastgroup for match in rules.pattern(words).finditer(folded)}
    kind = next((name for name in PARTS if name in found), None)
    if chunk and rank > (chunk.head.level if chunk.head.kind == "heading" else 2):
        below = node.kind == "heading" and chunk.head.kind == "heading"
        if below or field_of(node, rules) or not kind:
            return None
    parent = parts[-1] if parts[-1].head else parts[-1].parent
    while parent and parent.rank >= rank:
        parent = parent.parent
    if (
        parent
        and parent.kind == "doubts"
        and parts[-1].kind == "doubts"
        and not (rank == 4 and kind not in (None, "doubts"))
    ):
        return None
    if parent and rank < 4 and parent.kind in ("sources", "ids") and kind != "holds":
        kind = parent.kind
    if parts[-1].kind == "header" and node.level == 1 and rules.has("brief_title", folded):
        return None
    return Part(
        kind or (parent.kind if parent and parent.kind != "increments" else "other"), node, rank, parent
    )


def _unglued(node: Node, rules: Rules) -> list[Node]:
    """Saving a rendered page joins `来源:…` and `要点:…` into one line."""
    if node.kind != "text" or not field_of(node, rules):
        return [node]
    label = rules.pattern(
        r" (?=(?:<<field_points>>|<<field_placement>>|<<field_confidence>>|<<relation_label>>)(?:\(\0*\))?:)"
    )
    starts = [m.end() for m in label.finditer(outer(node.text[:4000])) if _starts_label(node.text[m.end() :])]
    starts = [start for start in starts if start > len(node.text) - len(split_label(node)[1])]
    spans = zip([0, *starts], [*starts, len(node.text)], strict=True)
    return [node.with_text(node.text[start:end]) for start, end in spans] if starts else [node]


def _starts_label(text: str) -> bool:
    return (
        text[0].isupper()
        and " " not in text.partition(":")[0].rpartition(" ")[0]
        and len(text.partition(":")[0]) < 24
    ) or (not text[0].isascii() and (text[0] == "与" or " " not in fold(text[:12]).partition(":")[0]))


def _fields(nodes: list[Node], rules: Rules) -> list[Field]:
    """Labels decide where a field ends, since plain text does not keep the indents."""
    fields: list[Field] = []
    current: Field | None = None
    nested: Field | None = None
    point: Node | None = None
    for node in nodes:
        name = field_of(node, rules)
        in_points = current is not None and current.name == "points"
        if nested and (node.depth <= nested.label.depth or node.kind == "heading"):
            nested = None
        within = in_points and point is not None and node.depth > point.depth and node.kind != "row"
        if name == "role" and (nested or current) and (nested or current or fields[-1]).name == "placement":
            name = None
        if name == "points" and within:
            node, name = node.with_text(split_label(node)[1]), None
        if name:
            value = node.cells[1] if node.kind == "row" else split_label(node)[1]
            first = [node] if name == "role" else [node.with_text(value)] if value else []
            fields.append(
                Field("placement" if name == "role" else name, node, first, point if within else None)
            )
            if node.kind == "row" and first:
                first[0].kind, first[0].depth = "text", -1
            # A label among a list's own bullets interrupts the key points without ending them.
            aside = (
                in_points
                and current is not None
                and node.listed
                and node.depth > current.label.depth
                and value
            )
            current, nested = (current, fields[-1]) if within or aside else (fields[-1], None)
            point = point if nested else None
            continue
        if not current:
            fields.append(current := Field("points", node.with_text("")))
        node, inline = (
            _inline_placement(node, rules) if current.name == "points" and not nested else (node, None)
        )
        (nested or current).nodes.append(node)
        if (
            not nested
            and current.name == "points"
            and node.kind != "row"
            and (not point or node.depth <= point.depth)
        ):
            point = node if node.listed or node.kind == "heading" or node.bold else point
        if inline:
            fields.append(Field("placement", inline, [inline], point))
    return fields


def _inline_placement(node: Node, rules: Rules) -> tuple[Node, Node | None]:
    """A key point that ends with "建议归入 §2.2", as the point and its placement."""
    said = (
        rules.pattern(r"(?<=[ ,;.。(—])<<field_placement>>:? ?(?=§|section |第 ?\d)").search(fold(node.text))
        if node.kind != "row"
        else None
    )
    if not said:
        return node, None
    rest = node.text[said.end() :].rstrip("。.")
    bracketed = fold(node.text[said.start() - 1]) == "("
    point = replace(node, text=node.text[: said.start() - bracketed].rstrip(" ,，;；—"))
    return point, node.with_text(rest[:-1] if bracketed else rest)
