function joined = octave_port_join_forms(factory, original, perturbed)
  % OCTAVE_PORT_JOIN_FORMS  Return the anonymous function that calls ORIGINAL or PERTURBED.
  joined = factory({original, perturbed});
end
