function result = octave_port_snap_result(result, perturbed)
  % OCTAVE_PORT_SNAP_RESULT  Move each entry to a short number that is no farther than PERTURBED.
  %   Exact arithmetic would probably have given that number.
  if ~issparse(result)
    nearest = round(result * 640000) / 640000;
    result = merge(abs(nearest - result) <= abs(perturbed - result), nearest, result);
  end
end
