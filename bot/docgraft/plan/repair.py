"""Bring a document's totals, citation lists and ranges in line with its text."""

from docgraft.checks.document import listed_twice, unlisted
from docgraft.citations import Citation
from docgraft.document.facts import Facts
from docgraft.document.log import newest_log_entry
from docgraft.document.patch import Patch, restated
from docgraft.document.stated import Spot, totals_in
from docgraft.plan.bumps import count_like
from docgraft.plan.listing import list_citations, unlist_citations
from docgraft.plan.slots import Slots
from docgraft.text import shorten


def repair(facts: Facts) -> Patch:
    """Fix what has one right answer."""
    document = facts.document
    # Of two lines that say different things about an id, only a person can choose one.
    repeats = [
        citation
        for citation, lines in listed_twice(facts).items()
        if len({document.lines[line].strip() for line in lines}) == 1
        or all(
            len(facts.rules.citations.of(document.visible[line])) > 2
            or document.lines[line].strip() == citation.value
            for line in lines[1:]
        )
    ]
    totals = {spot: count_like(spot, document.count(kind)) for kind, spot in facts.totals}
    return _patch(facts, totals, unlisted(facts), unlist_citations(facts, repeats, keep_first=True))


def recount(facts: Facts, base: Facts, planned: set[str]) -> Patch:
    """Follow the citations that people added to, or took from, a proposal that was made on `base`.

    `planned` are the ids that the bot listed. One that a person has only listed is theirs to keep.
    """
    document = facts.document
    orphans = [
        citation
        for citation, lines in document.cited.items()
        if citation.value in planned
        and citation.kind in facts.lists
        and facts.lists[citation.kind].lines.get(citation) == lines
    ]
    counts = {
        kind: (base.total(kind) or 0)
        + document.count(kind)
        - base.document.count(kind)
        - sum(one.kind == kind for one in orphans)
        for kind, _ in base.totals
    }
    spots = [(kind, spot) for kind, spot in facts.totals if kind in counts]
    newest, known = newest_log_entry(facts)[0], set(base.document.lines)
    if newest and document.lines[newest.start] not in known:
        logged = totals_in(document.lines[newest.start], facts.rules, newest.start)
        spots += [(kind, spot) for kind, spot in logged if kind in counts and len(logged) > 1]
    missing = [citation for citation in unlisted(facts) if citation not in base.document.cited]
    return _patch(
        facts,
        {spot: count_like(spot, counts[kind]) for kind, spot in spots},
        missing,
        unlist_citations(facts, orphans),
    )


def _patch(
    facts: Facts, values: dict[Spot, str], missing: list[Citation], removed: dict[int, str | None]
) -> Patch:
    document = facts.document
    # While a number is repeated, the range's right end is not known.
    for register in (
        one for one in facts.registers.values() if 0 < len(one.entries) == len(dict(one.entries))
    ):
        values |= {
            spot: f"{register.last:0{len(spot.text) if spot.text[0] == '0' else 1}}"
            for spot in register.ranges
        }
    names = {
        one: (shorten(document.name(document.block_at(document.cited[one][0])), 120), "") for one in missing
    }
    names = {
        one: ("", "") if facts.rules.citations.of(name) else (name, "") for one, (name, _) in names.items()
    }
    return Patch(
        document, list_citations(facts, Slots(facts), names), restated(document.lines, values) | removed
    )
