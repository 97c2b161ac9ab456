function values = octave_port_swap_globals(values)
  % OCTAVE_PORT_SWAP_GLOBALS  Return the drivers' global variables as a struct, or set them from
  %   one.
  if nargin
    for [value, name] = values
      eval(['global ' name '; ' name ' = value;']);
    end
  else
    values = struct();
    for name = who('global', 'octave_port_*')'
      eval(['global ' name{1} '; values.(name{1}) = ' name{1} ';']);
    end
  end
end
