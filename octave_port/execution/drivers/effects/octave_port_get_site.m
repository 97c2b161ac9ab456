function site = octave_port_get_site()
  % OCTAVE_PORT_GET_SITE  Return the number that locates the running statement, or 0 before the
  %   first.
  global octave_port_site
  site = octave_port_site;
end
