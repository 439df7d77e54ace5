about: The smallest stack there is.
functions:
  main:
