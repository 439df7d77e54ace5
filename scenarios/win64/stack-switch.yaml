about: A frame register leads back from another stack, as a fiber's first frame might.
arch: x86_64
stacks: {fiber: {place: below}}
functions:
  main:  {frame: win64, saves: 1, calls: enter}
  enter: {frame: win64, frame_register: rbx, stack: fiber, calls: work}
  work:  {frame: win64, saves: 2}
expect: full
