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
