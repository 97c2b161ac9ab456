function name = octave_port_write_launcher(code)
  % OCTAVE_PORT_WRITE_LAUNCHER  Return the NAME of a new script with CODE, for `source` to run.
  %   It is in the job's own directory, from which the private functions are visible.
  global octave_port_run
  name = [octave_port_run.context.job_directory '/octave_port_launcher_' hash('md5', code) '.m'];
  file = builtin('fopen', name, 'w');
  fwrite(file, code);
  fclose(file);
end
