function seconds = octave_port_read_clock(is_visible)
  % OCTAVE_PORT_READ_CLOCK  Advance the invented clock, and return the seconds since the run began.
  %   IS_VISIBLE says whether the script gets to see the reading. The steps of the two variants
  %   differ in size, and are in opposite order, so that no ratio or comparison of times agrees.
  %   A step is below 1 s, so the body of `while toc < 1` runs in both.
  global octave_port_run
  GOLDEN_RATIO = 1.618033988749895;
  fraction = mod(++octave_port_run.clock_read_count * GOLDEN_RATIO, 1);
  steps = [0.0101 + 0.01 * fraction, 0.9497 - 0.3 * fraction];
  seconds = octave_port_run.elapsed_seconds += steps(octave_port_run.variant + 1);
  octave_port_run.has_read_clock |= is_visible;
end
