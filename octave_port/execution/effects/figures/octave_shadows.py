"""Shadows of the graphics functions, which log each call and need no graphics toolkit."""

from functools import cache

from octave_port.execution.interception.plot_stubs import AMBIGUOUS_NAMES, PLOT_FUNCTIONS
from octave_port.execution.interception.shadows import Scope, Shadow, Shadows

# Octave statements before each case.
FIGURE_SETUP_CODE = "octave_port_call_figure();"
# `fplot` is sampled at this many points, between which a port's points are interpolated.
FUNCTION_SAMPLE_COUNT = 4001

_FURTHER_NAMES = """
allchild ancestor brighten camlookat camorbit camproj errordlg gcbf gcbo ginput gtext helpdlg
hggroup hgtransform lightangle loglogerr msgbox pause polaraxes rgbplot rlim rotate rticks
scatterhist semilogxerr semilogyerr streamribbon streamtube tetramesh thetaticks uibuttongroup
uicontextmenu uicontrol uimenu uipanel uiresume uitable warndlg whitebg zscale ztickangle"""
# With outputs, these compute and do not draw.
_COMPUTING_NAMES = """
cylinder ellipsoid freqz gplot hist isosurface peaks rose sombrero sphere surfnorm voronoi"""
COMPUTING_NAMES = tuple(_COMPUTING_NAMES.split())
_SAMPLE_FUNCTION = f"""
index = find(~cellfun('isnumeric', varargin), 1);
if ischar(varargin{{index}})
  text = varargin{{index}};
  is_name = isvarname(text) && ~strcmp(text, 'x');
  vectorized = ['@(x) ' regexprep(text, '\\.?([*/^])', '.$1')];
  varargin{{index}} = str2func(merge(is_name, text, vectorized));
end
varargin = octave_port_sample_function('$NAME', {FUNCTION_SAMPLE_COUNT}, index, varargin);
"""


@cache
def build_figure_shadows(variant: int) -> Shadows:
    """Return a shadow for each graphics function, with the invented values of `variant`: 0 or 1."""
    log_call = Shadow(
        f"varargout = octave_port_call_figure('$NAME', {variant}, nargout, varargin);"
    )
    shadows = dict.fromkeys([*PLOT_FUNCTIONS, *_FURTHER_NAMES.split()], log_call)
    raise_undefined = Shadow.raise_error("Octave:undefined-function", "'$NAME' undefined")
    for name in set(AMBIGUOUS_NAMES) - {"line"}:
        shadows[name] = raise_undefined.only_if("nargout && ~nargin", log_call)
    for name in COMPUTING_NAMES:
        shadows[name] = Shadow.forward().only_if("nargout", log_call)
    for name in ("fplot", "ezplot"):
        shadows[name] = log_call.prepend_code(_SAMPLE_FUNCTION)
    for name in ("stairs", "bar", "barh", "fplot"):
        shadows[name] = Shadow.forward().only_if("nargout > 1", shadows[name])
    for name in ("isaxes", "isfigure", "isgraphics", "ishandle", "ishghandle", "isvalid"):
        shadows[name] = Shadow.stub("isnumeric(varargin{1}) & true(size(varargin{1}))")
    shadows["delete"] = log_call.only_if("nargin && isnumeric(varargin{1})", Shadow.forward())
    # Octave has no `parula`, and scripts only pass its colours to `colormap`.
    shadows["parula"] = Shadow.stub("viridis(varargin{:})")
    # `rewrite_property_access` calls these in a script that does not name them.
    for name in ("get", "set"):
        shadows[name] = log_call.with_scope(Scope.UNLESS_DEFINED)
        shadows[f"{name}appdata"] = Shadow(log_call.body.replace("$NAME", name))
    return shadows
