function names = octave_port_list_files(directory)
  % OCTAVE_PORT_LIST_FILES  Return the regular files at any depth of DIRECTORY. No link is followed.
  names = {};
  for entry = builtin('readdir', directory)'
    if ~any(strcmp(entry{1}, {'.', '..'}))
      name = [directory '/' entry{1}];
      mode = builtin('lstat', name).mode;
      if S_ISDIR(mode)
        names = [names, octave_port_list_files(name)];
      elseif S_ISREG(mode)
        names{end + 1} = name;
      end
    end
  end
end
