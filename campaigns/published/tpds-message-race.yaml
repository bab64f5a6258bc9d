# The paper's message race study: 21 processes, packed or spread; trend only
# The numbers of runs and nodes are our choice.
name: tpds-message-race
citation: >-
  D. Chapp, N. Tan, S. Bhowmick and M. Taufer, "Identifying Degrees and Sources of Non-Determinism in
  MPI Applications via Graph Kernels", IEEE TPDS, 2021.
  Its artifact (github.com/TauferLab/SC20_ANACIN-X_Archive) gives settings but no results, so only the
  trend is claimed.
runs: 100
experiments:
  - pattern: message_race
    processes: 21
    nodes: 2
    placement: [packed, spread]
    iterations: 10
    message_size: 1
    nondeterminism: {from: 0.1, to: 1, step: 0.1}
    claims: [{trend: rising}]
analysis:
  kernels: [wl-logical_time-5]
