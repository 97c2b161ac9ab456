"""Cases with the reference's outcomes, stored so that a check needs no Octave."""
