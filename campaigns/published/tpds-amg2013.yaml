# The paper's AMG2013 study: 21 processes; trend only
# The number of runs is our choice.
name: tpds-amg2013
citation: >-
  D. Chapp, N. Tan, S. Bhowmick and M. Taufer, "Identifying Degrees and Sources of Non-Determinism in
  MPI Applications via Graph Kernels", IEEE TPDS, 2021.
  Its artifact (github.com/TauferLab/SC20_ANACIN-X_Archive) gives settings but no results, so only the
  trend is claimed.
runs: 100
experiments:
  - pattern: amg2013
    processes: 21
    iterations: 1
    message_size: 1
    nondeterminism: {from: 0.1, to: 1, step: 0.1}
    claims: [{trend: rising}]
analysis:
  kernels: [wl-logical_time-5]
