about: Each kind of frame throws, and each kind of caller catches.
arch: [x86_64, aarch64]
functions:
  main:    {calls: run}
  run:     {frame: hotspot.interpreted, locals: [a], with: {throws: true}, calls: [server, read]}
  server:  {frame: hotspot.compiled, with: {throws: true}, inlined: [{locals: [b]}], calls: [client, allocate]}
  client:  {frame: hotspot.compiled, with: {compiler: c1, throws: true}, calls: [parse, check]}
  parse:   {frame: hotspot.interpreted, locals: [c, d, e], with: {throws: true}}
  read:     {frame: hotspot.native, with: {throws: true}}
  allocate: {frame: hotspot.stub, with: {throws: true}}
  check:    {frame: hotspot.stub, with: {compiler: c1, throws: true}, calls: raise}
  raise:    {}
