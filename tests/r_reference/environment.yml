# The R that the recorded results come from, and that the live tests and the benchmark run against.
name: pyc50-r
channels:
  - conda-forge
dependencies:
  - r-base=4.5
  - r-c50=0.2.0
  - r-butcher
  - r-caret
  - r-jsonlite
  - r-mlbench
  - r-modeldata
  - r-catools
  - r-dplyr
  - r-gmodels
  - r-irr
  - r-mlmetrics
  - r-parsnip
  - r-proc
  - r-recipes
  - r-rocr
  - r-rsample
  - r-tune
  - r-workflows
  - r-yardstick
