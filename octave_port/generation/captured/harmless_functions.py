"""The library functions that a script may call where there is no sandbox.

None of them starts a program, uses the network, changes a file, or runs text as code.
"""

from octave_port.generation.inference.evidence.examples import PURE_FUNCTIONS

_NAMES = """
all and angle any bitand bitor bitshift bitxor blanks cell2mat char chol circshift class clc clear
clearvars clock columns compan cond conj conv conv2 corr corrcoef cot cov cputime cross csc
ctranspose cummax cummin cumprod cumtrapz dec2bin deconv det diff disp display eig eq erf erfc error
etime exist expm factor factorial fclose fflush fft fft2 fftshift fieldnames filter find flip fliplr
flipud format fprintf gcd ge gt hankel histc ifft ifft2 imag ind2sub int2str int64 interp1 interp2
intersect intmax intmin isa iscell ischar iscolumn isempty isequal isfield isfinite islogical
ismatrix ismember isnumeric isprime isreal isrow isscalar issparse isstruct isvector lcm le logm lt
lu mat2str median mfilename minus mode more mtimes nargin narginchk nargout nchoosek ndgrid ndims ne
nnz not nthroot null num2cell num2str optimget optimset or orth pchip permute pinv plus poly polyder
polyfit polyint polyval power ppval primes printf puts qr rank rcond real realmax realmin rmfield
rng roots rot90 rows rref sec setdiff sortrows spdiags speye spline sprintf sqrtm squeeze std
stderr stdout str2double strcat strcmp strcmpi strfind strjoin strncmp strrep strsplit sub2ind
sumsq svd tic times toc trace transpose trapz uint64 union unique vander var warning xor
csvread dlmread input menu pause
"""
HARMLESS_FUNCTIONS = frozenset({*PURE_FUNCTIONS, *_NAMES.split()} - {"bsxfun"})
# These are harmless if their first argument is a handle, and not text.
HANDLE_FUNCTIONS = frozenset(
    {"arrayfun", "bsxfun", "cellfun", "feval", "fminbnd", "fminsearch", "fminunc", "fsolve"}
    | {"fzero", "integral", "ode23", "ode45", "quad", "quadgk"}
)
