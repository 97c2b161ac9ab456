function octave_port_mark_progress(number)
  % OCTAVE_PORT_MARK_PROGRESS  Mark the site NUMBER, and report it to the parent process.
  global octave_port_run
  octave_port_mark_site(number);
  if octave_port_run.progress >= 0
    fwrite(octave_port_run.progress, number, 'uint32', 0, 'ieee-le');
    fflush(octave_port_run.progress);
  end
end
