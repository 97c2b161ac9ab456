"""The data of figures, from Octave's plotting calls and from Matplotlib."""
