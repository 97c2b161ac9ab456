function [launcher, directory] = octave_port_find_script(name)
  % OCTAVE_PORT_FIND_SCRIPT  Return a file that `source` can run in place of the script NAME.
  %   LAUNCHER calls the marked copy, or is a plain copy if NAME was not known statically.
  %   DIRECTORY is that of NAME. Both are empty if there is no such file.
  global octave_port_run
  context = octave_port_run.context;
  launcher = directory = '';
  if numel(name) < 2 || ~strcmp(name(end - 1:end), '.m')
    name = [name merge(isfile([name '.m']) || ~isfile(name), '.m', '')];
  end
  octave_port_stage('lines', name);
  if isempty(copy = file_in_loadpath(name))
    return
  end
  copy = octave_port_isolate('read', {copy}, 1){1};
  octave_port_stage('lines', copy);
  directory = fileparts(copy);
  index = find(strcmp(copy(numel(context.root) + 1:end - 2), context.locations), 1);
  if isempty(index)
    octave_port_log_event('unmarked_script', name);
    code = octave_port_read_bytes(copy, Inf);
  else
    code = [context.linked_names{index} ';'];
  end
  launcher = octave_port_write_launcher(code);
end
