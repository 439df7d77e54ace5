about: A library is unloaded, and another with different frames takes its address.
modules:
  old: {loaded: false}
  new: {loaded: false, at: old}
functions:
  main:  {calls: [{load: old}, small, {unload: old}, {load: new}, large, {unload: new}]}
  small: {module: old, frame: sp, size: 16, calls: emit}
  large: {module: new, frame: sp, size: 96, calls: emit}
  emit:  {frame: leaf}
