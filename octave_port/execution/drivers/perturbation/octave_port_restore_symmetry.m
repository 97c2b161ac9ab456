function moved = octave_port_restore_symmetry(moved, original)
  % OCTAVE_PORT_RESTORE_SYMMETRY  Make MOVED Hermitian if ORIGINAL is, since solvers test for that.
  if issquare(original) && ismatrix(original) && ~nnz(original ~= original') && ~isscalar(original)
    moved = moved / 2 + moved' / 2;
  end
end
