function octave_port_begin_run(settings)
  % OCTAVE_PORT_BEGIN_RUN  Start to capture the effects of one case, until octave_port_end_run.
  %   SETTINGS has the fields that wrapper.py sets. The state is in global variables, which the
  %   shadow of `clear` preserves.
  global octave_port_run octave_port_output octave_port_offset octave_port_site ...
    octave_port_script_site octave_port_segment_ends octave_port_segment_sites ...
    octave_port_segment_count octave_port_events octave_port_event_count octave_port_event_bytes ...
    octave_port_changes octave_port_printing_site
  context = octave_port_stage('get_context');
  octave_port_stage('set_context', []);
  run = settings;
  run.context = context;
  run.output_name = [context.job_directory '/output'];
  run.temporary_directory = [context.job_directory '/tmp'];
  [~, ~] = builtin('__mkdir__', run.temporary_directory);
  run.session = octave_port_save_session(run.temporary_directory);
  run.progress = builtin('fopen', settings.progress_name, 'a');
  octave_port_output = builtin('fopen', run.output_name, 'w');
  fflush(stdout);
  dup2(octave_port_output, stdout);
  run.own_files = builtin('fopen', 'all');
  run.halt = [];
  run.cleanups = {};
  run.answer_count = run.clock_read_count = run.elapsed_seconds = run.shell_site = 0;
  run.has_read_clock = run.has_changed_directories = false;
  run.timer_start = [];

  octave_port_run = run;
  octave_port_offset = octave_port_site = octave_port_script_site = octave_port_printing_site = 0;
  octave_port_segment_count = octave_port_event_count = octave_port_event_bytes = 0;
  octave_port_segment_ends = octave_port_segment_sites = [];
  octave_port_events = {};
  octave_port_changes = [];
  octave_port_stage('set_context', context);
  lastwarn('');
end
