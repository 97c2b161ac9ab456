function octave_port_pace_loop(loop_id, iteration)
  % OCTAVE_PORT_PACE_LOOP  Suspend the noise for some iterations of a loop that has a condition.
  %   A loop that waits for convergence to the last digit could not end otherwise. The noise is off
  %   in iterations 64 to 127, 256 to 511, and so on. ITERATION is 0 after the loop.
  %   A perturbed value can also miss the loop's exit for good, so the iterations have a limit.
  global octave_port_amplitude octave_port_suspension octave_port_is_snapping
  global octave_port_max_iterations
  if iteration > octave_port_max_iterations
    error('octave_port:iteration-limit', 'A perturbed loop reached iteration %d.', iteration);
  end
  is_suspended = iteration >= 64 && rem(floor(log2(iteration)), 2) == 0 && ~octave_port_is_snapping;
  if is_suspended && isempty(octave_port_suspension)
    octave_port_suspension = [loop_id, octave_port_amplitude];
    octave_port_amplitude = 0;
  elseif ~is_suspended && ~isempty(octave_port_suspension) && octave_port_suspension(1) == loop_id
    octave_port_amplitude = octave_port_suspension(2);
    octave_port_suspension = [];
  end
end
