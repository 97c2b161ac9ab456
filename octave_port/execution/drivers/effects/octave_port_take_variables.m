function variables = octave_port_take_variables()
  % OCTAVE_PORT_TAKE_VARIABLES  Return the variables of the base workspace as a struct, and clear
  %   them.
  variables = struct();
  % Evaluating a call sets `ans`, so the names are passed in a variable.
  evalin('base', 'octave_port_names = builtin("who");');
  for name = evalin('base', 'octave_port_names')'
    variables.(name{1}) = evalin('base', name{1});
  end
  evalin('base', 'builtin("clear", "-variables");');
end
