extends:
  - recommended
