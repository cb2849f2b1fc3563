"""Constants, and functions that work element by element."""

from collections.abc import Callable
from dataclasses import replace

from ngml.parity.translate.library.table import Call, built_in, outputs, patterns
from ngml.parity.translate.values import operators
from ngml.parity.translate.values.code import Value, listed, number
from ngml.parity.translate.values.conversions import (
    as_arithmetic,
    as_element,
    as_float,
    as_integers,
    as_logical,
    as_numbers,
)
from ngml.parity.translate.values.types import (
    BOOL,
    COMPLEX,
    INT,
    REAL,
    WHOLE,
    Element,
    Origin,
    Type,
)

_CONSTANTS = {
    "pi": "np.pi",
    "e": "np.e",
    "eps": "np.finfo(float).eps",
    "realmax": "np.finfo(float).max",
    "realmin": "np.finfo(float).tiny",
    "flintmax": "float(2**53)",
}
_OPERATORS = {
    "plus": "+",
    "minus": "-",
    "times": ".*",
    "rdivide": "./",
    "ldivide": ".\\",
    "power": ".^",
    "mtimes": "*",
    "mrdivide": "/",
    "mldivide": "\\",
    "mpower": "^",
    "and": "&",
    "or": "|",
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
}
_COORDINATES = {
    "cart2pol": ["np.arctan2({1}, {0})", "np.hypot({0}, {1})"],
    "pol2cart": ["{1:*} * np.cos({0})", "{1:*} * np.sin({0})"],
    "cart2sph": [
        "np.arctan2({1}, {0})",
        "np.arctan2({2}, np.hypot({0}, {1}))",
        "np.hypot(np.hypot({0}, {1}), {2})",
    ],
    "sph2cart": [
        "{2:*} * np.cos({1}) * np.cos({0})",
        "{2:*} * np.cos({1}) * np.sin({0})",
        "{2:*} * np.sin({1})",
    ],
}
_INTEGER_CLASSES = "int8 int16 int32 int64 uint8 uint16 uint32 uint64"
Conversion = Callable[[Value], Value]


def mapped(template: str, args: list[Value], element: Element | None = None) -> Value:
    """Return a function of elements. Its own have this type, or else that of its arguments."""
    args, like = operators.aligned(args)
    type = like.type._replace(
        origin=Origin.NUMPY, element=like.type.element if element is None else element
    )
    reads = like.reads if element is None else frozenset()
    return replace(like, code=template.format(*args), type=type, reads=reads)


def _add(rows: str, element: Element | None, convert: Conversion = as_arithmetic) -> None:
    """Add rows such as `exp` for np.exp({0}), or `asin=np.arcsin({0})`."""
    for name, _, template in (each.partition("=") for each in rows.split(";")):
        template = template or f"np.{name.strip()}({{0}})"
        count = 1 + max(int(digit) for digit in "012" if f"{{{digit}" in template)

        def row(
            _: Call, *args: Value, template: str = template, count: int = count
        ) -> Value | None:
            if len(args) != count:
                return None
            is_complex = element is REAL and any(each.type.element is COMPLEX for each in args)
            value = mapped(template, [*map(convert, args)], element)
            if is_complex and not template.startswith(("np.angle", "np.real", "np.imag", "np.abs")):
                value.type = value.type.of(COMPLEX)
            return value

        built_in(name)(row)


@built_in("sqrt log log10 log2")
def _may_be_complex(call: Call, x: Value) -> Value | None:
    """Octave's give complex numbers outside their real domain, where NumPy's give NaN."""
    return (
        mapped(f"np.emath.{call.name}({{0}})", [as_arithmetic(x)], max(x.type.element, REAL))
        if call.complex
        else None
    )


@built_in("abs")
def _abs(_: Call, x: Value) -> Value:
    return mapped("np.abs({0})", [as_arithmetic(x)], REAL if x.type.element is COMPLEX else None)


@built_in("floor ceil round fix")
def _rounded(call: Call, x: Value) -> Value:
    x = as_arithmetic(x)
    if x.type.element is INT:
        return x
    name = {"round": "_round", "fix": "np.trunc"}.get(call.name, f"np.{call.name}")
    return mapped(name + "({0})", [x], WHOLE)


@built_in("mod rem")
def _remainder(call: Call, x: Value, y: Value) -> Value:
    x, y = as_arithmetic(x), as_arithmetic(y)
    is_plain = bool(y.constant) and y.type.element is INT
    if call.name == "rem":
        return (
            mapped("np.fmod({0}, {1})", [x, y])
            if is_plain
            else mapped(
                "_mod({0}, {1}, np.trunc)", [x, y], max(x.type.element, y.type.element, WHOLE)
            )
        )
    if is_plain:
        return replace(mapped("{0:*} % {1:neg}", [x, y]), sign="%")
    return mapped("_mod({0}, {1})", [x, y], max(x.type.element, y.type.element, WHOLE))


_add(
    """exp; expm1; log; log1p; log2; log10; sqrt; cbrt; sin; cos; tan; sinh; cosh; tanh; sinc; real;
    imag; conj; angle; deg2rad; rad2deg; arg=np.angle({0}); realsqrt=np.sqrt({0});
    asin=np.arcsin({0}); acos=np.arccos({0}); atan=np.arctan({0}); atan2=np.arctan2({0}, {1});
    asinh=np.arcsinh({0}); acosh=np.arccosh({0}); atanh=np.arctanh({0}); hypot=np.hypot({0}, {1});
    sec=np.reciprocal(np.cos({0})); csc=np.reciprocal(np.sin({0})); cot=np.reciprocal(np.tan({0}));
    sind=scipy.special.sindg({0}); cosd=scipy.special.cosdg({0}); tand=scipy.special.tandg({0});
    asind=np.degrees(np.arcsin({0})); acosd=np.degrees(np.arccos({0}));
    atand=np.degrees(np.arctan({0})); atan2d=np.degrees(np.arctan2({0}, {1}));
    gamma=scipy.special.gamma({0}); gammaln lgamma=scipy.special.gammaln({0});
    beta=scipy.special.beta({0}, {1}); betaln=scipy.special.betaln({0}, {1});
    psi=scipy.special.psi({0}); erf=scipy.special.erf({0}); erfc=scipy.special.erfc({0});
    erfcx=scipy.special.erfcx({0}); erfinv=scipy.special.erfinv({0});
    erfcinv=scipy.special.erfcinv({0}); gammainc=scipy.special.gammainc({1}, {0});
    betainc=scipy.special.betainc({1}, {2}, {0}); besselj=scipy.special.jv({0}, {1});
    besseli=scipy.special.iv({0}, {1}); pow2=np.exp2({0}); eps=np.spacing(np.abs({0:*} * 1.0))""",
    REAL,
)
_add("factorial=scipy.special.factorial({0})", WHOLE)
_add("nextpow2=np.ceil(np.log2(np.abs({0}) + ({0:+} == 0)))", WHOLE)
_add("bincoeff=np.round(scipy.special.binom({0}, {1}))", WHOLE)
_add("isprime=_is_prime({0})", BOOL)
_add("sign", None)
_add("isnan; isinf; isfinite", BOOL, as_numbers)
_add("xor=np.logical_xor({0}, {1})", BOOL, as_numbers)
_add("complex=np.add({0}, 1j * {1:neg}); complex=np.add({0}, 0j)", COMPLEX)
_add(
    """gcd=np.gcd({0}, {1}); lcm=np.lcm({0}, {1}); bitand=np.bitwise_and({0}, {1});
    bitor=np.bitwise_or({0}, {1}); bitxor=np.bitwise_xor({0}, {1})""",
    INT,
    as_integers,
)
_add("bitshift=np.floor({0:*} * np.exp2({1}))", WHOLE)
patterns(
    """
    nchoosek(one, one) -> scalar: np.round(scipy.special.binom({0}, {1}))
    nchoosek(vector, count) -> like matrix: _combinations({0}, {1})
    factor(count) -> integer row: _factors({0})
    primes(count) -> integer row: np.flatnonzero(_is_prime(np.arange({0:+} + 1)))
    psi(count, one) -> scalar: scipy.special.polygamma({0}, {1})[()]
    isreal(numbers) -> truth: np.all(np.isreal({0}))
    iscomplex(numbers) -> truth: np.any(np.iscomplex({0}))
    """
)


@built_in("psi")
def _polygamma(_: Call, k: Value, x: Value) -> Value:
    return mapped("scipy.special.polygamma({0}, {1})", [as_integers(k), as_float(x)], REAL)


@built_in("nthroot")
def _root(_: Call, x: Value, n: Value) -> Value:
    return mapped("np.copysign(np.abs({0}) ** (1 / {1:neg}), {0})", [x, n], REAL)


@built_in("merge ifelse")
def _merge(_: Call, mask: Value, yes: Value, no: Value) -> Value:
    return mapped("np.where({0}, {1}, {2})[()]", [mask, yes, no])


@built_in(" ".join(_CONSTANTS))
def _constant(call: Call) -> Value:
    return Value(_CONSTANTS[call.name], Type())


@built_in("i j I J")
def _imaginary_unit(_: Call) -> Value:
    return number(1j)


@built_in("double full")
def _double(_: Call, x: Value) -> Value:
    x = as_numbers(x)
    x = as_element(x, WHOLE) if x.type.element is BOOL and _.name == "double" else x
    return replace(x, type=x.type._replace(narrow=False))


@built_in("logical")
def _logical(_: Call, x: Value) -> Value:
    return as_logical(x)


@built_in(_INTEGER_CLASSES)
def _integer_class(call: Call, x: Value) -> Value:
    value = mapped(f"_saturate({{0}}, np.{call.name})", [x], WHOLE)
    return replace(value, type=value.type._replace(narrow=True))


@built_in(" ".join(_OPERATORS))
def _operator(call: Call, a: Value, b: Value) -> Value:
    return operators.binary(_OPERATORS[call.name], a, b)


@built_in("not uminus")
def _prefix(call: Call, x: Value) -> Value:
    return operators.unary("!" if call.name == "not" else "-", x)


@built_in("bsxfun")
def _bsxfun(call: Call, f: Value, a: Value, b: Value) -> Value:
    return call.apply(f, [a, b], 1)


@built_in("cart2pol pol2cart cart2sph sph2cart")
def _coordinates(call: Call, *args: Value) -> Value | None:
    formulas = _COORDINATES[call.name]
    if len(args) != len(formulas) or call.outputs < 2:
        return None
    results = [mapped(formula, [*map(as_float, args)], REAL) for formula in formulas]
    return outputs(f"({listed(results)})", *(each.type for each in results))
