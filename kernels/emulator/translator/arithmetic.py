"""Instructions that compute one register from others. Their functions are in runtime/."""

import re
from collections.abc import Set
from dataclasses import dataclass

from operands import BITS, BYTES, FLOATS, INTEGERS, SIGNED, UNSIGNED, VALUES, Scope, bits_of
from syntax import Instruction, UntranslatableError

_SAME, _WIDE = "same", "wide"


@dataclass(frozen=True)
class Form:
    """What an opcode computes, for the types that may end it.

    `sources` and `result` name a type, the instruction's own, or the one twice as wide as that.
    """

    types: Set[str]
    expression: str
    sources: tuple[str, ...] = (_SAME, _SAME, _SAME)
    result: str = _SAME


_NUMBERS = INTEGERS | FLOATS
_LOGICAL = BITS | {"pred"}
_NARROW = INTEGERS - {"u64", "s64"}
_F32, _B32 = {"f32"}, {"b32"}

_ORDERS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_UNORDERED = {"ltu": ">=", "leu": ">", "gtu": "<=", "geu": "<"}
_UNSIGNED_ORDERS = {"lo": "<", "ls": "<=", "hi": ">", "hs": ">="}
_COMPARISONS: dict[str, tuple[Set[str], str]] = {
    "eq": (VALUES, "{0} == {1}"),
    "ne": (VALUES, "{0} < {1} || {0} > {1}"),
    "equ": (FLOATS, "!({0} < {1} || {0} > {1})"),
    "neu": (FLOATS, "{0} != {1}"),
    "num": (FLOATS, "!__builtin_isunordered({0}, {1})"),
    "nan": (FLOATS, "__builtin_isunordered({0}, {1})"),
    **{name: (_NUMBERS, f"{{0}} {sign} {{1}}") for name, sign in _ORDERS.items()},
    **{name: (FLOATS, f"!({{0}} {sign} {{1}})") for name, sign in _UNORDERED.items()},
    **{name: (UNSIGNED, f"{{0}} {sign} {{1}}") for name, sign in _UNSIGNED_ORDERS.items()},
}

# By opcode, less its type and the modifiers that `_modified` applies.
_FORMS = {
    "add": Form(_NUMBERS, "{0} + {1}"),
    "sub": Form(_NUMBERS, "{0} - {1}"),
    "mul": Form(FLOATS, "{0} * {1}"),
    "div": Form(_NUMBERS, "{0} / {1}"),
    "rem": Form(INTEGERS, "{0} % {1}"),
    "neg": Form(SIGNED | FLOATS, "-{0}"),
    "abs": Form(SIGNED | FLOATS, "magnitude({0})"),
    "min": Form(_NUMBERS, "minimum({0}, {1})"),
    "max": Form(_NUMBERS, "maximum({0}, {1})"),
    "mul.lo": Form(INTEGERS, "{0} * {1}"),
    "mul.hi": Form(INTEGERS, "highHalf({0}, {1})"),
    "mul.wide": Form(_NARROW, "(s64){0} * (s64){1}", result=_WIDE),
    "mad.lo": Form(INTEGERS, "{0} * {1} + {2}"),
    "mad.hi": Form(INTEGERS, "highHalf({0}, {1}) + {2}"),
    "mad.wide": Form(_NARROW, "(s64){0} * (s64){1} + {2}", (_SAME, _SAME, _WIDE), _WIDE),
    "fma": Form(FLOATS, "fused({0}, {1}, {2})"),
    "rcp": Form(FLOATS, "1 / {0}"),
    "sqrt": Form(FLOATS, "squareRoot({0})"),
    "copysign": Form(FLOATS, "__builtin_copysign({1}, {0})"),
    "rcp.approx": Form(FLOATS, "approximateReciprocal({0})"),
    "rsqrt.approx": Form(FLOATS, "approximateInverseRoot({0})"),
    "sqrt.approx": Form(_F32, "offByUlps(squareRoot({0}), 1)"),
    "div.approx": Form(_F32, "approximateQuotient({0}, {1})"),
    "div.full": Form(_F32, "offByUlps({0} / {1}, 2)"),
    "ex2.approx": Form(_F32, "offByUlps(__builtin_exp2({0}), 2)"),
    "lg2.approx": Form(_F32, "approximateLog2({0})"),
    "sin.approx": Form(_F32, "offBy(__builtin_sin({0}), SINE_ERROR)"),
    "cos.approx": Form(_F32, "offBy(__builtin_cos({0}), COSINE_ERROR)"),
    "and": Form(_LOGICAL, "{0} & {1}"),
    "or": Form(_LOGICAL, "{0} | {1}"),
    "xor": Form(_LOGICAL, "{0} ^ {1}"),
    "not": Form(_LOGICAL, "complement({0})"),
    "shl": Form(BITS, "shiftLeft({0}, {1})", (_SAME, "u32")),
    "shr": Form(BITS | INTEGERS, "shiftRight({0}, {1})", (_SAME, "u32")),
    "shf.l.wrap": Form(_B32, "joined({0}, {1}) << {2} % 32 >> 32"),
    "shf.r.wrap": Form(_B32, "joined({0}, {1}) >> {2} % 32"),
    "popc": Form(BITS, "__builtin_popcountll({0})", result="u32"),
    "clz": Form(BITS, "leadingZeros({0})", result="u32"),
    "bfind": Form(UNSIGNED, "8 * sizeof({0}) - 1 - leadingZeros({0})", result="u32"),
    "bfind.shiftamt": Form(UNSIGNED, "{0} ? leadingZeros({0}) : ~0u", result="u32"),
    "brev": Form(BITS, "reversed({0})"),
    "bfe": Form(INTEGERS, "extractField({0}, {1}, {2})", (_SAME, "u32", "u32")),
    "bfi": Form(BITS, "insertField({0}, {1}, {2}, {3})", (_SAME, _SAME, "u32", "u32")),
    "prmt": Form(_B32, "permuteBytes(joined({0}, {1}), {2})"),
    "selp": Form(VALUES, "{2} ? {0} : {1}", (_SAME, _SAME, "pred")),
    **{
        f"setp.{name}": Form(types, expression, result="pred")
        for name, (types, expression) in _COMPARISONS.items()
    },
}

_DIRECTED_ROUNDINGS = {"rz": "TOWARDS_ZERO", "rm": "DOWNWARDS", "rp": "UPWARDS"}
_FLOAT_MODIFIERS = {"rn", "ftz", "sat", *_DIRECTED_ROUNDINGS}
_TO_WHOLE_NUMBER = {"rni": "rint", "rzi": "trunc", "rmi": "floor", "rpi": "ceil"}


def compute(instruction: Instruction, scope: Scope) -> str:
    """Translates any instruction in the table."""
    *words, type_ = instruction.opcode.split(".")
    modifiers = _FLOAT_MODIFIERS.intersection(words) if type_ in FLOATS else set()
    form = _FORMS.get(".".join(word for word in words if word not in modifiers))
    if form is None or type_ not in form.types:
        raise UntranslatableError("unknown instruction")
    target, *sources = instruction.operands
    if len(sources) != len(set(re.findall(r"\{\d\}", form.expression))):
        raise UntranslatableError("wrong number of operands")
    values = [
        scope.read(source, _resolved(kind, type_))
        for source, kind in zip(sources, form.sources, strict=False)
    ]
    result = _resolved(form.result, type_)
    return scope.write(target, result, _modified(form.expression, values, modifiers))


def convert(instruction: Instruction, scope: Scope) -> str:
    """Translates `cvt`."""
    _, *words, result, source = instruction.opcode.split(".")
    modifiers, types = set(words), {result, source}
    expression = f"({result}){{0}}"
    for name, function in _TO_WHOLE_NUMBER.items():
        if name in modifiers and source in FLOATS:
            modifiers.remove(name)
            expression = f"__builtin_{function}({{0}})"
            if result not in FLOATS:
                expression = f"clampedTo<{result}>({expression})"
    allowed = _FLOAT_MODIFIERS if result in FLOATS else {"ftz"}
    if not types <= _NUMBERS | BYTES or not modifiers <= allowed:
        raise UntranslatableError("unknown instruction")
    target, value = instruction.operands
    values = [scope.read(value, source)]
    return scope.write(target, result, _modified(expression, values, modifiers))


def _resolved(kind: str, type_: str) -> str:
    if kind == _WIDE:
        return f"{type_[0]}{2 * bits_of(type_)}"
    return type_ if kind == _SAME else kind


def _modified(expression: str, values: list[str], modifiers: set[str]) -> str:
    """Fills in an expression, with rounding, flushing of subnormals and saturation as asked."""
    if "ftz" in modifiers:
        values = [f"flushed({value})" for value in values]
        expression = f"flushed({expression})"
    for name, direction in _DIRECTED_ROUNDINGS.items():
        if name in modifiers:
            values = [f"pinned({value})" for value in values]
            expression = f"(Rounding({direction}), pinned({expression}))"
    if "sat" in modifiers:
        expression = f"saturated({expression})"
    return expression.format(*(f"({value})" for value in values))
