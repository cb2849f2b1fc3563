"""Linear algebra and polynomials."""

from ngml.parity.translate.library.table import Call, built_in, outputs, patterns
from ngml.parity.translate.values.code import Value
from ngml.parity.translate.values.conversions import as_flat, as_float, as_matrix, as_numbers
from ngml.parity.translate.values.types import (
    COLUMN,
    FLAT,
    INT,
    MATRIX,
    REAL,
    ROW,
    SCALAR,
    VECTOR,
    Type,
    array,
)


@built_in("norm")
def _norm(_: Call, x: Value, p: Value | None = None) -> Value | None:
    x, word = as_float(x), p.constant if p else None
    if word in ("rows", "columns", "cols"):
        code = f"np.linalg.norm({as_matrix(x)}, axis={int(word == 'rows')})"
        return Value(code, array(COLUMN if word == "rows" else ROW))
    if isinstance(word, str) and word.lower() not in ("fro", "inf"):
        return None
    order = "" if not p else ", np.inf" if word in ("inf", "Inf") else f", {p}"
    if x.type.shape is MATRIX and word != "fro":
        return Value(f"_norm({x}{order})", Type())
    whole = as_flat(x) if x.type.shape is SCALAR else x
    return Value(f"np.linalg.norm({whole}{order * (word != 'fro')})", Type())


@built_in("svd")
def _svd(call: Call, A: Value, economy: Value | None = None) -> Value | None:
    A = as_matrix(as_float(A))
    if call.outputs < 2:
        return Value(f"np.linalg.svdvals({A})", array(COLUMN))
    vectors = array(MATRIX, max(A.type.element, REAL))
    code = f"_svd({A}{', economy=True' * bool(economy)})"
    return outputs(code, vectors, array(MATRIX), vectors)


@built_in("polyval")
def _polyval(_: Call, p: Value, x: Value) -> Value:
    x = as_float(x)
    return Value(
        f"np.polyval({as_flat(p)}, {x})", x.type.of(max(x.type.element, p.type.element, REAL))
    )


@built_in("conv")
def _conv(_: Call, a: Value, b: Value) -> Value:
    a, b = as_numbers(a), as_numbers(b)
    ways = {each.type.shape for each in (a, b)} & FLAT
    type = array(
        ways.pop() if len(ways) == 1 else VECTOR, max(a.type.element, b.type.element, REAL)
    )
    return Value(f"np.convolve({as_flat(as_float(a))}, {as_flat(b)})", type)


patterns(
    """
    inv inverse(one) -> scalar: np.divide(1, {0})
    inv inverse(matrix) -> matrix: _inverse({0})
    pinv(matrix) -> matrix: np.linalg.pinv({0}, rtol=None)
    det(matrix) -> scalar: np.linalg.det({0})
    trace(matrix) -> scalar: np.trace({0})
    rank(matrix) -> integer scalar: np.linalg.matrix_rank({0})
    cond(matrix) -> real scalar: np.linalg.cond({0})
    rcond(matrix) -> real scalar: _rcond({0})
    chol(matrix) -> matrix, count: _cholesky({0})
    chol(matrix) -> matrix: np.linalg.cholesky({0}, upper=True)
    chol(matrix, 'lower') -> matrix: np.linalg.cholesky({0})
    eig(matrix) -> matrix, matrix: _eig({0})
    eig(matrix) -> column: np.diagonal(_eig({0})[1]).copy()
    expm sqrtm logm(matrix) -> matrix: scipy.linalg.{name}({0})
    null(matrix) -> matrix: scipy.linalg.null_space({0})
    orth(matrix) -> matrix: scipy.linalg.orth({0})
    issymmetric(array) -> truth: np.array_equal({0}, {0:.}.T)
    polyfit(flat, flat, count) -> row: np.polyfit({0}, {1}, {2})
    polyder(vector) -> row: np.polyder({0:*} * 1.0)
    poly(vector) -> row: np.atleast_1d(np.poly({0}))
    roots(vector) -> column: np.roots({0})
    polyint(vector) -> row: np.polyint({0})
    isdiag(array) -> truth: np.count_nonzero({0}) == np.count_nonzero(np.diagonal({0}))
    conv2(matrix, matrix, 'same') -> matrix: _convolve({0}, {1})
    conv2(matrix, matrix) -> matrix: scipy.signal.convolve2d({0}, {1})
    conv2(matrix, matrix, 'valid') -> matrix: scipy.signal.convolve2d({0}, {1}, "valid")
    """
)


@built_in("qr")
def _qr(call: Call, A: Value, economy: Value | None = None) -> Value | None:
    A, how = as_matrix(as_float(A)), ', mode="economic"' * bool(economy)
    factor = array(MATRIX, max(A.type.element, REAL))
    if call.outputs == 3 and economy:
        code = f"scipy.linalg.qr({A}{how}, pivoting=True)"
        return outputs(code, factor, factor, array(ROW, INT), shifts=(0, 0, 1))
    return outputs(f"scipy.linalg.qr({A}{how})", factor, factor) if call.outputs == 2 else None


@built_in("lu")
def _lu(call: Call, A: Value) -> Value | None:
    A = as_matrix(as_float(A))
    factor = array(MATRIX, max(A.type.element, REAL))
    return (
        outputs(f"scipy.linalg.lu({A}, permute_l=True)", factor, factor)
        if call.outputs == 2
        else None
    )
