function [result, is_done] = octave_port_perturb_large(result)
  % OCTAVE_PORT_PERTURB_LARGE  Perturb the RESULT of an elementwise operation, if it is large.
  is_done = octave_port_is_large(result);
  if is_done
    result = octave_port_scale_entries(result);
  end
end
