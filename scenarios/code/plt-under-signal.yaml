about: A signal interrupts the PLT, whose rule then needs the pc of an outer frame.
arch: x86_64
signal: {at: _PROCEDURE_LINKAGE_TABLE_, handler: handler}
stop: handler.body
functions:
  main:    {frame: sp, calls: callee}
  callee:  {plt: true, frame: leaf}
  handler: {frame: leaf}
