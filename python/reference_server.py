"""Calls a user's reference function for `foothill test` and msopst. Usage: reference_server.py FILE FUNCTION

Messages are lines of JSON on descriptor 3. A request describes the inputs, results and attributes, and the inputs'
bytes follow it. The answer has each result's shapes, and then for every element two float64: its value, and how far
from that a sound computation may land. An answer with "error" has nothing after it.
"""

from __future__ import annotations

import importlib.util
import inspect
import json
import math
import socket
import sys
import traceback
import warnings
from collections.abc import Callable
from io import BufferedIOBase
from pathlib import Path
from typing import Any

CHANNEL = 3

try:
    import numpy as np
except ImportError:
    complaint = f"{sys.executable} lacks NumPy; install it, or name another Python in FOOTHILL_PYTHON"
    socket.socket(fileno=CHANNEL).sendall(json.dumps({"error": complaint}).encode() + b"\n")
    sys.exit(0)

Array = Any
Parameter = dict[str, Any]
Lists = list[list[Array]]

# For each floating-point type: the relative error that counts as one rounding, the smallest normal number and the
# largest. The wide types get more than their own rounding, as long sums are accumulated in them.
REALS = {
    "float16": (2.0**-11, 2.0**-14, 65504.0),
    "bfloat16": (2.0**-8, 2.0**-126, 3.3895313892515355e38),
    "float32": (2.0**-19, 2.0**-126, 3.4028234663852886e38),
    "double": (2.0**-48, 2.0**-1022, sys.float_info.max),
}
NARROW_LIMITS = {"bool": (0, 1), "int4": (-8, 7)}
PERTURBATIONS = 3
ROUNDINGS = 4

# The 16-bit types reach their smallest numbers with ordinary data, so those must be judged too.
SMALLEST_SUBNORMALS = {"float16": 2.0**-24, "bfloat16": 2.0**-133}
ROUNDED_RUNS = 5
# NumPy's functions that round nothing, and those whose error is in proportion to their result. Kernels compute the
# others, such as tanh, with an error that does not shrink with the result.
EXACT = {"absolute", "fabs", "negative", "positive", "sign", "copysign", "maximum", "minimum", "fmax", "fmin", "clip"}
EXACT |= {"floor", "ceil", "trunc", "rint", "conjugate"}
PROPORTIONAL = {"add", "subtract", "multiply", "divide", "true_divide", "reciprocal", "square", "sqrt", "power"}
PROPORTIONAL |= {"exp", "exp2", "matmul"}
LEAST_REACH = 0.25


class MisfitError(Exception):
    """The function does not fit the operator."""


class Rounded(np.ndarray):  # type: ignore[type-arg]
    """An array on which each NumPy operation adds a random error of one rounding: Monte Carlo arithmetic."""

    type_name = "float16"
    generator = np.random.default_rng(0)
    steps = generator.uniform(0.5, 1, 65537) * generator.choice([-1, 1], 65537)

    @classmethod
    def disturb(cls, values: Array, unit: float, least_error: float) -> Array:
        steps = np.resize(np.roll(cls.steps, cls.generator.integers(cls.steps.size))[: values.size], values.shape)
        disturbed = values * (1 + unit * steps) + least_error * steps * (values != 0)
        return np.asarray(disturbed, values.dtype).view(cls)

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, **options: Any) -> Any:
        def plain(value: Any) -> Any:
            return value.view(np.ndarray) if isinstance(value, Rounded) else value

        outputs = options.pop("out", ())
        options = {name: plain(value) for name, value in options.items()}
        if outputs:
            options["out"] = tuple(map(plain, outputs))
        result = getattr(ufunc, method)(*map(plain, operands), **options)
        if not is_real(result):
            return result
        result = np.asarray(result).view(Rounded)
        if ufunc.__name__ not in EXACT:
            unit = REALS[self.type_name][0]
            least = SMALLEST_SUBNORMALS[self.type_name] / 2 if ufunc.__name__ in PROPORTIONAL else unit * LEAST_REACH
            result[...] = self.disturb(plain(result), unit, least)
        return result

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        result = super().__array_function__(function, types, arguments, options)
        return np.asarray(result).view(Rounded) if is_real(result) else result


def is_real(value: Any) -> bool:
    return isinstance(value, (np.ndarray, np.generic)) and value.dtype.kind == "f"


def load_function(file: Path, name: str) -> Callable[..., Any]:
    sys.path.insert(0, str(file.resolve().parent))
    spec = importlib.util.spec_from_file_location("foothill_user_reference", file)
    if spec is None or spec.loader is None:
        raise MisfitError("the file cannot be imported")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    function: Callable[..., Any] | None = getattr(module, name, None)
    if function is None or not callable(function):
        known = [each for each, _ in inspect.getmembers(module, inspect.isfunction)]
        raise MisfitError(f"the file has no such function; it has {', '.join(known) or 'none'}")
    return function


def read_array(stream: BufferedIOBase, tensor: Parameter) -> Array:
    """In its own type, except for two that NumPy lacks: bfloat16 becomes float32, and int4 becomes int8."""
    count = math.prod(tensor["shape"])
    if tensor["type"] == "int4":
        pairs = np.frombuffer(stream.read((count + 1) // 2), np.int8)
        return np.stack([pairs << 4 >> 4, pairs >> 4], axis=-1).ravel()[:count].reshape(tensor["shape"])
    is_bfloat16 = tensor["type"] == "bfloat16"
    dtype = np.dtype("uint16" if is_bfloat16 else tensor["type"])
    array = np.frombuffer(stream.read(count * dtype.itemsize), dtype)
    if is_bfloat16:
        array = (array.astype(np.uint32) << 16).view(np.float32)
    return array.reshape(tensor["shape"])


def bind(function: Callable[..., Any], inputs: dict[str, Any], attributes: dict[str, Any]) -> Any:
    """Passes everything by name, except inputs that the function calls otherwise: those go in order."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        return function(*inputs.values())
    parameters = signature.parameters
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    named = {name: value for name, value in attributes.items() if takes_any or name in parameters}
    ordered: list[Any] = []
    if all(name in parameters and parameters[name].kind is not inspect.Parameter.POSITIONAL_ONLY for name in inputs):
        named.update(inputs)
    else:
        ordered = list(inputs.values())
    try:
        signature.bind(*ordered, **named)
    except TypeError as error:
        offered = ", ".join([*inputs, *attributes])
        raise MisfitError(f"it takes {signature}, but the operator has ({offered}): {error}") from None
    return function(*ordered, **named)


def as_float64(value: Any) -> Array:
    array = np.asarray(value, dtype=np.float64)
    return array.view(Rounded) if isinstance(value, Rounded) else array


def to_lists(returned: Any, results: list[Parameter]) -> Lists:
    """Takes an array, a tuple in the outputs' order, or a dictionary. None stands for an output that is not judged."""
    names = [result["name"] for result in results]
    if isinstance(returned, dict):
        if not returned.keys() <= set(names):
            raise MisfitError(f"it returns {', '.join(map(str, returned))}, but the outputs are {', '.join(names)}")
        returned = [returned.get(name) for name in names]
    elif not isinstance(returned, (tuple, list)) or (len(results) == 1 and results[0]["is_list"]):
        returned = [returned]
    if len(returned) != len(results):
        raise MisfitError(f"it returns {len(returned)} results, but the outputs are {', '.join(names)}")
    if all(value is None for value in returned):
        raise MisfitError("it returns nothing")
    lists: Lists = []
    for result, value in zip(results, returned):
        members = [] if value is None or not result["tensors"] else list(value) if result["is_list"] else [value]
        if members and len(members) != len(result["tensors"]):
            raise MisfitError(f"it returns {len(members)} tensors for {result['name']}, not {len(result['tensors'])}")
        lists.append([as_float64(member) for member in members])
    return lists


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return [decode(item) for item in value]
    return float(value["float"]) if isinstance(value, dict) else value


def call(
    function: Callable[..., Any], request: Parameter, arrays: Lists, prepare: Callable[[Array, str], Array]
) -> Lists:
    inputs = {}
    for parameter, members in zip(request["inputs"], arrays):
        values = [
            np.asanyarray(prepare(array, tensor["type"])) if tensor["type"] in REALS else array.copy()
            for tensor, array in zip(parameter["tensors"], members)
        ]
        inputs[parameter["name"]] = values if parameter["is_list"] else values[0] if values else None
    attributes = {name: decode(value) for name, value in request["attributes"].items()}
    return to_lists(bind(function, inputs, attributes), request["results"])


def distance(value: Array, other: Array) -> Array:
    """Zero between equal infinities and between NaNs, and infinite between one of those and anything else."""
    if other.shape != value.shape:
        return np.zeros(value.shape)
    same = (value == other) | (np.isnan(value) & np.isnan(other))
    return np.where(same, 0, np.nan_to_num(np.abs(value - other), nan=np.inf, posinf=np.inf))


def spread(value: Array, others: list[Array]) -> Array:
    return np.max([distance(value, np.asarray(other)) for other in others], axis=0)


def typical_of(moved: Array, value: Array) -> Array:
    finite = np.isfinite(value)
    return np.quantile(moved[finite], 0.5, method="lower") if finite.any() else 0


def rounding_error(value: Array, type_name: str, moved: Array, rounded: list[Array]) -> Array:
    unit, smallest_normal, _ = REALS[type_name]
    smallest = SMALLEST_SUBNORMALS.get(type_name, smallest_normal)
    own = unit * np.abs(value)
    # A few samples can all be small by chance, so each element gets at least what is typical.
    coarse = ROUNDINGS * (np.maximum(moved, typical_of(moved, value)) + own)
    # A function that leaves NumPy, as for PyTorch, gives plain arrays, and its steps are unknown.
    if not rounded or not all(isinstance(each, Rounded) and each.shape == value.shape for each in rounded):
        return coarse + smallest
    moved = spread(value, rounded)
    # What is typical says nothing of a small element, unless that is what remains of larger terms.
    has_cancelled = moved > 2 * ROUNDINGS * own
    moved = np.where(has_cancelled, np.clip(typical_of(moved, value), moved, ROUNDINGS * moved), moved)
    return np.minimum(coarse + smallest_normal, ROUNDINGS * (moved + own) + smallest / 2)


def bound(value: Array, type_name: str, perturbed: list[Array], rounded: list[Array], native: list[Array]) -> Array:
    moved = spread(value, perturbed)
    overflowed = sum(distance(value, other) for other in native)
    if type_name not in REALS:
        limits = NARROW_LIMITS.get(type_name) or (np.iinfo(type_name).min, np.iinfo(type_name).max)
        # Some perturbation in a few would miss a value that is close to the next whole number.
        return np.where((value >= limits[0]) & (value <= limits[1]), np.ceil(moved + overflowed), np.inf)
    error = rounding_error(value, type_name, moved, rounded) + overflowed
    is_in_range = np.abs(value) + error <= REALS[type_name][2]
    return np.where(np.isfinite(value), np.where(is_in_range, error, np.inf), moved + overflowed)


def call_with_roundings(function: Callable[..., Any], request: Parameter, arrays: Lists) -> list[Lists]:
    """Nothing unless an input has a 16-bit type."""
    types = {tensor["type"] for each in request["inputs"] for tensor in each["tensors"]} & SMALLEST_SUBNORMALS.keys()
    if not types:
        return []
    Rounded.type_name = max(types, key=lambda name: REALS[name][0])
    Rounded.generator = np.random.default_rng(0)

    def disturb(array: Array, type_name: str) -> Array:
        return Rounded.disturb(array.astype(np.float64), REALS[type_name][0], 0)

    try:
        return [call(function, request, arrays, disturb) for _ in range(ROUNDED_RUNS)]
    except Exception:
        return []  # It works on plain arrays, so it has no use for these.


def answer(function: Callable[..., Any], request: Parameter, arrays: Lists) -> Lists:
    generator = np.random.default_rng(0)

    def perturb(array: Array, type_name: str) -> Array:
        wide = array.astype(np.float64)
        # Small values move as if they were larger, since kernels compute tanh and the like with an absolute error.
        reach = np.where((wide == 0) | ~np.isfinite(wide), 0, np.maximum(np.abs(wide), LEAST_REACH))
        step = generator.uniform(0.5, 1, wide.shape) * generator.choice([-1, 1], wide.shape)
        return wide + REALS[type_name][0] * reach * step

    values = call(function, request, arrays, lambda array, _: array.astype(np.float64))
    has_reals = any(tensor["type"] in REALS for each in request["inputs"] for tensor in each["tensors"])
    perturbed = [call(function, request, arrays, perturb) for _ in range(PERTURBATIONS)] if has_reals else [values]
    rounded = call_with_roundings(function, request, arrays)
    native = []
    magnitudes = values
    if request["may_overflow"] and has_reals:
        try:
            magnitudes = call(function, request, arrays, lambda array, _: np.abs(array.astype(np.float64)))
            native.append(call(function, request, arrays, lambda array, _: array.copy()))
        except (TypeError, ValueError, RuntimeError):
            native = []  # Some libraries have no half precision.

    def estimates(index: int, member: int) -> Array:
        value = values[index][member]
        type_name = request["results"][index]["tensors"][member]["type"]
        error = bound(
            value, type_name, *([each[index][member] for each in runs] for runs in (perturbed, rounded, native))
        )
        magnitude = np.abs(magnitudes[index][member])
        if type_name in REALS and magnitude.shape == value.shape:
            # Terms that cancel here may overflow first when they are summed in another order.
            overflows = np.isfinite(value) & np.isfinite(magnitude) & (magnitude > REALS[type_name][2])
            error = np.where(overflows, np.inf, error)
        return np.stack([value if type_name in REALS else np.trunc(value), error], axis=-1)

    return [[estimates(index, member) for member in range(len(members))] for index, members in enumerate(values)]


def answer_msopst(function: Callable[..., Any], request: Parameter, arrays: Lists) -> Lists:
    """Every input and output is a dictionary, those of a list are numbered, and the results come as one list."""
    tensors: dict[str, Any] = {}
    blanks = [[np.zeros(tensor["shape"]) for tensor in result["tensors"]] for result in request["results"]]
    for parameter, members in zip(request["inputs"] + request["results"], arrays + blanks):
        for number, (tensor, array) in enumerate(zip(parameter["tensors"], members)):
            name = parameter["name"] + (str(number) if parameter["is_list"] else "")
            tensors.setdefault(name, {"value": array.copy(), "shape": tensor["shape"], "dtype": tensor["type"]})
        if not members:
            tensors.setdefault(parameter["name"], None)
    returned = bind(function, tensors, {name: decode(value) for name, value in request["attributes"].items()})
    values = list(returned) if isinstance(returned, (list, tuple)) else [] if returned is None else [returned]
    if len(values) != sum(map(len, blanks)):
        raise MisfitError(f"it returns {len(values)} arrays, but the case has {sum(map(len, blanks))} outputs")
    exact = (np.stack([np.asarray(value, np.float64), np.zeros(np.shape(value))], axis=-1) for value in values)
    return [[next(exact) for _ in members] for members in blanks]


def explain(error: BaseException) -> str:
    if isinstance(error, MisfitError):
        return str(error)
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename != __file__]
    lines = traceback.format_list([each for each in frames if not each.filename.startswith("<frozen")])
    return "it raises an exception:\n" + "".join(lines + traceback.format_exception_only(type(error), error)).rstrip()


def serve(stream: BufferedIOBase, file: Path, name: str) -> None:
    def send(message: Parameter, lists: Lists) -> None:
        stream.write(json.dumps(message, ensure_ascii=False).encode(errors="replace") + b"\n")
        for members in lists:
            for member in members:
                stream.write(member.tobytes())
        stream.flush()

    try:
        function = load_function(file, name)
    except (Exception, SystemExit) as error:
        return send({"error": explain(error)}, [])
    send({}, [])
    for line in stream:
        request = json.loads(line)
        arrays = [[read_array(stream, tensor) for tensor in each["tensors"]] for each in request["inputs"]]
        try:
            lists = (answer_msopst if request["is_msopst"] else answer)(function, request, arrays)
        except (Exception, SystemExit) as error:
            send({"error": explain(error)}, [])
        else:
            send({"shapes": [[member.shape[:-1] for member in members] for members in lists]}, lists)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    serve(socket.socket(fileno=CHANNEL).makefile("rwb"), Path(sys.argv[1]), sys.argv[2])
