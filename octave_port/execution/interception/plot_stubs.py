"""Stubs for the plotting functions of Octave and MATLAB, which need a screen or are missing.

A stub's return values are invented. They come in two variants, and the grader accepts no output
that differs between them.
"""

from functools import cache

from octave_port.execution.interception.shadows import Shadow, Shadows

# Every job stubs these. Only a submission gets stubs for the others.
_BASIC_NAMES = """axes axis bar box cla clf close colorbar colormap contour drawnow figure fill gca
gcf grid hold imagesc imshow legend line loglog mesh pie plot plot3 print quiver saveas scatter
scatter3 semilogx semilogy set shg stem subplot surf text title view xlabel xlim ylabel ylim
zlabel"""
_OTHER_NAMES = """
addpoints alpha animatedline annotation area bar3 bar3h barh binscatter boxchart boxplot
bubblechart camlight campos camroll camtarget camup camva camzoom clabel clearpoints colororder
comet comet3 compass contour3 contourf copyobj daspect datacursormode datetick errorbar
exportgraphics ezcontour ezcontourf ezmesh ezmeshc ezplot ezplot3 ezpolar ezsurf ezsurfc
fcontour feather fill3 fimplicit findall findobj fmesh fontsize fplot fplot3 fsurf gco getframe
gobjects graphics_toolkit groot gscatter heatmap hidden histfit histogram histogram2 image
ishold light lighting linkaxes linkprop lsline material meshc meshz movegui movie newplot
nexttile orient pan pareto patch pbaspect pcolor pie3 plotmatrix plotyy polar polarplot quiver3
rectangle refcurve refline refresh refreshdata ribbon rotate3d savefig sgtitle shading slice spy
stackedplot stairs stem3 streamline subtitle suptitle surface surfc surfl tiledlayout trimesh
triplot trisurf uistack uiwait waitbar waitfor waitforbuttonpress waterfall xline xscale
xtickangle xtickformat xticklabels yline yscale ytickangle ytickformat yticklabels yyaxis zoom
zticklabels"""
BASIC_PLOT_FUNCTIONS = tuple(_BASIC_NAMES.split())
# The return value of each stub, before it is multiplied by its variant's factor.
_RETURN_VALUES = {
    **dict.fromkeys([*BASIC_PLOT_FUNCTIONS, *_OTHER_NAMES.split()], "1"),
    **dict.fromkeys(["caxis", "clim", "xlim", "ylim", "zlim"], "[1, 2]"),
    **dict.fromkeys(["axis", "get", "xticks", "yticks", "zticks"], "[1, 2, 3, 4]"),
    "parula": "ones([varargin{:}, 256](1), 3)",
}
PLOT_FUNCTIONS = frozenset(_RETURN_VALUES)
# Read with no arguments, one of these is a variable that the student did not set.
AMBIGUOUS_NAMES = ("alpha", "area", "bar", "box", "image", "line", "mesh", "slice", "text", "title")
_VARIANT_FACTORS = (1, 37)
_INVARIANT_STUBS = {
    # No one closes a figure during grading.
    **dict.fromkeys(["isgraphics", "ishandle", "ishghandle", "isvalid"], Shadow.stub("true")),
    "delete": Shadow("builtin('delete', varargin{:});").only_if("ischar(varargin{1})"),
}
# With outputs, these compute and do not draw. They need Octave's plot directory on the path.
COMPUTING_STUBS: Shadows = dict.fromkeys(["hist", "rose"], Shadow.forward().only_if("nargout"))


@cache
def build_plot_stubs(variant: int) -> Shadows:
    """Return a stub for each plotting function, with the return values of `variant`: 0 or 1."""
    factor = _VARIANT_FACTORS[variant]
    stubs = {
        name: Shadow.stub_each_output(f"{factor} * {value}")
        for name, value in _RETURN_VALUES.items()
    }
    raise_undefined = Shadow.raise_error("Octave:undefined-function", "'$NAME' undefined")
    for name in AMBIGUOUS_NAMES:
        stubs[name] = raise_undefined.only_if("nargout && ~nargin", stubs[name])
    return stubs | _INVARIANT_STUBS
