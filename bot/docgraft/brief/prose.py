"""Read a brief that is written in Markdown or plain text."""

import datetime as dt
import re
from collections.abc import Iterator
from typing import Literal

from docgraft.brief.doubts import closing_reason, entry_for, read_doubts, requests
from docgraft.brief.items import ItemReader
from docgraft.brief.jargon import Cleaner, find_deadline, trim
from docgraft.brief.labels import split_label
from docgraft.brief.model import Brief, Doubt, Hold, Increment, Item, Reading, RegisterEntry
from docgraft.brief.names import Names, position, without_citations, without_name
from docgraft.brief.nodes import Node, read_nodes
from docgraft.brief.outline import Chunk, Outline, read_outline
from docgraft.brief.placements import section_references
from docgraft.dates import TIME, find_dates, readings
from docgraft.errors import DocgraftError
from docgraft.findings import finding
from docgraft.rules import Rules
from docgraft.text import HAN, bare, coverage, enclosed, fold, is_chinese, narrow, outer, split, width

_TOPIC = (
    r"\W*(?P<a>[^\W_][\w.-]*?)(?: ?[·|:—–] ?| - | )(?:.{0,6})<<brief_title>>|.*<<brief_title>>(?: ?[·"
    r"|:—–] ?| - | for )(?P<b>[a-z][\w-]*)"
)
_BASELINE = r"<<baseline_label>>(?P<rest>.{0,200})"
_VERSION = re.compile(r"(?<![\w.§-])(?:v\d+(?:\.\d+)*|\d+\.\d+(?:\.\d+)?)(?![\d.]*-\d)", re.A)
_NEXT_SECTION = re.compile(
    r"[^:]{0,24}?(?:[、,/+;·&]|and|or|[和与及或])? ?(?<![a-z] )|[^:]{0,24} (?:and|or) "
)
_NAME_END = re.compile(r"[:,(?;。]| · | = | vs | — ")


def read_prose(text: str, path: str, data: bytes, rules: Rules, day: dt.date | None) -> Reading:
    outline = read_outline(read_nodes(text), rules)
    brief = Brief(increments=[], language=_language(outline, text))
    reading = Reading(brief, path, data, text, outline)
    document = _read_header(reading, outline.parts[0].nodes, rules, day)
    cleaner = Cleaner(rules, brief.baseline, _authors(outline, text, rules))
    for chunk in outline.chunks:
        _read_increment(reading, chunk, cleaner, {fold(brief.topic), document} - {""})
    if not brief.increments:
        brief.quiet = not outline.chunks and any(
            rules.has("quiet", node.text) for node in outline.under("increments")
        )
        if not brief.quiet:
            cause = reading.findings[0].message if reading.findings else "no increments were found."
            line = reading.findings[0].line if reading.findings else 1
            raise DocgraftError(
                f'{cause} An increment starts with a line like "增量 1 · Name" or "Increment 1: Name".',
                path,
                line,
            )
    reading.doubts = read_doubts(outline, cleaner)
    _attach_doubts(reading, outline, cleaner)
    brief.holds = [hold for node in _hold_lines(outline, rules) for hold in _holds(node, rules)]
    _note_rewordings(reading, outline, rules)
    for row in (node for node in outline.under("sources") if len(node.cells) > 1):
        if said := rules.pattern(r"<<unreadable>>: ?(?:line (\d+): )?").match(fold(row.cells[-1])):
            message = f"The note could not be read, and was passed over: {row.cells[-1][said.end() :]}"
            reading.findings.append(
                finding("unreadable-note", row.cells[0].strip("`"), int(said[1] or 1), message)
            )
    return reading


def _authors(outline: Outline, text: str, rules: Rules) -> set[str]:
    """Who wrote the notes, from `inbox/jay/…` and from sources such as `jay 14:52`."""
    sources = " ".join(node.text for chunk in outline.chunks for node in chunk.under("source"))
    names = [
        *re.findall(r"inbox/([a-z]{2,12})\b", text),
        *re.findall(r"\b([a-z]{2,12}) [\d -]{0,7}\d:\d\d", sources),
    ]
    return {name for name in names if not rules.is_word(name, "morning", "evening")}


def _language(outline: Outline, text: str) -> Literal["zh", "en"]:
    """Paths, ids and names are English in any brief, so the key points decide."""
    points = " ".join(node.text for chunk in outline.chunks for node in chunk.under("points")) or text
    labels = " ".join(split_label(one.label)[0] for chunk in outline.chunks for one in chunk.fields)
    return "zh" if is_chinese(points[:200_000]) or (is_chinese(labels) and HAN.search(points)) else "en"


def _read_header(reading: Reading, nodes: list[Node], rules: Rules, day: dt.date | None) -> str:
    """Fill in topic, date, time and baseline, and return the name of the document that the brief is for."""
    brief, document = reading.brief, ""
    titles = [
        node for node in nodes[:12] if rules.has("brief_title", node.text[:200]) and node.kind != "front"
    ]
    # A line of chat above the title may speak of the brief too, but it ends as a sentence does.
    titles.sort(key=lambda node: (node.kind != "heading", fold(node.text).endswith((":", ".", "。", "!"))))
    front = {
        fold(key.strip()): node
        for node in nodes
        if node.kind == "front"
        for key in [re.split("[:=]", node.text)[0]]
    }
    if "topic" in front:
        brief.topic = split_label(front["topic"])[1].strip("\"' ")
    elif titles and (match := rules.pattern(_TOPIC).match(fold(titles[0].text[:200]))):
        name = "a" if match["a"] and not rules.has("brief_title", match["a"]) else "b"
        brief.topic = titles[0].text[match.start(name) : match.end(name)]
    for node in nodes:
        if baseline := rules.pattern(_BASELINE).search(fold(node.text)):
            version, file = _VERSION.search(baseline["rest"]), re.search(r"([\w.-]+)\.md", baseline["rest"])
            brief.baseline, document = version[0] if version else "", file[1] if file else ""
            break
    brief.topic = brief.topic or document
    named = readings(reading.path.rpartition("/")[2])
    undated = [
        node for node in nodes if not rules.has("baseline", node.text) and not rules.has("window", node.text)
    ]
    for node in [*titles[:1], *([front["date"]] if "date" in front else []), *([] if named else undated)]:
        if options := readings(node.text):
            agreed = [
                one
                for one in options
                if one == day or one in named or any(one == s.date for n in nodes for s in find_dates(n.text))
            ]
            if len(agreed or options) > 1 and not day:
                cause = (
                    f"the date can be {options[0]} or {options[1]}. Write it as YYYY-MM-DD, or give --date."
                )
                raise DocgraftError(cause, reading.path, node.line)
            brief.date = (agreed or options)[0] if len(agreed or options) == 1 else day
            break
    times = [
        dt.time(int(time[1]), int(time[2]))
        for node in nodes
        for stated in find_dates(node.text)
        if stated.date == (brief.date or next(iter(named), None))
        and not rules.pattern(r"<<baseline_label>>.{0,90}$").search(fold(node.text)[: stated.match.start()])
        and (time := TIME.match(fold(node.text)[stated.match.end() :].lstrip(" t")))
    ]
    brief.time = max(times, default=None)
    return document


def _read_increment(reading: Reading, chunk: Chunk, cleaner: Cleaner, documents: set[str]) -> None:
    reader = ItemReader(chunk, cleaner, documents)
    items = reader.read()
    told = [
        item
        for item in items
        if item.placements or item.registers or (item.points and len(chunk.fields) > 1) or item.ids
    ]
    told = items if told or (items and chunk.fields and chunk.fields[0].label.text) else []
    if reader.elsewhere and not any(item.placements or item.registers for item in told):
        cause = (
            f"Increment {chunk.number} is for {reader.elsewhere[0].file}.md, another document, and was "
            "left out."
        )
        reading.findings.append(finding("unreadable-increment", reading.path, chunk.head.line, cause))
    elif not told:
        lack = "names no item" if not items else "has neither key points nor a placement"
        cause = f"Increment {chunk.number} {lack}, so it could not be read and was left out."
        reading.findings.append(finding("unreadable-increment", reading.path, chunk.head.line, cause))
    else:
        # An item whose only targets are registers gets no entry, and so must not be routed.
        placed = [item for item in told if item.placements or not item.registers]
        reading.brief.others += [item for item in told if item.registers and not item.placements]
        if placed or not reading.brief.increments:
            reading.brief.increments.append(
                Increment.model_construct(
                    title=cleaner.clean(chunk.title), items=placed, line=chunk.head.line
                )
            )


def _attach_doubts(reading: Reading, outline: Outline, cleaner: Cleaner) -> None:
    brief, rules = reading.brief, cleaner.rules
    items, colon = list(brief.all_items()), rules.phrases(brief.language)["colon"]
    asked: list[RegisterEntry] = []
    names = Names(items)
    for doubt in reading.doubts:
        label = rules.label.match(doubt.label)
        if label and doubt.status == "new":
            asked.append(entry_for(doubt, rules.series_of(label), int(label[2]), doubt.head.line, colon))
        elif label and doubt.status == "closed":
            brief.others.append(
                Item(
                    title=doubt.label,
                    id=f"{bare(doubt.label)}-closed",
                    closes=doubt.label,
                    summary=closing_reason(doubt, cleaner),
                    line=doubt.head.line,
                )
            )
    placed = {
        id(node)
        for chunk in outline.chunks
        for one in chunk.fields
        if one.name == "placement"
        for node in (one.label, *one.nodes)
    }
    heads = {id(doubt.head) for doubt in reading.doubts if doubt.label}
    nodes = [node for part in outline.parts if part.kind not in ("sources", "holds") for node in part.nodes]
    asked += requests(
        [node for node in nodes if id(node) not in placed | heads], reading.doubts, cleaner, colon
    )
    known = {(entry.series, entry.number): entry for item in items for entry in item.registers}
    carried = {doubt.label for doubt in reading.doubts if doubt.status != "new"}
    for entry in sorted(asked, key=lambda entry: not entry.text):
        if entry.number and (twin := known.get((entry.series, entry.number))):
            twin.deadline = twin.deadline or entry.deadline
        elif f"{rules.series[entry.series].prefix}{entry.number}" not in carried:
            known[entry.series, entry.number] = entry
            _attach_entry(reading, names, entry, rules)
    spelled_out = {entry.line for entry in asked}
    for doubt in (one for one in reading.doubts if one.label or one.head.line not in spelled_out):
        if (
            doubt.status != "closed"
            and (item := names.first(doubt.title))
            and (doubt.status == "new" or not doubt.label)
        ):
            _attach_caveat(item, doubt, rules)
    for node in outline.under("priorities", "other", "ids"):
        if deadline := find_deadline(node.text, rules):
            for item in names.near(node.text):
                if (
                    item.caveats
                    and not item.deadline
                    and len(node.text) < 200
                    and position(item, node.text) is not None
                ):
                    item.deadline = deadline


def _attach_entry(reading: Reading, names: Names, entry: RegisterEntry, rules: Rules) -> None:
    item = names.first(entry.text.partition(":")[0]) or names.first(entry.text[:60])
    if item:
        item.registers.append(entry)
        item.deadline = item.deadline or entry.deadline
    else:
        cited = rules.citations.find(entry.text)
        opening = (
            entry.text[: cited[0].start].removesuffix("arXiv:")
            if cited and cited[0].start > 12
            else entry.text
        )
        title = (split(without_citations(opening, rules), _NAME_END) or [entry.text or entry.series])[0]
        reading.brief.others.append(Item(title=title, registers=[entry], line=entry.line))


def _attach_caveat(item: Item, doubt: Doubt, rules: Rules) -> None:
    item.deadline = item.deadline or doubt.deadline
    caveat = without_name(without_citations(doubt.title, rules), item.title)
    caveat = trim(re.sub(r"^[(（][^()（）]{1,12}[)）]", "", caveat))
    registered = any(coverage(doubt.title, entry.text) == 1 for entry in item.registers)
    if caveat and (not registered or width(caveat) < 32):
        item.caveats.append(caveat)


def _hold_lines(outline: Outline, rules: Rules) -> Iterator[Node]:
    """The lines under a heading such as "Do not update", or under a bullet with that label."""
    for part in outline.parts:
        label: Node | None = None
        for index, node in enumerate(part.nodes):
            if part.kind == "holds":
                # In plain text, an unknown title ends the list.
                if (
                    index
                    and part.nodes[index - 1].listed
                    and node.depth < 0
                    and not fold(node.text).startswith("§")
                ):
                    break
                yield from [node] * (node.kind != "row" or bool(node.columns))
            elif label and node.listed and node.depth > label.depth:
                yield node
            elif part.kind in ("priorities", "other") and rules.is_word(split_label(node)[0], "part_holds"):
                label = node
                yield from (node.with_text(one) for one in split(split_label(node)[1], re.compile("[;。]")))
            else:
                label = None


def _holds(node: Node, rules: Rules) -> list[Hold]:
    references = section_references(node.text, rules)
    leading = references[:1]
    for reference in references[1:]:
        if not _NEXT_SECTION.fullmatch(fold(node.text), leading[-1][1], reference[0]):
            break
        leading.append(reference)
    if not leading:
        return [Hold(text=node.text, line=node.line)]
    before, after = node.text[: leading[0][0]], node.text[leading[-1][1] :]
    text = trim(f"{before} {after}" if rules.has("keep_out", before) else f"{after} {before}")
    return [
        Hold(section=key, text=text if index == len(leading) else "", line=node.line)
        for index, (_, _, key) in enumerate(leading, 1)
    ]


def _note_rewordings(reading: Reading, outline: Outline, rules: Rules) -> None:
    for node in (
        node for part in outline.parts if part.kind not in ("sources", "doubts") for node in part.nodes
    ):
        if "§" not in node.text or not (verb := rules.pattern("<<reword>>").search(outer(node.text))):
            continue
        quotes = [start for start, _ in enclosed(node.text) if narrow(node.text[start]) in '"“「']
        references = section_references(node.text, rules)
        if references and any(start >= verb.end() for start in quotes):
            cause = (
                f"The brief asks to reword text in §{references[0][2]}. docgraft only adds, so that is "
                "left to you."
            )
            reading.findings.append(finding("reword-request", reading.path, node.line, cause))
            for item in reading.brief.all_items():
                kept = [one for one in item.placements if one.line != node.line]
                for one in item.placements if not kept else ():
                    one.held = True
                item.placements = kept or item.placements
