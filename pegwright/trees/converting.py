"""Converts a tree file between its two spellings. It needs no node classes."""

from pathlib import Path

from pegwright.trees.checks.definitions import check_root
from pegwright.trees.checks.version3 import check_format
from pegwright.trees.files.reading import LIBRARY, format_of, read_text
from pegwright.trees.files.xml_reader import read_xml
from pegwright.trees.files.xml_writer import write_xml
from pegwright.trees.files.yaml_comments import attach_comments
from pegwright.trees.files.yaml_reader import YamlReader
from pegwright.trees.files.yaml_writer import write_yaml
from pegwright.trees.mistakes import Report
from pegwright.trees.plan import collector_paused


@collector_paused()
def convert(source: Path, to_format: str) -> str:
    """The text of `source` as "xml" or "yaml", with every node, attribute and comment."""
    report = Report()
    from_format, text = format_of(source), read_text(source, report)
    if from_format == "xml":
        root = read_xml(text, str(source), report)
    else:
        reader = YamlReader(str(source), report)
        root = reader.read(text)
        attach_comments(text, root, reader.placed)
    check_root(root, report)
    check_format(root, report)  # YAML would declare a version 3 file to be version 4
    report.raise_errors()
    if source.parent == LIBRARY:  # its neighbours stay behind, and are found by their names
        for include in root.tagged("include"):
            include.attributes["path"] = Path(include.attributes["path"]).stem
    return write_xml(root) if to_format == "xml" else write_yaml(root)
