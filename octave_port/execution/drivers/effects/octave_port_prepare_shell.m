function command = octave_port_prepare_shell(command)
  % OCTAVE_PORT_PREPARE_SHELL  Stage the files that the shell COMMAND names, and log it.
  %   The commands with which Octave's library formats help or copies a file are not logged.
  %   The result has an empty standard input, since the session's own commands arrive there.
  global octave_port_run octave_port_site
  callers = {dbstack().name};
  if isempty(octave_port_run) || ~ischar(command) || any(strcmp(callers, '__makeinfo__'))
    return
  end
  octave_port_run.shell_site = octave_port_site;
  if ~any(ismember(callers, {'copyfile', 'movefile', 'tar', 'unpack', 'zip'}))
    octave_port_log_event('shell', command);
    context = octave_port_run.context;
    directory = [context.drive pwd()(numel(context.root) + 1:end)];
    for word = ostrsplit(command, " \t\n\"';|&<>()=", true)
      [info, status] = builtin('stat', [directory '/' word{1}]);
      if status == 0 && S_ISREG(info.mode)
        octave_port_stage('bytes', word{1});
      elseif any(word{1} == '*') || strcmp(word{1}, 'ls')
        octave_port_stage('pattern', merge(any(word{1} == '*'), word{1}, '*'));
      end
    end
    command = [merge(isunix(), "exec </dev/null\n", '') command];
  end
end
