"""What to change in a file written for version 3 of BehaviorTree.CPP."""

from pegwright.trees.files.model import Element
from pegwright.trees.mistakes import Report

_CHECK = "Precondition, with a script in 'if'"
_TAGS = {
    "SequenceStar": "SequenceWithMemory",
    "FallbackStar": "Fallback",
    "SubTreePlus": "SubTree",
    "RetryUntilSuccesful": "RetryUntilSuccessful",
    "BlackboardCheckInt": _CHECK,
    "BlackboardCheckDouble": _CHECK,
    "BlackboardCheckString": _CHECK,
    "BlackboardCheckBool": _CHECK,
    "remap": 'an attribute of the SubTree, inner="{outer}"',
}
_ATTRIBUTES = {
    ("SubTree", "__shared_blackboard"): "_autoremap",
    ("SubTree", "__autoremap"): "_autoremap",
    ("Parallel", "threshold"): "success_count",
    ("Parallel", "success_threshold"): "success_count",
    ("Parallel", "failure_threshold"): "failure_count",
}
_UPGRADE = (
    'Write BTCPP_format="4" on <root>. If the file is from version 3, also put braces round '
    'the keys that a SubTree passes: inner="{outer}".'
)


def tag_advice(tag: str) -> str:
    return f" It is from version 3: write {_TAGS[tag]}." if tag in _TAGS else ""


def attribute_advice(tag: str, attribute: str) -> str:
    new = _ATTRIBUTES.get((tag, attribute))
    return f" It is from version 3: write '{new}'." if new else ""


def _passes_a_bare_name(element: Element) -> bool:
    """Version 3 takes a SubTree's inner="outer" for a key, and version 4 for text."""
    return element.tag == "SubTree" and any(
        value.isidentifier()
        for name, value in element.attributes.items()
        if name not in ("ID", "name") and not name.startswith("_")
    )


def check_format(root: Element, report: Report) -> None:
    written = root.attributes.get("BTCPP_format")
    if written is None:
        add = report.error if any(map(_passes_a_bare_name, root.walk())) else report.warn
        add(root.file, root.line, f"the file does not state its format. {_UPGRADE}")
    elif written.strip().partition(".")[0] != "4":
        message = f"this is a version {written} file, and only version 4 is read. {_UPGRADE}"
        report.error(root.file, root.line, message)
