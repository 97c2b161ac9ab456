function octave_port_count_factorization(matrix)
  % OCTAVE_PORT_COUNT_FACTORIZATION  Add the work of factorising MATRIX, which grows as its cube.
  %   It is the same if it is skipped, so it is stored as skipped work, of which a hundredth counts.
  global octave_port_sampling
  if ~issparse(matrix)
    octave_port_sampling.totals(3) += numel(matrix) * min(size(matrix)) / 300;
  end
end
