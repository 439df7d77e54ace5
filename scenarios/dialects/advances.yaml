about: Each way to move to the next row, with distances that fill the operand.
functions:
  main:
    calls: [short, advance_loc1, advance_loc2, advance_loc4, set_loc, code_factor_1, code_factor_2]
  short:         &frame {frame: sp, size: 200, saves: 2, calls: leaf, dialect: early_start}
  advance_loc1:  {<<: *frame, dialect: [advance_loc1, early_start]}
  advance_loc2:  {<<: *frame, dialect: [advance_loc2, early_start]}
  advance_loc4:  {<<: *frame, dialect: [advance_loc4, early_start]}
  set_loc:       {<<: *frame, dialect: [set_loc, udata4]}
  code_factor_1: {<<: *frame, dialect: code_factor_1}
  code_factor_2: {<<: *frame, dialect: [code_factor_2, udata8]}
  leaf:          {frame: leaf}
