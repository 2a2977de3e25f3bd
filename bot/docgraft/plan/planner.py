"""Plan a brief's edits to a document. The plan is a pure function of its inputs."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from docgraft.brief.doubts import is_closed
from docgraft.brief.model import Item, Placement, Reading, RegisterEntry
from docgraft.citations import URL, Citation
from docgraft.compose.routing import Router
from docgraft.document.facts import Facts
from docgraft.document.patch import Insert, Patch
from docgraft.document.sections import Section
from docgraft.figures import measured
from docgraft.findings import Finding, finding
from docgraft.ledger import Decision, Memory, Role
from docgraft.plan.anchors import Anchors
from docgraft.plan.bumps import Edition, bumps, log_line
from docgraft.plan.decisions import settle
from docgraft.plan.entries import Entries
from docgraft.plan.holds import bars
from docgraft.plan.listing import list_citations
from docgraft.plan.model import Plan, Result
from docgraft.plan.presence import Presence
from docgraft.plan.shapes import Voice
from docgraft.plan.slots import Slot
from docgraft.plan.verify import verify
from docgraft.plan.wording import Wording, Writer
from docgraft.text import bare, coverage, plain, shorten, tokens


@dataclass
class _Work:
    """One item on its way to an outcome."""

    result: Result
    writer: Writer
    targets: list[tuple[Section, Placement]] = field(default_factory=list)
    registers: list[tuple[RegisterEntry, int]] = field(default_factory=list)  # with the number that it gets
    labels: list[str] = field(default_factory=list)  # of its doubts, old and new
    held: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    present: str = ""

    @property
    def item(self) -> Item:
        return self.result.item


def make_plan(
    reading: Reading,
    facts: Facts,
    when: dt.datetime,
    decisions: Sequence[Decision] = (),
    memory: Memory | None = None,
    stopped: dict[str, str] | None = None,
) -> Plan:
    """`stopped` gives the items that a check holds back, with the reason."""
    return _Planner(reading, facts, when, memory or Memory()).plan(decisions, stopped or {})


class _Planner:
    def __init__(self, reading: Reading, facts: Facts, when: dt.datetime, memory: Memory) -> None:
        self.reading, self.facts, self.when, self.memory = reading, facts, when, memory
        self.document, self.rules = facts.document, facts.rules
        self.voice = Voice(self.document, reading.brief.language)
        self.entries = Entries(facts, self.voice, when.date())
        self.presence = Presence(facts)
        self.bars = bars(reading, self.document)
        self.findings: list[Finding] = []
        self.numbers: dict[str, list[int]] = {}
        self.labels: dict[tuple[str, int], str] = {}  # what the brief calls an entry, to its label here
        self._anchors: dict[Section, Anchors] = {}
        self._placed: dict[tuple[Section, str], Slot] = {}

    def plan(self, decisions: Sequence[Decision], stopped: dict[str, str]) -> Plan:
        brief = self.reading.brief
        standing = settle(decisions, list(brief.all_items()), self.rules)
        results = [Result(item, n) for n, increment in enumerate(brief.increments, 1) for item in increment.items]
        results += [Result(item, 0) for item in brief.others]
        for result in results:
            result.decision = standing.get(result.item.id)
        works = [
            _Work(result, Writer(result.item, self.rules, self.document))
            for result in results
            if self._admits(result, stopped)
        ]
        for work in works:
            self._find_targets(work)
        self._number_registers([work for work in works if work.targets or not (work.held or work.unplaced) or work.item.registers and not work.result.increment])
        for work in works:
            self._write(work)
        return self._finish(results)

    def _note(self, code: str, line: int, message: str) -> None:
        self.findings.append(finding(code, self.reading.path, line, message))

    def _admits(self, result: Result, stopped: dict[str, str]) -> bool:
        decision, item = result.decision, result.item.id
        if decision and decision.action == "drop":
            by, why = f" by {decision.by}" * bool(decision.by), f": {decision.reason}" * bool(decision.reason)
            result.outcome, result.reason = "dropped", f"dropped{by}{why}"
        elif item in self.memory.waiting:
            result.outcome, result.reason = "held", f"waiting in pull request {self.memory.waiting[item]}"
        elif item in self.memory.dropped and not decision:
            result.outcome, result.reason = "dropped", self.memory.dropped[item]
        elif item in stopped and not decision:
            result.outcome, result.reason = "held", stopped[item]
        return result.outcome == "applied"

    @cached_property
    def _router(self) -> Router:
        return Router(self.facts, self.memory.moves)

    def _find_targets(self, work: _Work) -> None:
        item, decision = work.item, work.result.decision
        placements = item.placements or ([Placement(section="", line=item.line)] if work.result.increment else [])
        if decision and decision.section:
            moved = {"section": decision.section, "title": "", "after": None, "before": None, "candidates": []}
            first = (placements or [Placement(section="")])[0].model_copy(update=moved)
            # An item that is moved to its pointer's section takes the pointer's place.
            there = [one for one in placements if self.document.tree.find(one.section) == self.document.tree.find(first.section)]
            first.after, first.before = next(((one.after, one.before) for one in there), (None, None))
            placements = [first, *placements[1:]]
        for index, placement in enumerate(placements):
            line = placement.line or item.line
            if placement.held and not decision:
                work.held.append(f"the brief says not yet (line {line})")
            elif not (section := self._section(work, placement)):
                # A pointer must not turn into the entry while the entry's own section is in doubt.
                if not index:
                    return
            elif bar := next((bar for bar in self.bars if bar.stops(item, section) and not decision), None):
                work.held.append(f"the brief says not to update {section.key} (line {bar.line})")
            elif all(section is not other for other, _ in work.targets):
                work.targets.append((section, placement))
        for section, placement in list(work.targets):
            homes = [r for r in self.facts.registers.values() if r.section is section and (r.entries or not self.document.entries(section))]
            if homes and homes[0].labelled and (homes[0].entries or placement is not placements[0]):
                work.targets.remove((section, placement))
                text = placement.text or placement.note or self.voice.join([item.title, *work.writer.entry(placement).claims[:1]])
                work.registers.append((RegisterEntry(series=homes[0].series, text=text, line=placement.line), 0))

    def _section(self, work: _Work, placement: Placement) -> Section | None:
        item, tree, name = work.item, self.document.tree, placement.section
        line = placement.line or item.line
        if not name:
            return self._route(work)
        found = tree.find(name)
        titled = [s for s in tree.find(placement.title) if self.facts.holds_entries(s)] if placement.title else []
        if len(titled) == 1 and titled != found and not (found and tokens(found[0].title) & tokens(placement.title)) and not (found and found[0] in titled[0].lineage()):
            if any(section.numbered for section in tree.sections):
                self._note("section-renamed", line, f'The brief calls section {name} "{placement.title}", but that is {titled[0].key} here, so {item.title} goes there.')
            found = titled
        if len(found) == 1 and found[0] not in self.facts.upkeep:
            if placement.candidates and not work.result.decision:
                self._unsure(work, found[0], placement.candidates)
            return found[0]
        if len(found) == 1:
            cause = f'"{name}" is a citation list or the log, which docgraft keeps itself'
            if work.targets:
                return None
        elif found:
            cause = f'"{name}" can be ' + " or ".join(f'"{section.key}"' for section in found[:5])
        else:
            nearest = tree.nearest(f"{name} {placement.title}".strip())
            cause = f'no section "{name}" in {self.document.path.rpartition("/")[2]}'
            cause += f'; the nearest is "{nearest.name}"' if nearest else ""
            found = [nearest] if nearest else []
        work.unplaced.append(cause)
        advice = f"Correct the brief, or run again with --move {_argument(item.id, found)}."
        self._note("unplaced", line, f"{shorten(item.title, 60)}: {cause}. {advice if not work.targets else 'Its pointer was left out.'}")
        return None

    def _route(self, work: _Work) -> Section | None:
        item = work.item
        guess = self._router.route(" ".join([item.title, item.title, item.summary, *item.points]))
        allowed = [one for one in guess.sections if not any(bar.stops(item, one) for bar in self.bars)] or guess.sections
        if not allowed:
            work.unplaced.append("the brief names no section, and the document has none for entries")
            self._note("unplaced", item.line, f"{item.title}: {work.unplaced[0]}. Run again with --move {item.id}=SECTION.")
        elif not guess.sure and not work.result.decision:
            self._unsure(work, allowed[0], [section.key for section in allowed[:3]])
        return next(iter(allowed), None)

    def _unsure(self, work: _Work, section: Section, candidates: list[str]) -> None:
        work.result.candidates = list(dict.fromkeys([section.key, *candidates]))[:3]

    def _number_registers(self, works: list[_Work]) -> None:
        asked = [(entry, work) for work in works for entry in (*work.item.registers, *(one for one, _ in work.registers))]
        for work in works:
            work.registers = []
        for entry, work in sorted(asked, key=lambda one: (one[0].series, one[0].number or 1 << 30)):
            series, register = self.rules.series[entry.series], self.facts.registers.get(entry.series)
            called = f"{series.prefix}{entry.number or ''}"
            if not register:
                work.unplaced.append(f"the document has no register for {called}")
                self._note("unplaced", entry.line, f"{called} was left out: the document has no such register. Give it a section, or name one under `registers` in the settings.")
                continue
            text = self._register_text(entry, work)
            number = self.presence.register_number(register, text)
            earlier = (one for one in self.memory.written.get(work.item.id, []) if one.role == "register")
            bar = next((bar for bar in self.bars if bar.section and bar.stops(work.item, register.section)), None)
            bar = bar or next((bar for bar in self.bars if not bar.section and bar.stops(work.item, register.section)), None)
            if number is not None or any(self.presence.says(plain(one.text), text) for one in earlier):
                work.present = work.present or f"the document has it{f' as {register.label(number)}' if number else ''}"
            elif bar and not work.result.decision:
                work.held.append(f"the brief says not to update {register.section.key} (line {bar.line})")
                continue
            else:
                taken = self.numbers.setdefault(entry.series, [])
                number = max([register.last, *(spot.number for spot in register.ranges), *taken]) + 1
                taken.append(number)
                work.registers.append((entry, number))
                if entry.number and number != entry.number:
                    self._note("renumbered", entry.line, f"The brief's {called} is {register.label(number)} here, the next free number.")
            if number:
                self.labels[entry.series, entry.number] = register.label(number)
                work.labels += [register.label(number)] if series.doubt else []

    def _register_text(self, entry: RegisterEntry, work: _Work) -> str:
        """The brief's words, or the item's own where the brief gives only its name."""
        if coverage(entry.text, work.item.title) == 1 and work.result.increment and (meaning := work.writer.significance()):
            return f"{entry.text}{self.voice.say('colon')}{meaning}"
        return entry.text

    def _relabel(self, text: str) -> str:
        def label(match: re.Match[str]) -> str:
            return self.labels.get((self.rules.series_of(match), int(match[2])), match[0])

        return self.rules.label.sub(label, text)

    def _write(self, work: _Work) -> None:
        result = work.result
        if work.item.closes:
            self._write_closure(work)
        elif work.targets:
            self._write_entries(work)
        for entry, number in work.registers:
            self._write_register(work, entry, number)
        left_out = "; ".join(dict.fromkeys(work.held + work.unplaced))
        if result.edits:
            roles = {edit.role for edit in result.edits}
            kind = "new figures beneath its entry" if "update" in roles else "new entry" if "entry" in roles else "closes a dispute" if "note" in roles else "register entry"
            result.reason = kind + (f"; in part only: {left_out}" if left_out else "")
        elif work.present:
            result.outcome, result.reason = "present", work.present
        else:
            result.outcome, result.reason = "held" if work.held else "unplaced", left_out or "it has no target"
        if result.candidates and any(edit.role == "entry" for edit in result.edits):
            first, *others = result.candidates
            advice = f" It may belong in {' or '.join(others)}: run again with --move {_quoted(f'{work.item.id}={others[0]}')}." if others else ""
            self._note("unsure-section", work.item.line, f"{shorten(work.item.title, 60)} was placed in {first} by a guess.{advice}")
        else:
            result.candidates = []

    def _add(self, work: _Work, role: Role, section: Section, slot: Slot, lines: list[str], label: str = "") -> None:
        order = slot.order or ("z",)
        work.result.edits.append(Insert(slot.gap, lines, role, section.key, work.item.id, label, order))

    def _asides(self, work: _Work, wording: Wording) -> Wording:
        if work.labels and not wording.caveats:
            wording.caveats = [self.voice.say("unverified")]
        deadline = [self.voice.say("deadline", work.item.deadline)] if work.item.deadline and wording.caveats else []
        wording.asides = deadline + ([self.voice.say("see", self.voice.say("list").join(work.labels))] if work.labels else [])
        wording.claims = [self._relabel(claim) for claim in wording.claims]
        wording.caveats = [self._relabel(caveat) for caveat in wording.caveats]
        return wording

    def _write_entries(self, work: _Work) -> None:
        (home, first), *pointers = work.targets
        wording = self._asides(work, work.writer.entry(first))
        paper = any(citation.kind in ("arxiv", "doi") for citation in wording.ids)
        existing = self.presence.entry(wording, [section for section, _ in work.targets], paper)
        earlier = self.memory.written.get(work.item.id)
        if existing or (earlier and any(one.role in ("entry", "update") for one in earlier)):
            work.present = f"the document has it on line {existing.start + 1}" if existing else "the ledger says that it was written before"
            said = " ".join([self.presence.said_near(existing) if existing else "", *(plain(one.text) for one in earlier or ())])
            news = self.presence.news(wording.claims, said, figures_only=paper or earlier is not None)
            if existing and news:
                ids = [citation for citation in wording.ids if citation not in self.document.cited]
                link = wording.link if Citation(URL, wording.link) not in self.document.cited else ""
                slot, lines = self.entries.note(existing, replace(wording, claims=news, ids=ids, link=link, details=[]))
                self._add(work, "update", self.document.section_at(existing.start), slot, lines)
            return
        slot = self._slot(work, home, first)
        self._add(work, "entry", home, slot, self.entries.entry(home, slot, wording))
        for section, placement in pointers:
            pointer = work.writer.pointer(placement)
            pointer.claims = [self._relabel(claim) for claim in pointer.claims]
            pointer.asides = [self.voice.say("see", f"§{home.key}" if home.numbered else home.title)]
            slot = self._slot(work, section, placement)
            self._add(work, "pointer", section, slot, self.entries.entry(section, slot, pointer))

    def _slot(self, work: _Work, section: Section, placement: Placement) -> Slot:
        slots, item = self.entries.slots, work.item
        anchor, slot = placement.after or placement.before, None
        if anchor:
            if section not in self._anchors:
                self._anchors[section] = Anchors(self.document, self.document.entries(section))
            block = self._anchors[section].find(anchor, last=bool(placement.after))
            # The anchor may be an item of this same brief.
            slot = self._placed.get((section, bare(anchor))) or (block and slots.at_anchor(section, block, not placement.after))
            if not slot:
                self._note("anchor-not-found", placement.line or item.line, f'No entry in {section.key} matches "{shorten(anchor, 80)}", so {shorten(item.title, 80)} goes at the end of the section.')
        slot = slot or slots.at_end(section, item.title, next((one.value for one in work.writer.ids), ""))
        self._placed[section, bare(item.title)] = slot
        return slot

    def _write_register(self, work: _Work, entry: RegisterEntry, number: int) -> None:
        register, voice = self.facts.registers[entry.series], self.voice
        text = self._register_text(entry, work)
        if text != entry.text:
            self._note("register-wording", entry.line, f"The brief gives {register.label(number)} no wording of its own, so it was taken from the key points of {shorten(work.item.title, 60)}. Check it.")
        text = voice.join([self._relabel(text)])
        has_entry = work.present or any(edit.role == "entry" for edit in work.result.edits)
        asides = [] if has_entry else [one for one in work.item.ids if one.rpartition(":")[2] not in text]
        asides += [voice.say("candidate")] * entry.candidate + [voice.say("deadline", entry.deadline)] * bool(entry.deadline)
        flagged = self.rules.series[entry.series].doubt or (work.item.caveats and measured(text, self.rules))
        text = "⚠ " * bool(flagged and "⚠" not in text) + (text.rstrip(".") + voice.say("aside", voice.join(asides)) if asides else text)
        slot, lines = self.entries.register_entry(register, number, text)
        self._add(work, "register", register.section, slot, lines, register.label(number))

    def _write_closure(self, work: _Work) -> None:
        item = work.item
        label = self.rules.label.match(item.closes)
        register = self.facts.registers.get(self.rules.series_of(label)) if label else None
        block = dict(register.entries).get(int(label[2])) if register and label else None
        if not register or not block:
            work.unplaced.append(f"the document has no {item.closes} to close")
        elif "✅" in (said := self.presence.said_near(block)) or is_closed(said, self.rules) or item.id in self.memory.written:
            work.present = f"the document has {item.closes} as closed"
        else:
            claims = [f"✅ {self.voice.say('closed', item.closes)}", *filter(None, [item.summary])]
            slot, lines = self.entries.note(block, Wording("↳", claims))
            self._add(work, "note", register.section, slot, lines, item.closes)

    def _finish(self, results: list[Result]) -> Plan:
        facts, document = self.facts, self.document
        before = {kind: facts.total(kind) or 0 for kind, _ in facts.totals}
        inserts = [edit for result in results for edit in result.edits]
        if not inserts:
            return Plan(self.reading, facts, Patch(document), results, facts.version, (before, before), self.findings)
        new: dict[Citation, tuple[str, str]] = {}
        for result in results:
            for citation in self.rules.citations.of("\n".join(edit.text for edit in result.edits)):
                if citation not in document.cited:
                    new.setdefault(citation, (result.item.title, result.item.id))
        added = Counter(citation.kind for citation in new)
        edition = Edition.after(facts, self.when, added)
        listed = list_citations(facts, self.entries.slots, new)
        for result in results:
            result.edits += [insert for insert in listed if insert.item == result.item.id]
        logged = log_line(facts, self.entries.slots, self.voice, edition, self._summary(results))
        if facts.log and not logged and facts.version:
            self.findings.append(finding("log-skipped", document.path, facts.log.line, "The revision log has a heading per version, and docgraft adds no headings. Add this one by hand."))
        patch = Patch(document, inserts + listed + ([logged] if logged else []), bumps(facts, edition, added, self.numbers))
        verify(patch, facts, set(new))
        return Plan(self.reading, facts, patch, results, edition.version, (before, edition.totals), self.findings)

    def _summary(self, results: list[Result]) -> str:
        """What the log says of this version."""
        edits = [(edit, result.item.title) for result in results for edit in result.edits]
        labels = sorted((edit.label for edit, _ in edits if edit.role == "register"), key=lambda label: (label[0], len(label), label))
        lists = {
            "added": [title for edit, title in edits if edit.role == "entry"] + labels,
            "updated": [title for edit, title in edits if edit.role == "update"],
            "closed": [edit.label for edit, _ in edits if edit.role == "note"],
        }
        return self.voice.join(self.voice.say(verb, self.voice.say("list").join(names)) for verb, names in lists.items() if names)


def _quoted(argument: str) -> str:
    return argument if re.fullmatch(r"[\w.=/-]+", argument) else f'"{argument}"'


def _argument(item: str, sections: list[Section]) -> str:
    return _quoted(f"{item}={sections[0].key if sections else 'SECTION'}")
