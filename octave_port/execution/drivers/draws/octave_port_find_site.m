function site = octave_port_find_site(file_names)
  % OCTAVE_PORT_FIND_SITE  Return a number for the innermost running line of one of FILE_NAMES.
  %   It is LINE * numel(FILE_NAMES) + INDEX, with INDEX counted from 0, or 0 if none is running.
  site = 0;
  for frame = dbstack()'
    index = find(strcmp(regexp(frame.file, '(?<=private[\\/])[^\\/]*$', 'match', 'once'), file_names));
    if index && frame.line > 0
      site = frame.line * numel(file_names) + index - 1;
      return
    end
  end
end
