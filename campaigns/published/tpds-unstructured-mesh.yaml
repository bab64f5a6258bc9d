# The paper's mesh study: 64 processes, five shares of random topology; trend only
# The number of runs is our choice.
name: tpds-unstructured-mesh
citation: >-
  D. Chapp, N. Tan, S. Bhowmick and M. Taufer, "Identifying Degrees and Sources of Non-Determinism in
  MPI Applications via Graph Kernels", IEEE TPDS, 2021.
  Its artifact (github.com/TauferLab/SC20_ANACIN-X_Archive) gives settings but no results, so only the
  trend is claimed.
runs: 100
experiments:
  - pattern: unstructured_mesh
    processes: 64
    topology_nondeterminism: [0, 0.25, 0.5, 0.75, 1]
    message_size: 1
    nondeterminism: {from: 0.1, to: 1, step: 0.1}
    claims: [{trend: rising}]
analysis:
  kernels: [wl-logical_time-5]
