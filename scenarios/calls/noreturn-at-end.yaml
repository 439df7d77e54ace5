about: The return address lies past the module's last function.
functions:
  main: {calls: fail}
  die:  {frame: sp, size: 16}
  fail: {frame: alloca, saves: 2, noreturn_call: die}
