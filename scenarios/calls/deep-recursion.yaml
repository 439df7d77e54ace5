about: Recursion well past SPARC's eight register windows.
functions:
  main: {calls: walk}
  walk: {saves: 3, recurse: 20}
