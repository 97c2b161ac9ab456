function bytes = octave_port_read_bytes(name, max_count)
  % OCTAVE_PORT_READ_BYTES  Return at most MAX_COUNT bytes of the file NAME as a char row.
  bytes = '';
  if max_count > 0 && (file = builtin('fopen', name, 'r')) >= 0
    bytes = char(fread(file, max_count, '*uint8')');
    fclose(file);
  end
end
