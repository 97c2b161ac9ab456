function is_changed = octave_port_is_changed(original)
  % OCTAVE_PORT_IS_CHANGED  Return whether the run wrote or removed ORIGINAL or a directory above
  %   it.
  %   The user's file of that absolute name is then no input, and must not be staged again.
  global octave_port_changes
  is_changed = false;
  if isstruct(octave_port_changes)
    for last = [find(original == '/') - 1, numel(original)]
      is_changed = is_changed || isfield(octave_port_changes, original(1:last));
    end
  end
end
