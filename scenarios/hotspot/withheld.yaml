about: The register that names the method is unknown while its frame is being made.
arch: sparcv9
stop: leaf
damage: {withhold: [g5]}
functions:
  run:  {frame: hotspot.interpreted, calls: leaf}
  leaf: {frame: hotspot.interpreted}
