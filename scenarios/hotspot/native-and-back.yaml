about: Java calls C through a native wrapper and a runtime stub, and C calls Java again.
functions:
  main:     {saves: 4, calls: run}
  run:      {frame: hotspot.interpreted, calls: visit}
  visit:    {frame: hotspot.native, method: demo.Tree.visit, calls: walk_tree}
  walk_tree: {frame: sp, saves: 3, calls: callback}
  callback: {frame: hotspot.compiled, locals: [{name: node, type: reference}], calls: allocate}
  allocate: {frame: hotspot.stub, calls: new_instance}
  new_instance: {frame: realign, size: 40}
