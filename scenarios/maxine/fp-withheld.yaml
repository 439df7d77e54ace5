about: The frame pointer is withheld. Optimised frames do without it, and a baseline frame cannot.
arch: x86_64
functions:
  main: {frame: maxine.baseline, calls: hot}
  hot: {frame: maxine.opt, calls: leaf}
  leaf: {frame: maxine.baseline}
stop: [hot, leaf]
damage: {withhold: [rbp]}
