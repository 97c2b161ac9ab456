function octave_port_resume_site(site)
  % OCTAVE_PORT_RESUME_SITE  Return to a SITE from octave_port_get_site, after a function's effect.
  global octave_port_output octave_port_offset octave_port_site octave_port_printing_site
  if ftell(octave_port_output) ~= octave_port_offset
    octave_port_end_segment(false);
  end
  octave_port_site = octave_port_printing_site = site;
end
