"""Finds a tree file, decodes it and reads it with all that it includes."""

import functools
import json
import re
from pathlib import Path

from pegwright.errors import is_file, quoted, suggest
from pegwright.trees.files.model import Element
from pegwright.trees.files.xml_reader import read_xml
from pegwright.trees.limits import MAX_BYTES, MAX_FILES, MAX_NODES
from pegwright.trees.mistakes import Mistake, Report, TreeError

LIBRARY = Path(__file__).parent.parent / "library"
_FORMATS = {".xml": "xml", ".yaml": "yaml", ".yml": "yaml"}
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!(?i:utf))([\w.-]+)""")


@functools.cache
def shipped_trees() -> dict[str, Path]:
    return {path.stem: path for path in sorted(LIBRARY.glob("*")) if path.suffix in _FORMATS}


def find_tree(path_or_name: str | Path) -> Path:
    """The file meant by a path or by the bare name of a shipped tree."""
    path = Path(path_or_name)
    if path.suffix or len(path.parts) != 1:
        return path
    shipped = shipped_trees()
    if path.name not in shipped:
        nearest = suggest(path.name, shipped)
        choices = f"Give a path to an .xml or .yaml file, or one of: {', '.join(shipped)}."
        raise TreeError(Mistake(str(path), 0, f"no shipped tree has this name.{nearest} {choices}"))
    return shipped[path.name]


def format_of(path: Path) -> str:
    """Either "xml" or "yaml"."""
    if path.suffix.lower() not in _FORMATS:
        raise TreeError(Mistake(str(path), 0, "a tree file's name ends in .xml, .yaml or .yml."))
    return _FORMATS[path.suffix.lower()]


def read_text(path: Path, report: Report) -> str:
    try:
        if path.is_dir():
            raise report.fatal(str(path), 0, "this is a folder. Give a tree file.")
        if not path.is_file():
            raise report.fatal(str(path), 0, f"no such file.{_nearest_file(path)}")
        if path.stat().st_size > MAX_BYTES:
            raise report.fatal(str(path), 0, f"larger than the limit of {MAX_BYTES // 10**6} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise report.fatal(str(path), 0, f"cannot be read: {error.strerror}.") from None
    declared = _DECLARED_ENCODING.match(data)
    # JSON's rule for telling UTF-8, UTF-16 and UTF-32 apart is also XML's and YAML's.
    encoding = declared[1].decode() if declared else json.detect_encoding(data)
    try:
        text = data.decode(encoding)
        text.encode()  # an odd codec can give half a character, which no parser takes
    except (LookupError, UnicodeError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        message = f"cannot be read as {encoding}. Save the file as UTF-8."
        raise report.fatal(str(path), line, message) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_file(path: Path, report: Report) -> Element:
    """The root element of one file."""
    is_xml, text = format_of(path) == "xml", read_text(path, report)
    if is_xml:
        return read_xml(text, str(path), report)
    from pegwright.trees.files.yaml_reader import YamlReader

    return YamlReader(str(path), report).read(text)


def read_with_includes(path: Path, report: Report) -> list[Element]:
    """The root of `path`, then those of the files that it includes, each once."""
    roots: dict[Path, Element] = {}
    size = nodes = 0

    def visit(path: Path, includers: tuple[Path, ...]) -> None:
        nonlocal size, nodes
        root = read_file(path, report)
        roots[path.resolve()] = root
        includes = root.tagged("include")
        if not includes and not includers:
            return  # its reader has held it to the limits
        elements = list(root.walk())
        size += max(path.stat().st_size, sum(element.length for element in elements))
        nodes += len(elements)
        if max(len(roots), len(includes)) > MAX_FILES or size > MAX_BYTES or nodes > MAX_NODES:
            limit = f"{MAX_FILES} files, {MAX_NODES:,} nodes or {MAX_BYTES // 10**6} MB"
            raise report.fatal(str(path), 0, f"the includes pass the limit of {limit} in all.")
        includers = (*includers, path.resolve())
        for include in includes:
            target = _included_file(include, path, report)
            if target is None:
                continue
            if target.resolve() in includers:
                message = f"{target.name} ends up including itself. Remove this include."
                report.error(include.file, include.line, message)
            elif target.resolve() not in roots:
                visit(target, includers)

    visit(path, ())
    return list(roots.values())


def _included_file(include: Element, includer: Path, report: Report) -> Path | None:
    written = include.attributes.get("path", "").strip()
    target = shipped_trees().get(written) or includer.parent / written.replace("\\", "/")
    if "ros_pkg" in include.attributes:
        problem = "ROS packages are not searched. Remove 'ros_pkg', and give a path from this file."
    elif not written:
        problem = "the include needs a 'path'."
    elif target.suffix.lower() not in _FORMATS:
        problem = f"the included {quoted(written)} must be a shipped tree, or end in .xml or .yaml."
    elif not is_file(target):
        advice = _nearest_file(target) or " The path starts from this file's folder."
        if target.stem in shipped_trees():
            advice = f" For the shipped tree, write only '{target.stem}'."
        problem = f"the included file {quoted(written)} does not exist.{advice}"
    else:
        return target
    report.error(include.file, include.line, problem)
    return None


def _nearest_file(path: Path) -> str:
    try:
        return suggest(path.name, (neighbour.name for neighbour in path.parent.iterdir()))
    except (OSError, ValueError):
        return ""
