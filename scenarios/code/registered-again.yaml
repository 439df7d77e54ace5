about: Generated code is withdrawn, and other code with other rules is registered at its address.
modules:
  old: {anonymous: true, registered: true, format: elf, loaded: false}
  new: {anonymous: true, registered: true, format: elf, loaded: false, at: old}
functions:
  main:  {calls: [{load: old}, small, {unload: old}, {load: new}, large]}
  small: {module: old, frame: sp, size: 16}
  large: {module: new, frame: sp, size: 96}
