about: The last FDE has no instructions, and its range is the very end of .eh_frame.
modules: {program: {dialect: no_augmentation}}
functions:
  main: {calls: last}
  last: {frame: leaf}
