"""Run workers with restricted access to files, network and resources."""
