function index = octave_port_select_form()
  % OCTAVE_PORT_SELECT_FORM  Return 1 to call the original anonymous function, or else 2.
  global octave_port_call_countdown
  index = 2 - (--octave_port_call_countdown > 0 || octave_port_skip_call());
end
