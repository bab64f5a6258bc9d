# ANACIN-X's message race sample: 16 processes, 100 runs, with published medians
# How large a race to one rank gets depends on the machine, so no median is claimed.
name: anacin-message-race
citation: >-
  D. Chapp, N. Tan, S. Bhowmick and M. Taufer, "Identifying Degrees and Sources of Non-Determinism in
  MPI Applications via Graph Kernels", IEEE TPDS, 2021.
  The medians and correlations are computed from the distances that the Global Computing Lab published
  with ANACIN-X (github.com/TauferLab/ANACIN-X).
runs: 100
experiments:
  - pattern: message_race
    processes: 16
    nodes: 1
    iterations: 10
    message_size: 1
    nondeterminism: {from: 0, to: 1, step: 0.1}
    published_medians: [0, 0, 0, 0, 13.856, 18.221, 22.450, 27.641, 27.568, 31.464, 42.568]
    claims:
      - zero_at: [0, 0.1]
      - trend: rising
      - {pearson: 0.7712, within: 0.2}
      - {spearman: 0.7732, within: 0.2}
analysis:
  kernels: [wl-logical_time-5]
