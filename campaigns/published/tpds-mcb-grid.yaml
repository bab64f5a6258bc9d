# The paper's MCB grid study: 21 processes, interleaved or not; trend only
# The number of runs and the message size are our choice.
name: tpds-mcb-grid
citation: >-
  D. Chapp, N. Tan, S. Bhowmick and M. Taufer, "Identifying Degrees and Sources of Non-Determinism in
  MPI Applications via Graph Kernels", IEEE TPDS, 2021.
  Its artifact (github.com/TauferLab/SC20_ANACIN-X_Archive) gives settings but no results, so only the
  trend is claimed.
runs: 100
experiments:
  - pattern: mcb_grid
    processes: 21
    interleaved: [true, false]
    message_size: 1
    nondeterminism: {from: 0.1, to: 1, step: 0.1}
    claims: [{trend: rising}]
analysis:
  kernels: [wl-logical_time-5]
