function octave_port_mark_silent_site(number)
  % OCTAVE_PORT_MARK_SILENT_SITE  Like octave_port_mark_site, for a statement that prints nothing.
  %   It takes half the time, because it leaves the output to the last statement that may print.
  global octave_port_site octave_port_script_site
  if number > 0
    octave_port_script_site = 67108864 * number;
    octave_port_site = octave_port_script_site + number;
  else
    octave_port_site = octave_port_script_site - number;
  end
end
