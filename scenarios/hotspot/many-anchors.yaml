about: Java and C call each other in turn 34 times, so a walk follows as many anchors.
stop: top.body@1
functions:
  j1: {frame: hotspot.compiled, calls: c1}
  c1: {calls: j2}
  j2: {frame: hotspot.compiled, calls: c2}
  c2: {calls: j3}
  j3: {frame: hotspot.compiled, calls: c3}
  c3: {calls: j4}
  j4: {frame: hotspot.compiled, calls: c4}
  c4: {calls: j5}
  j5: {frame: hotspot.compiled, calls: c5}
  c5: {calls: j6}
  j6: {frame: hotspot.compiled, calls: c6}
  c6: {calls: j7}
  j7: {frame: hotspot.compiled, calls: c7}
  c7: {calls: j8}
  j8: {frame: hotspot.compiled, calls: c8}
  c8: {calls: j9}
  j9: {frame: hotspot.compiled, calls: c9}
  c9: {calls: j10}
  j10: {frame: hotspot.compiled, calls: c10}
  c10: {calls: j11}
  j11: {frame: hotspot.compiled, calls: c11}
  c11: {calls: j12}
  j12: {frame: hotspot.compiled, calls: c12}
  c12: {calls: j13}
  j13: {frame: hotspot.compiled, calls: c13}
  c13: {calls: j14}
  j14: {frame: hotspot.compiled, calls: c14}
  c14: {calls: j15}
  j15: {frame: hotspot.compiled, calls: c15}
  c15: {calls: j16}
  j16: {frame: hotspot.compiled, calls: c16}
  c16: {calls: j17}
  j17: {frame: hotspot.compiled, calls: c17}
  c17: {calls: j18}
  j18: {frame: hotspot.compiled, calls: c18}
  c18: {calls: j19}
  j19: {frame: hotspot.compiled, calls: c19}
  c19: {calls: j20}
  j20: {frame: hotspot.compiled, calls: c20}
  c20: {calls: j21}
  j21: {frame: hotspot.compiled, calls: c21}
  c21: {calls: j22}
  j22: {frame: hotspot.compiled, calls: c22}
  c22: {calls: j23}
  j23: {frame: hotspot.compiled, calls: c23}
  c23: {calls: j24}
  j24: {frame: hotspot.compiled, calls: c24}
  c24: {calls: j25}
  j25: {frame: hotspot.compiled, calls: c25}
  c25: {calls: j26}
  j26: {frame: hotspot.compiled, calls: c26}
  c26: {calls: j27}
  j27: {frame: hotspot.compiled, calls: c27}
  c27: {calls: j28}
  j28: {frame: hotspot.compiled, calls: c28}
  c28: {calls: j29}
  j29: {frame: hotspot.compiled, calls: c29}
  c29: {calls: j30}
  j30: {frame: hotspot.compiled, calls: c30}
  c30: {calls: j31}
  j31: {frame: hotspot.compiled, calls: c31}
  c31: {calls: j32}
  j32: {frame: hotspot.compiled, calls: c32}
  c32: {calls: j33}
  j33: {frame: hotspot.compiled, calls: c33}
  c33: {calls: j34}
  j34: {frame: hotspot.compiled, calls: c34}
  c34: {calls: top}
  top: {frame: hotspot.compiled}
