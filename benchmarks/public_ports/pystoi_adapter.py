"""Two functions of pystoi, with the signatures of their Octave originals."""

from typing import Any

import numpy as np
from pystoi.pystoi import stoi, utils


def estoi(x: Any, y: Any, sample_rate: int) -> Any:
    """Return the extended measure, which the port selects by a flag."""
    return stoi(x, y, sample_rate, extended=True)


def stdft(x: Any, frame_length: int, hop_length: float, fft_size: int) -> Any:
    """Return the two-sided spectra for an even `fft_size`; the port returns one side."""
    spectra = utils.stft(x, frame_length, fft_size, overlap=frame_length / hop_length)
    return np.hstack([spectra, spectra[:, -2:0:-1].conj()])
