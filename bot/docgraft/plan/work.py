"""One item on its way to an outcome."""

import re
from dataclasses import dataclass, field

from docgraft.brief.model import Item, Placement, RegisterEntry
from docgraft.document.patch import Insert
from docgraft.document.sections import Section
from docgraft.findings import Finding, finding
from docgraft.ledger import Role
from docgraft.plan.model import Result
from docgraft.plan.slots import Slot
from docgraft.plan.wording import Writer


@dataclass
class Work:
    result: Result
    writer: Writer
    path: str  # of the brief
    targets: list[tuple[Section, Placement]] = field(default_factory=list)
    registers: list[tuple[RegisterEntry, int]] = field(default_factory=list)  # with the number that it gets
    labels: list[str] = field(default_factory=list)  # of its doubts, old and new
    held: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    present: str = ""
    findings: list[Finding] = field(default_factory=list)

    @property
    def item(self) -> Item:
        return self.result.item

    def note(self, code: str, line: int, message: str) -> None:
        self.findings.append(finding(code, self.path, line, message))

    def move_advice(self, key: str) -> str:
        argument = f"{self.item.id}={key}"
        return "--move " + (argument if re.fullmatch(r"[\w.=/-]+", argument) else f'"{argument}"')

    def add(self, role: Role, section: Section, slot: Slot, lines: list[str], label: str = "") -> None:
        self.result.edits.append(
            Insert(slot.gap, lines, role, section.key, self.item.id, label, slot.order or ("z",))
        )
