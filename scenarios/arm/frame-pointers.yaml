about: gcc's and clang's frames in each instruction set. Only ARM code has r11 for its frame pointer.
arch: arm
functions:
  main:        {calls: gcc_arm}
  gcc_arm:     &frame {saves: 10, size: 24, calls: clang_arm}
  clang_arm:   {<<: *frame, record: top, calls: gcc_thumb}
  gcc_thumb:   {<<: *frame, thumb: true, calls: clang_thumb}
  clang_thumb: {<<: *frame, thumb: true, record: top, calls: leaf}
  leaf:        {frame: leaf}
