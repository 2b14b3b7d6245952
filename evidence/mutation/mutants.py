"""A file's mutants, by mutmut's operators. Unlike mutmut itself, this reaches tables and properties too."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, takewhile
from operator import eq
from typing import NamedTuple, TypeGuard

import libcst as cst
import libcst.matchers as match
from libcst.metadata import MetadataWrapper, WhitespaceInclusivePositionProvider
from mutmut.mutation.mutators import mutation_operators

# Each string is already mutated once, to another word.
OPERATORS = [each for each in mutation_operators if each[1] not in ("string.lower", "string.upper")]
TOKEN = re.compile(r"\s*(?:\w+|[-+*/<>=!|&]+|\S)")
STRICT = re.compile(r",?\s*(strict=\w+,?\s*)?(?=\))")
CONTEXT_CHARACTERS = 45

WORDS = match.SimpleString(match.MatchRegex(r".* .*"))
NOT_BEHAVIOUR = match.OneOf(
    match.Annotation(),
    match.Assign(targets=[match.AssignTarget(match.Name("__all__"))]),
    match.Assign(value=match.Call(match.Name("TypeVar"))),
    match.Assign(
        targets=[match.AssignTarget(match.Name(match.MatchRegex("[A-Z][a-z]+")))], value=match.Subscript()
    ),
    match.Raise(),
    match.Return(WORDS),
)


class Mutant(NamedTuple):
    name: str
    """Says what changed without a line number, so that it outlives edits elsewhere in the file."""
    source: str


def mutants_of(source: str) -> Iterator[Mutant]:
    wrapper = MetadataWrapper(cst.parse_module(source))
    module, spans = wrapper.module, wrapper.resolve(WhitespaceInclusivePositionProvider)
    line_starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
    namesakes = Counter[str]()
    for scope, node in _nodes(module, ()):
        for changed in _changes(node):
            if isinstance(node, cst.Match):
                # Only the whole module knows how far to indent a block.
                mutated = module.deep_replace(node, changed).code
            else:
                start, end = (
                    line_starts[at.line - 1] + at.column for at in (spans[node].start, spans[node].end)
                )
                mutated = source[:start] + module.code_for_node(changed) + source[end:]
            if _differ_only_in_strictness(source, mutated):
                continue
            name = f"{'.'.join(scope) or 'module'}: {_difference(source, mutated)}"
            namesakes[name] += 1
            yield Mutant(name + (f" #{namesakes[name]}" if namesakes[name] > 1 else ""), mutated)


def _nodes(node: cst.CSTNode, scope: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], cst.CSTNode]]:
    if match.matches(node, NOT_BEHAVIOUR):
        return
    if isinstance(node, cst.ClassDef | cst.FunctionDef):
        scope = (*scope, node.name.value)
    yield scope, node
    for child in node.args[:1] if _is_requirement(node) else node.children:
        yield from _nodes(child, scope)


def _differ_only_in_strictness(source: str, mutated: str) -> bool:
    """The `strict` of a `zip` guards against a bug elsewhere, and changes no result."""
    return source != mutated and STRICT.sub("", source) == STRICT.sub("", mutated)


def _is_requirement(node: cst.CSTNode) -> TypeGuard[cst.Call]:
    """Only its condition is behaviour. The rest is an error message."""
    return bool(match.matches(node, match.Call(match.Name("require"))))


def _changes(node: cst.CSTNode) -> list[cst.CSTNode]:
    if _is_requirement(node):
        return [node.with_changes(args=[cst.Arg(cst.Name("True")), *node.args[1:]])]
    return [
        changed for kind, _, operator in OPERATORS if isinstance(node, kind) for changed in operator(node)
    ]


def _difference(source: str, mutated: str) -> str:
    changed = _split(source.splitlines(), mutated.splitlines())[1:3]
    parts = _split(*(TOKEN.findall(" ".join(" ".join(lines).split())) for lines in changed))
    before, old, new, after = ("".join(tokens) for tokens in parts)
    old, new = (text.strip()[: 2 * CONTEXT_CHARACTERS] for text in (old, new))
    return f"{before[-CONTEXT_CHARACTERS:]} «{old} → {new}» {after[:CONTEXT_CHARACTERS].strip()}".strip()


def _split(old: list[str], new: list[str]) -> tuple[list[str], list[str], list[str], list[str]]:
    """The common head, the two middles and the common tail of two lists."""
    head = sum(takewhile(bool, map(eq, old, new)))
    tail = sum(takewhile(bool, map(eq, old[head:][::-1], new[head:][::-1])))
    return old[:head], old[head : len(old) - tail], new[head : len(new) - tail], old[len(old) - tail :]
