about: Each instruction that states a rule, with factors of either sign.
functions:
  main:
    calls: [whole_cfa, extended, signed, signed_upward, negative_offset, restore, restore_to_cie,
            same_value, own_register, val_offset, val_offset_sf, nop, args_size,
            data_factor_minus_4, data_factor_minus_1, long_leb128, long_signed]
  whole_cfa:           &frame {frame: sp, size: 200, saves: 2, calls: leaf, dialect: whole_cfa}
  extended:            {<<: *frame, dialect: [extended, restore]}
  signed:              {<<: *frame, dialect: signed}
  signed_upward:       {<<: *frame, dialect: [signed, whole_cfa, data_factor_8]}
  negative_offset:     {<<: *frame, dialect: negative_offset}
  restore:             {<<: *frame, dialect: restore}
  restore_to_cie:      {<<: *frame, dialect: restore_to_cie}
  same_value:          {<<: *frame, dialect: same_value}
  own_register:        {<<: *frame, dialect: own_register}
  val_offset:          {<<: *frame, dialect: val_offset}
  val_offset_sf:       {<<: *frame, dialect: [val_offset, signed]}
  nop:                 {<<: *frame, dialect: nop}
  args_size:           {<<: *frame, dialect: args_size}
  data_factor_minus_4: {<<: *frame, dialect: data_factor_minus_4}
  data_factor_minus_1: {<<: *frame, dialect: data_factor_minus_1}
  long_leb128:         {<<: *frame, dialect: long_leb128}
  long_signed:         {<<: *frame, dialect: [long_leb128, signed]}
  leaf:                {frame: leaf}
known:
  - in: restore_to_cie
    unwinder: libgcc
    arch: x86_64
    diagnosis: frame repeated
    why: &restore DW_CFA_restore leaves a register with no rule, whatever rule the CIE gave it.
  - {in: restore_to_cie, unwinder: libgcc, arch: x86_64, diagnosis: loop, why: *restore}
