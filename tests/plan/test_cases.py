import re
import subprocess
import sys

import pytest

from docgraft.checks.brief import check_brief
from docgraft.checks.document import check_document
from support import CASES, RULES, case, docgraft, facts_of, git, layouts, plan_of, reading_of, shared, write


@pytest.mark.parametrize("name", CASES)
def test_case_gets_full_marks_with_its_findings(name, tmp_path):
    brief, document = case(name)
    write(tmp_path, {"doc.md": document.read_bytes(), "piped/doc.md": document.read_bytes()})
    write(tmp_path, {"report.json": docgraft("diff", brief, "--doc", "doc.md", "--json").data})
    git(tmp_path / "piped", "apply", data=docgraft("diff", brief, "--doc", "doc.md").data)
    for _ in range(2):
        docgraft("check", "doc.md")
        docgraft("apply", brief, "--doc", "doc.md")
        assert (tmp_path / "doc.md").read_bytes() == (tmp_path / "piped/doc.md").read_bytes()
    command = [
        sys.executable,
        shared("cases", "score.py"),
        document.parent,
        "doc.md",
        "--findings",
        "report.json",
    ]
    scored = subprocess.run(command, capture_output=True, text=True)
    assert scored.returncode == 0, scored.stdout
    assert docgraft("check", "doc.md", "--json").json["findings"] == []


def gist(plan):
    items = [
        (
            one.item.id,
            one.outcome,
            [edit.label or edit.section for edit in one.edits if edit.role != "citation"],
        )
        for one in plan.results
    ]
    return items, plan.version, plan.counts


@pytest.mark.parametrize("layout", layouts.BRIEFS)
@pytest.mark.parametrize("name", CASES)
def test_brief_in_another_layout_gives_the_same_plan(name, layout):
    brief, document = (path.read_text() for path in case(name))
    assert layout(brief) != brief
    assert gist(plan_of(document, layout(brief))) == gist(plan_of(document, brief))


@pytest.mark.parametrize("layout", layouts.DOCUMENTS)
@pytest.mark.parametrize("name", CASES)
def test_document_in_another_layout_gets_the_same_plan(name, layout):
    brief, document = (path.read_text() for path in case(name))
    plan = plan_of(layout(document), brief)
    assert layout(document) != document
    assert gist(plan) == gist(plan_of(document, brief))
    assert check_document(facts_of(plan.patch.text)) == []
    assert not plan_of(plan.patch.text, brief).patch


@pytest.mark.parametrize("name", CASES)
def test_fix_restores_any_falsified_total_byte_for_byte(name, tmp_path):
    original = case(name)[1].read_bytes()
    facts = facts_of(original.decode())
    assert len(facts.totals) >= 4
    for _, spot in facts.totals:
        lines = list(facts.document.raw)
        lines[spot.line] = (
            lines[spot.line][: spot.start] + str(spot.number + 7) + lines[spot.line][spot.end :]
        )
        write(tmp_path, {"doc.md": "".join(lines)})
        assert "false-total" in docgraft("check", "doc.md", code=1).out
        docgraft("check", "doc.md", "--fix")
        assert (tmp_path / "doc.md").read_bytes() == original


@pytest.mark.parametrize("name", CASES)
def test_retracting_every_item_leaves_the_document_as_it_began(name, tmp_path):
    brief, document = case(name)
    write(tmp_path, {"doc.md": document.read_bytes()})
    git(tmp_path, "init", "-q")
    report = docgraft("apply", brief, "--doc", "doc.md", "--json").json
    for one in (one for one in report["items"] if one["outcome"] == "applied"):
        docgraft("retract", one["id"], "--doc", "doc.md", "--topic", report["topic"], "--apply")

    def lasting(facts):
        stated = {
            spot.line
            for spot in (*facts.versions, *(s for one in facts.registers.values() for s in one.ranges))
        }
        lines = enumerate(facts.document.raw[: facts.log.line])
        return [line for n, line in lines if n not in stated and not re.search("已撤回", line)]

    after = facts_of((tmp_path / "doc.md").read_text())
    assert lasting(after) == lasting(facts_of(document.read_text()))
    assert check_document(after) == []


def test_document_that_took_in_september_doubts_octobers_date():
    (september, document), (october, _) = (
        (path.read_text() for path in case(name)) for name in ("2026-09-09", "2026-10-06")
    )
    findings = plan_findings(plan_of(document, september).patch.text, october)
    assert any(
        "2026-03" in one.message and "2025-12" in one.message
        for one in findings
        if one.code == "contradicts-document"
    )


def plan_findings(document, brief):
    return check_brief(reading_of(brief), facts_of(document), RULES)
