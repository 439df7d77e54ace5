about: A CIE for each function, with its own version, augmentation and initial rules.
functions:
  main:
    calls: [personality, lsda, both, wide, direct, reordered, version_3, long_column, bare_cie,
            no_augmentation]
  personality:     &frame {frame: sp, size: 200, saves: 2, calls: leaf, dialect: personality}
  lsda:            {<<: *frame, dialect: lsda}
  both:            {<<: *frame, dialect: [personality, lsda]}
  wide:            {<<: *frame, dialect: [wide_personality, lsda]}
  direct:          {<<: *frame, dialect: [direct_personality, lsda]}
  reordered:       {<<: *frame, dialect: [wide_personality, lsda, reordered]}
  version_3:       {<<: *frame, dialect: version_3}
  long_column:     {<<: *frame, dialect: [version_3, long_leb128]}
  bare_cie:        {<<: *frame, dialect: bare_cie}
  no_augmentation: {<<: *frame, dialect: no_augmentation}
  leaf:            {frame: leaf}
