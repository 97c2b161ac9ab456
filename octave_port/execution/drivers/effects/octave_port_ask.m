function answer = octave_port_ask(prompt, is_pause = false)
  % OCTAVE_PORT_ASK  Print PROMPT with the next answer, as a terminal shows them, and return it.
  %   With no answer left, end the run. If IS_PAUSE, it needs no answer, and takes only a blank one.
  global octave_port_run octave_port_site octave_port_printing_site
  octave_port_end_segment(false);
  octave_port_printing_site = octave_port_site;
  puts(prompt);
  has_answer = octave_port_run.answer_count < numel(octave_port_run.answers);
  if has_answer && is_pause
    has_answer = all(isspace(octave_port_run.answers{octave_port_run.answer_count + 1}));
  end
  answer = '';
  if has_answer
    answer = octave_port_run.answers{++octave_port_run.answer_count};
  end
  puts([answer "\n"]);
  octave_port_end_segment(true);
  if ~has_answer && ~is_pause
    octave_port_halt('octave_port:input', 'it waits for input from the keyboard');
  end
  octave_port_log_event('figure', 'pause');
end
