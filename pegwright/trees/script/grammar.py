"""The grammar of scripts. Imported on first use, since building the parser takes a while."""

import lark

from pegwright.errors import quoted
from pegwright.trees.limits import MAX_SCRIPT_DEPTH, MAX_SCRIPT_LENGTH

# Loosest first. Bit operators bind tighter than comparisons, unlike in C.
_GRAMMAR = r"""
    script: expression (";"+ expression)* ";"*
    ?expression: NAME ASSIGN expression -> assignment
        | either "?" expression ":" expression -> choice
        | either
    ?either: both (OR both)*
    ?both: comparison (AND comparison)*
    ?comparison: bits (COMPARE bits)*
    ?bits: mask (BIT_OR mask)*
    ?mask: sum (BIT_AND sum)*
    ?sum: product ((PLUS | MINUS) product)*
    ?product: operand (TIMES operand)*
    ?operand: (MINUS | NOT) operand -> unary
        | NUMBER -> number
        | TEXT -> text
        | NAME -> name
        | "(" expression ")"

    ASSIGN.2: /[:+\-*\/]=|=(?!=)/
    COMPARE.2: /[=!<>]=|[<>]/
    OR.2: "||"
    AND.2: "&&"
    BIT_OR: /[|^]/
    BIT_AND: "&"
    PLUS: /\+|\.\./
    MINUS: "-"
    TIMES: /[*\/]/
    NOT: /[!~]/
    NUMBER: /0[xX][0-9a-fA-F]+|[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?/
    TEXT: /'[^']*'|"[^"]*"/
    NAME: /@?[^\W\d]\w*/
    %ignore /\s+/
"""
_PARSER = lark.Lark(_GRAMMAR, start="script", parser="lalr", lexer="basic")

_ADVICE = {
    "and": "Write '&&'.",
    "or": "Write '||'.",
    "{": "In a script, a key has no braces.",
    "'": "The quote is never closed.",
    '"': "The quote is never closed.",
    "(": "Scripts have no functions.",
    ".": "Scripts have no attributes, and a number starts with a digit.",
}

Syntax = lark.Tree[lark.Token]


def parse(source: str) -> Syntax:
    """Raises ValueError with a message for the script's author."""
    if len(source) > MAX_SCRIPT_LENGTH:
        raise ValueError(f"the script is longer than {MAX_SCRIPT_LENGTH:,} characters. Split it.")
    try:
        syntax = _PARSER.parse(source)
    except lark.UnexpectedInput as error:
        raise ValueError(f"the script {quoted(source)} {_explain(source, error)}") from None
    level = [syntax]
    for _ in range(MAX_SCRIPT_DEPTH + 1):
        level = [part for tree in level for part in tree.children if isinstance(part, lark.Tree)]
    if level:
        raise ValueError(f"the script nests deeper than {MAX_SCRIPT_DEPTH} levels. Split it.")
    return syntax


def _explain(source: str, error: lark.UnexpectedInput) -> str:
    position = error.pos_in_stream or 0
    token = getattr(error, "token", None)
    if token is not None and token.type == "$END":
        return "ends too soon. Finish the expression, and close every bracket."
    found = source[position] if token is None else str(token)
    if source[:position].split()[-1:] == ["not"]:
        advice = "Write '!' for 'not'."
    elif token is not None and token.type == "ASSIGN":
        advice = "Only a key can be assigned to; '==' compares."
    else:
        advice = _ADVICE.get(found, "An operator, an operand or a ';' is missing or extra.")
    return f"has an unexpected {quoted(found)} at character {position + 1}. {advice}"
