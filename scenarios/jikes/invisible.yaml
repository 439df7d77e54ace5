about: Reflection goes through frames whose method id is -1, and which no trace shows.
arch: x86_64
functions:
  main: {frame: jikes.baseline, calls: invoke}
  invoke: {frame: jikes.invisible, calls: again}
  again: {frame: jikes.invisible, calls: target}
  target: {frame: jikes.baseline, with: {arguments: 3}}
