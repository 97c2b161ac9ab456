function octave_port_mark_site(number)
  % OCTAVE_PORT_MARK_SITE  Make the statement with this site NUMBER the source of later effects.
  %   NUMBER is positive in the script itself, and negative in the code that it calls. The current
  %   site is 2^26 times the script's latest number, plus the statement's own. locator.py decodes
  %   it.
  global octave_port_output octave_port_offset octave_port_site octave_port_script_site ...
    octave_port_printing_site
  if ftell(octave_port_output) ~= octave_port_offset
    octave_port_end_segment(false);
  end
  if number > 0
    octave_port_script_site = 67108864 * number;
    octave_port_site = octave_port_script_site + number;
  else
    octave_port_site = octave_port_script_site - number;
  end
  octave_port_printing_site = octave_port_site;
end
