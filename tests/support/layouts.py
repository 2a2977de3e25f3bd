"""Rewrite a brief or a document into other layouts that the same writers might use."""

import re

_HAN = "〇一二三四五六七八九"
_LABELS = "来源|要点|建议归入节?|可信度|arXiv 号|原始 URL|与活文档[^:：\n]{0,60}关系"
_LABEL_LINE = re.compile(rf"^(?:  • |- )?\**((?:{_LABELS})(?:\([^()\n]*\))?)\**[:：] ?", re.M)
_WIDE = str.maketrans(":;,()", "：；，（）")


def _renumbered(text, spell):
    return re.sub(
        r"增量 ([1-8①-⑧])(?= )", lambda m: spell(int(m[1]) if m[1].isascii() else ord(m[1]) - 0x245F), text
    )


def _markdown(text):
    """Plain text as the Markdown that it was rendered from."""
    if text.startswith("#"):
        return text
    text = re.sub(r"^(?=[〇一二三四五六七]、)", "## ", text, flags=re.M)
    text = re.sub(r"^(?=增量 [1-8①-⑧] |\d\.\d |矛盾 [①-④] )", "### ", text, flags=re.M)
    return "# " + text


def _unfolded(text):
    """The bullets that plain text ran into one line, on lines of their own."""
    return re.sub(
        r"^(.{0,80}?:) - (.*)$", lambda m: m[1] + "\n\n- " + m[2].replace(" - ", "\n- "), text, flags=re.M
    )


def bold_labels(text):
    text = _LABEL_LINE.sub(
        lambda m: f"\n**{m[1]}**: " if not m[0].startswith("-") else f"- **{m[1]}：** ",
        _unfolded(_markdown(text)),
    )
    return _renumbered(re.sub(r"^  ( *)• ", r"\1- ", text, flags=re.M), lambda n: f"增量{_HAN[n]}")


def heading_labels(text):
    text = _LABEL_LINE.sub(
        lambda m: f"\n#### {m[1]}\n\n",
        _markdown(text) if " • 要点: 1." not in text else _markdown(text).replace("• 要点: 1.", "• @"),
    )
    return _renumbered(
        re.sub(
            r"^(#### .*\n\n)- (.*)$", lambda m: m[1] + "- " + m[2].replace(" - ", "\n- "), text, flags=re.M
        ).replace("• @", "• 要点: 1."),
        lambda n: f"增量 {chr(0x245F + n)}",
    )


def synonyms(text):
    for old, new in (
        ("要点", "核心要点"),
        ("建议归入节", "建议归入"),
        ("建议归入", "建议归入章节"),
        ("可信度", "置信度"),
        ("来源", "出处"),
    ):
        text = re.sub(rf"(^|• |\*\*){old}(?=[:：(*])", rf"\1{new}", text, flags=re.M)
    return _renumbered(text, lambda n: f"增量{n}:")


def other_width(text):
    if text.count("：") > text.count(":"):
        return (
            text.translate({wide: narrow for narrow, wide in ((n, w) for n, w in _WIDE.items())})
            .replace("“", '"')
            .replace("”", '"')
        )
    kept = r"(https?://[!-'*-~]+|arXiv:|\d[:,]\d)"
    return "".join(part if n % 2 else part.translate(_WIDE) for n, part in enumerate(re.split(kept, text)))


def plain_text(text):
    text = re.sub(r"^#+ |\*\*|`|^---$", "", text, flags=re.M)
    return re.sub(r"^( *)- ", r"  \1• ", text, flags=re.M).replace("\n", "\r\n")


BRIEFS = [bold_labels, heading_labels, synonyms, other_width, plain_text]


def numbered_lists(text):
    lines, count = [], 0
    for line in text.split("\n"):
        count = count + 1 if line.startswith("- ") else count if line.startswith("  ") else 0
        lines.append(
            f"{count}. {line[2:]}"
            if line.startswith("- ")
            else " " * (len(str(count)) * line.startswith("  ")) + line
        )
    return "\n".join(lines)


def paragraphs(text):
    return re.sub(
        r"\n{3,}",
        "\n\n",
        re.sub(
            r"^- (.*)((?:\n  .*)*)",
            lambda m: f"\n{m[1]}{m[2].replace(chr(10) + '  -', '')}\n",
            text,
            flags=re.M,
        ),
    )


def tables(text):
    def table(match):
        rows = re.findall(r"^- \*\*(.+?)\*\*(.*)", match[0].replace("\n  -", ""), re.M)
        return "| 名称 | 说明 |\n|---|---|\n" + "".join(f"| {name} | {rest} |\n" for name, rest in rows)

    return re.sub(r"(?:^- \*\*(?!§)(?:.+?)\*\*.*\n(?:  .*\n)*)+", table, text, flags=re.M)


def front_matter(text):
    version = re.search(r"^.*版本.*?v([\d.]+).*\n", text, re.M)
    text = re.sub(r"^(#{2,}) (?:§|(?=\d))", r"\1 ", text.replace(version[0], ""), flags=re.M)
    return f"---\nversion: v{version[1]}\n---\n" + re.sub(r"^( *)- ", r"\1* ", text, flags=re.M).replace(
        "\n", "\r\n"
    )


DOCUMENTS = [numbered_lists, paragraphs, tables, front_matter]
