function octave_port_restore_session(session)
  % OCTAVE_PORT_RESTORE_SESSION  Return to the SESSION from octave_port_save_session.
  %   The caller restores the working directory.
  for name = who('global')'
    if ~strncmp(name{1}, 'octave_port_', 12)
      clear('-global', name{1});
    end
  end
  for [value, name] = session.variables
    assignin('base', name, value);
  end
  format(session.format{:});
  for index = 1:numel(session.settings)
    builtin(session.setting_names{index}, session.settings{index});
  end
  for index = 1:numel(session.generator_names)
    builtin(session.generator_names{index}, 'state', session.generator_states{index});
  end
  spparms(session.sparse_parameters);
  warning('on', 'all');
  warning(session.warnings);
  if ~strcmp(builtin('path'), session.path)
    builtin('path', session.path);
  end
  setenv('TMPDIR', session.temporary_directory);
end
