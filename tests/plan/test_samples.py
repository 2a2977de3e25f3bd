import pytest

from support import ROOT, docgraft, write


@pytest.mark.parametrize("language", ["en", "zh"])
def test_loosely_written_brief_on_a_document_of_every_shape(language, expected, tmp_path):
    """The samples are made up."""
    write(tmp_path, {"doc.md": (ROOT / "tests/samples/security.md").read_bytes()})
    arguments = (ROOT / f"tests/samples/security.{language}.md", "--doc", "doc.md")
    expected(f"tests/expected/security.{language}.diff", docgraft("diff", *arguments).out)
    docgraft("apply", *arguments)
    assert docgraft("diff", *arguments).out == ""
    assert docgraft("check", "doc.md", "--json").json["findings"] == []


@pytest.mark.parametrize("name", sorted(path.parent.name for path in ROOT.glob("tests/samples/*/doc.md")))
def test_brief_from_another_writer_gives_its_patch_and_findings(name, expected, tmp_path):
    """Each is made up, by a model that had read the design but not the code."""
    folder = ROOT / "tests/samples" / name
    brief = next(folder.glob("brief.*"))
    write(tmp_path, {path.name: path.read_bytes() for path in (brief, folder / "doc.md")})
    arguments = (brief.name, "--doc", "doc.md")
    ran = docgraft("diff", *arguments)
    expected(f"tests/expected/{name}.diff", ran.err + "\n" + ran.out)
    docgraft("apply", *arguments)
    assert docgraft("diff", *arguments).out == ""
    assert docgraft("check", "doc.md", "--json").json["findings"] == []
