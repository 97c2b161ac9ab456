"""What Octave's library functions require of their arguments."""

from octave_port.generation.inference.evidence.model import Trait

_EVERY_INDEX = range(8)
# Function names, the indices of the arguments, and the traits of those arguments.
_RULES: list[tuple[str, range | tuple[int, ...], tuple[Trait, ...]]] = [
    (
        "zeros ones eye rand randn cell nan NaN inf Inf true false speye magic hilb randperm "
        "blanks pascal primes",
        _EVERY_INDEX,
        (Trait.COUNT,),
    ),
    ("repmat reshape randi", range(1, 8), (Trait.COUNT,)),
    ("linspace logspace polyfit", (2,), (Trait.COUNT,)),
    ("linspace logspace", (0, 1), (Trait.SCALAR,)),
    ("factorial factor nchoosek", (0, 1), (Trait.COUNT,)),
    ("isprime gcd lcm dec2bin dec2hex dec2base int2str idivide", (0, 1), (Trait.INTEGER,)),
    ("circshift bitshift bitget bitset", (1,), (Trait.INTEGER, Trait.SCALAR)),
    ("bitand bitor bitxor", (0, 1), (Trait.BITS,)),
    ("bitshift bitget bitset", (0,), (Trait.BITS,)),
    ("sum mean prod cumsum cumprod any all size median sort", (1,), (Trait.DIMENSION,)),
    ("max min dot std var", (2,), (Trait.DIMENSION,)),
    ("sparse", (0, 1), (Trait.LABELS,)),
    ("accumarray", (0,), (Trait.LABELS,)),
    ("length numel", (0,), (Trait.VECTOR,)),
    ("isvector polyval polyder roots toeplitz vander", (0,), (Trait.VECTOR,)),
    ("polyfit conv deconv interp1 spline pchip trapz filter meshgrid", (0, 1), (Trait.VECTOR,)),
    ("interp1 spline pchip lookup", (0,), (Trait.SORTED,)),
    ("diff", (0,), (Trait.DIFFERENCED,)),
    ("isempty", (0,), (Trait.MAY_BE_EMPTY,)),
    ("log log2 log10 gammaln", (0,), (Trait.POSITIVE,)),
    ("isrow", (0,), (Trait.ROW,)),
    ("iscolumn", (0,), (Trait.COLUMN,)),
    ("isscalar", (0,), (Trait.SCALAR,)),
    ("dot cross kron", (0, 1), (Trait.ARRAY,)),
    (
        "sum mean prod cumsum cumprod any all median mode sort std var max min norm diff find fft "
        "ifft unique size rows reshape fliplr flipud flip circshift diag nnz transpose",
        (0,),
        (Trait.ARRAY,),
    ),
    (
        "qr svd pinv rank null orth triu tril columns cov fft2 conv2 rot90 sortrows rref",
        (0,),
        (Trait.MATRIX,),
    ),
    ("det eig expm logm sqrtm trace lu schur hess issquare", (0,), (Trait.SQUARE,)),
    ("inv", (0,), (Trait.SQUARE, Trait.INVERTED)),
    ("issymmetric", (0,), (Trait.SYMMETRIC,)),
    ("chol cholinv", (0,), (Trait.SPD,)),
    ("real imag conj angle", (0,), (Trait.COMPLEX,)),
    ("islogical xor", (0, 1), (Trait.LOGICAL,)),
    ("im2double rgb2gray", (0,), (Trait.IMAGE,)),
    (
        "upper lower toupper tolower strtrim strsplit strtok strrep strfind regexp regexpi "
        "regexprep deblank isspace isletter isalpha isupper islower isdigit isstrprop ischar "
        "str2num str2double bin2dec hex2dec strcat sscanf strjust",
        (0,),
        (Trait.TEXT,),
    ),
    ("iscell iscellstr cell2mat strjoin", (0,), (Trait.CELL,)),
    ("cellfun", (1,), (Trait.CELL,)),
    ("isstruct fieldnames isfield", (0,), (Trait.STRUCT,)),
    ("is_function_handle func2str", (0,), (Trait.HANDLE,)),
    ("ode23 ode45 ode15s ode23s", (1,), (Trait.INTERVAL,)),
    ("ode23 ode45 ode15s ode23s", (2,), (Trait.COLUMN,)),
]
TRAITS_BY_ARGUMENT: dict[tuple[str, int], set[Trait]] = {}
for _names, _indices, _traits in _RULES:
    for _name in _names.split():
        for _index in _indices:
            TRAITS_BY_ARGUMENT.setdefault((_name, _index), set()).update(_traits)

# Functions whose result has the shape of their arguments.
ELEMENTWISE_FUNCTIONS = {
    *("abs", "acos", "acosd", "acosh", "asin", "asind", "asinh", "atan", "atan2", "atand", "atanh"),
    *("bsxfun", "ceil", "cos", "cosd", "cosh", "deg2rad", "double", "exp", "fix", "floor", "full"),
    *("gamma", "gammaln", "hypot", "isinf", "isnan", "log", "log10", "log1p", "log2", "lower"),
    *("mod", "rad2deg", "rem", "round", "sign", "sin", "sind", "sinh", "sqrt", "strtrim", "tan"),
    *("tand", "tanh", "upper"),
}
ROUNDING_FUNCTIONS = {"ceil", "fix", "floor", "round"}
# With one argument, these work along the first dimension whose length is not 1.
REDUCTIONS = {
    *("all", "any", "cumprod", "cumsum", "diff", "fft", "max", "mean", "median", "min", "mode"),
    *("prod", "sort", "std", "sum", "var"),
}
STRING_COMPARISONS = {"isequal", "ismember", "strcmp", "strcmpi", "strncmp", "strncmpi"}
# Functions whose result is a size or an index.
INDEX_FUNCTIONS = {"columns", "find", "length", "numel", "randperm", "rows", "size", "sub2ind"}
# Functions that give complex results for real arguments by design.
COMPLEX_FUNCTIONS = {"complex", "eig", "fft", "fft2", "ifft", "ifft2", "imag", "roots"}
