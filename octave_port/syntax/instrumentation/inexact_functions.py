"""The error model of each inexact built-in, by which a perturbed run moves its values.

The result of a function that is not listed moves when it is next the operand of one that is.
"""

_NAMES_BY_MODEL = {
    # Entry by entry, and exact if the operands and the result are short.
    "algebraic": "sqrt realsqrt cbrt nthroot hypot mod rem log2 log10 sind cosd tand",
    # The same, but it can overflow and underflow.
    "power": "power realpow pow2 factorial gamma",
    # Entry by entry, and exact only at 0 and 1.
    "transcendental": (
        "log reallog log1p expm1 sin cos tan sec csc cot asin acos atan atan2 asind acosd atand "
        "atan2d tanh coth asinh acosh atanh angle arg erf sinc gammaln lgamma deg2rad rad2deg"
    ),
    # The same, but it can overflow and underflow.
    "exponential": "exp sinh cosh sech erfc",
    # As "transcendental", but a truncated series or iteration, which has a larger error.
    "series": (
        "airy besselh besseli besselj besselk bessely beta betainc betaincinv betaln cosint "
        "ellipj ellipke erfcinv erfcx erfinv expint gammainc gammaincinv psi sinint"
    ),
    # Each result depends on many entries, and is exact if all of those and itself are short.
    "reduction": (
        "sum cumsum sumsq mean meansq var std cov corr corrcoef center zscore normalize moment "
        "skewness kurtosis norm vecnorm dot cross kron trace diff gradient del2 trapz cumtrapz "
        "conv conv2 convn deconv filter filter2 polyval poly polyder polyint plus minus times "
        "rdivide mtimes"
    ),
    # The same, but it can underflow.
    "product": "prod cumprod",
    # Backward stable: the error of each entry of an argument is relative to the largest.
    "normwise": (
        "inv inverse det mldivide mrdivide linsolve lscov lsqnonneg chol cholinv lu qr eig svd "
        "schur hess cond rcond polyfit sylvester fft ifft fft2 ifft2 fftn ifftn "
        "fftconv fftfilt"
    ),
    # The same, but the error preserves the rank, on which the result depends.
    "rank": "rank pinv null orth",
    # As "normwise", but zeros at either end stay: they set the degree and the roots at 0.
    "polynomial": "roots",
    "matrix_series": "expm logm sqrtm",
    # Only the results move, relative to the largest: the arguments must keep their order.
    "grid": "linspace interp1 interp2 spline pchip ppval hamming hanning blackman",
}
ERROR_MODELS = {name: model for model, names in _NAMES_BY_MODEL.items() for name in names.split()}
