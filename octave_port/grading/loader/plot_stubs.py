"""Replace Python's plotting packages with objects that accept any use and draw nothing.

A stub does not know what the real call would return. Where Python needs a number, a length or a
truth value from one, it answers from the variant that `select_variant` chose. The grader runs both
variants, and accepts no output that differs between them.
"""

import ast
import builtins
import dis
import importlib
import importlib.util
import operator
import sys
import types
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

PLOTTING_PACKAGES = {
    *("IPython", "altair", "bokeh", "holoviews", "livelossplot", "matplotlib", "mayavi"),
    *("mpl_toolkits", "plotly", "plotnine", "pylab", "seaborn"),
}
PANDAS_PLOT_METHODS = {"boxplot", "hist", "plot", "plotting"}
# For each variant: a stub's truth value, length and numeric value.
_VARIANTS = ((True, 1, 1.0), (False, 2, 37.5))
_LIMIT_GETTERS = {f"{prefix}{axis}lim" for prefix in ("", "get_") for axis in "xyz"}
# NumPy has these too, but pylab keeps the built-ins.
_PYLAB_BUILTINS = {"abs", "bool", "bytes", "max", "min", "pow", "round"}
# For `from seaborn import *`. The package need not be installed.
_SEABORN_NAMES = """axes_style barplot boxplot catplot color_palette countplot despine displot
distplot heatmap histplot jointplot kdeplot lineplot lmplot pairplot regplot relplot residplot
scatterplot set_context set_palette set_style set_theme violinplot"""
_BINARY_OPERATORS = "add sub mul matmul truediv floordiv mod pow and or xor lshift rshift"
_OTHER_OPERATORS = "neg pos abs invert round floor ceil lt le gt ge eq ne getitem setitem delitem"


class PlotStub:
    """A plotting module, function or return value. Arithmetic on it gives another stub."""

    _variant: ClassVar[tuple[bool, int, float]] = _VARIANTS[0]

    def __init__(self, stub_name: Any = "", *arguments: Any, **options: Any) -> None:
        self._stub_name = stub_name if isinstance(stub_name, str) else ""

    def __getattr__(self, name: str) -> Any:
        if name == "_stub_name":
            return ""
        if name == "__all__":
            return _list_public_names(self._stub_name)
        if name.startswith("__"):
            raise AttributeError(name)
        if name == "np":
            return np
        return build_pylab() if name == "pylab" else PlotStub(f"{self._stub_name}.{name}")

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if len(arguments) == 1 and isinstance(arguments[0], types.FunctionType):
            return arguments[0]  # a decorator, such as `plt.style.context(...)`
        owner, _, name = self._stub_name.rpartition(".")
        if name == "subplots" and owner.endswith("pyplot"):
            return PlotStub(), _build_axes(*arguments, **options)
        if name == "subplots" and arguments:
            return _build_axes(*arguments, **options)  # a figure's method returns no figure
        # A colormap is an attribute of `cm` or, with no name, what `get_cmap` returned.
        is_colormap = owner.endswith(".cm") or not name
        if is_colormap and arguments and isinstance(arguments[0], np.ndarray | list | range):
            return np.full((*np.shape(arguments[0]), 4), float(self))
        if name in _LIMIT_GETTERS:
            return PlotStub(), PlotStub()
        return True if name == "fignum_exists" else PlotStub()

    def __iter__(self) -> Iterator[Any]:
        length = _count_unpack_targets(sys._getframe(1)) or len(self)
        return iter([PlotStub() for _ in range(length)])

    def __bool__(self) -> bool:
        return self._variant[0]

    def __contains__(self, item: object) -> bool:
        return bool(self)

    __instancecheck__ = __contains__

    def __len__(self) -> int:
        return self._variant[1]

    __index__ = __len__

    def __float__(self) -> float:
        return self._variant[2]

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.full(len(self), float(self), dtype)

    def __array_ufunc__(self, *arguments: Any, out: Any = (), **options: Any) -> Any:
        for array in out:
            array[...] = float(self)
        return PlotStub()

    def __format__(self, specification: str) -> str:
        return str(float(self))

    def __repr__(self) -> str:
        return format(self)

    def __exit__(self, *error: object) -> None:
        return None

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return (PlotStub,)


def _return_stub(*arguments: Any, **options: Any) -> PlotStub:
    return PlotStub()


for _name in [
    *(prefix + name for name in _BINARY_OPERATORS.split() for prefix in ("", "r")),
    *_OTHER_OPERATORS.split(),
    *("array_function", "enter"),
]:
    setattr(PlotStub, f"__{_name}__", _return_stub)


def select_variant(index: int) -> None:
    """Make every stub use the truth value, length and number of variant `index`: 0 or 1."""
    PlotStub._variant = _VARIANTS[index]


class _AxesArray(np.ndarray[Any, Any]):
    """The axes from `subplots`. Loops over it repeat as often as with matplotlib."""

    def __getitem__(self, key: Any) -> Any:
        try:
            return super().__getitem__(key)
        except IndexError:
            return PlotStub()  # a grid sized for the course's data, not for this case

    def __iter__(self) -> Iterator[Any]:
        axes = np.atleast_1d(self)
        return map(axes.__getitem__, range(len(axes)))

    def __getattr__(self, name: str) -> Any:
        return getattr(PlotStub(), name)

    fill: Any = _return_stub  # a method of both an array and a single Axes

    @property
    def flat(self) -> Any:
        return self.ravel()


def is_plot_stub(value: object) -> bool:
    return isinstance(value, PlotStub | _AxesArray)


def _build_axes(nrows: Any = 1, ncols: Any = 1, *_: Any, squeeze: Any = True, **__: Any) -> Any:
    """Return the axes that `subplots` would for these arguments, as stubs."""
    axes = np.empty((operator.index(nrows), operator.index(ncols)), object).view(_AxesArray)
    for index in np.ndindex(axes.shape):
        axes[index] = PlotStub()
    return axes.squeeze() if squeeze else axes


def _count_unpack_targets(frame: types.FrameType) -> int:
    """Return how many values the assignment that `frame` is executing needs, or else 0."""
    return _map_unpack_counts(frame.f_code).get(frame.f_lasti, 0)


@cache
def _map_unpack_counts(code: types.CodeType) -> dict[int, int]:
    """UNPACK_EX holds the target counts before and after the starred one in separate bytes."""
    return {
        instruction.offset: sum(divmod(instruction.arg or 0, 256))
        for instruction in dis.get_instructions(code)
        if instruction.opname in ("UNPACK_SEQUENCE", "UNPACK_EX")
    }


@cache
def _list_public_names(module_name: str) -> list[str]:
    """Read the names for `from module_name import *` from its source, which is slow to import."""
    if module_name == "seaborn":
        return _SEABORN_NAMES.split()
    package, *submodules = module_name.split(".")
    spec = importlib.util.find_spec(package)
    directories = spec.submodule_search_locations if spec else None
    stems = [Path(directory, *submodules) for directory in directories or ()]
    paths = [path for stem in stems for path in (stem / "__init__.py", stem.with_suffix(".py"))]
    if not (path := next(filter(Path.is_file, paths), None)):
        raise ModuleNotFoundError(f"No module named {module_name!r}")
    names = []
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.append(node.name)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names += [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    hidden_names = {*sys.stdlib_module_names, *vars(builtins)}
    return [name for name in names if name[0].isalpha() and name not in hidden_names]


@cache
def build_pylab() -> types.ModuleType:
    """Return pyplot's names as stubs, overridden by NumPy's as in `matplotlib.pylab`."""
    pylab, pyplot = types.ModuleType("pylab"), PlotStub("matplotlib.pyplot")
    names = {name: getattr(pyplot, name) for name in pyplot.__all__}
    names |= {"mpl": PlotStub("matplotlib"), "plt": pyplot}
    for module_name in ("numpy", "numpy.fft", "numpy.random", "numpy.linalg"):
        module = importlib.import_module(module_name)
        public_names = vars(module).keys() & module.__all__
        names |= {name: vars(module)[name] for name in public_names - _PYLAB_BUILTINS}
    vars(pylab).update(names, __getattr__=lambda name: getattr(pyplot, name))
    vars(pylab)["__all__"] = [name for name in names if name[0] != "_"]
    return pylab


def import_plotting_module(name: str, from_list: Any) -> Any:
    """Return what `__import__` would: the top-level package, unless `from_list` has names."""
    if name == "pylab" or (name == "matplotlib.pylab" and from_list):
        return build_pylab()
    return PlotStub(name if from_list else name.partition(".")[0])


def stub_pandas_plotting() -> None:
    """Replace the plotting methods and functions of the imported pandas with stubs."""
    pandas: Any = sys.modules["pandas"]
    for name in PANDAS_PLOT_METHODS - {"plotting"}:
        for table_type in (pandas.DataFrame, pandas.Series):
            setattr(table_type, name, PlotStub())
    for name in filter(str.islower, pandas.plotting.__all__):
        setattr(pandas.plotting, name, PlotStub())
