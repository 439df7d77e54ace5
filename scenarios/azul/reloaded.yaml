about: Java calls C in a library, and then in another that has taken its address.
arch: x86_64
modules:
  old: {loaded: false}
  new: {loaded: false, at: old}
stop: [small, large]
functions:
  main:  {frame: azul.interpreted, calls: open}
  open:  {calls: [{load: old}, small, {unload: old}, {load: new}, large]}
  small: {module: old, frame: sp, size: 16}
  large: {module: new, frame: sp, size: 96}
