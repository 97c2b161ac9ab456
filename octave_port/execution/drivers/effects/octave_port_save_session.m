function session = octave_port_save_session(temporary_directory)
  % OCTAVE_PORT_SAVE_SESSION  Return the state that a script may change, and prepare it for one.
  %   octave_port_restore_session undoes both.
  session.setting_names = {'beep_on_error', 'confirm_recursive_rmdir', 'debug_on_error', ...
    'debug_on_warning', 'fixed_point_format', 'max_recursion_depth', 'optimize_subsasgn_calls', ...
    'output_precision', 'page_screen_output', 'print_empty_dimensions', ...
    'print_struct_array_contents', 'save_default_options', 'save_header_format_string', ...
    'save_precision', 'silent_functions', 'split_long_rows', 'string_fill_char', ...
    'struct_levels_to_print', 'suppress_verbose_help_message', 'svd_driver'};
  session.settings = cellfun(@builtin, session.setting_names, 'UniformOutput', false);
  [session.format{1:3}] = format();
  session.generator_names = {'rand', 'rande', 'randg', 'randn', 'randp'};
  session.generator_states = cellfun(@builtin, session.generator_names, {'state'}(ones(1, 5)), ...
                                     'UniformOutput', false);
  session.sparse_parameters = spparms();
  session.warnings = warning();
  session.path = builtin('path');
  session.directory = pwd();
  session.temporary_directory = getenv('TMPDIR');
  session.variables = octave_port_take_variables();

  setenv('TMPDIR', temporary_directory);
  split_long_rows(false);
  confirm_recursive_rmdir(false);
end
